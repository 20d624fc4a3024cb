#include "ojbisect/runner/launch.h"

#include "ojbisect/base/process.h"
#include "ojbisect/base/text.h"

#include <gio/gio.h>
#include <glob.h>

/* The script writes this file. */
#define REACHED_FILE "vms"

/* The script's variables, each with the options that it carries. */
static const struct {
    const char *prefix;
    const char *variable;
    char separator;
} ways[] = {{"-Xjit:", OJB_TR_OPTIONS, ','},
            {"-Xaot:", OJB_TR_OPTIONS_AOT, ','},
            {"", OJB_JAVA_OPTIONS, ' '}};

static bool has_match(const char *product, const char *pattern)
{
    g_autoptr(GString) path = g_string_new(NULL);
    glob_t found;

    for (const char *c = product; *c; c++)
        g_string_append_printf(path, strchr("\\*?[{", *c) ? "\\%c" : "%c", *c);
    g_string_append_printf(path, "/{,jre/,Contents/Home/}%s", pattern);
    const bool matches = glob(path->str, GLOB_BRACE | GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return matches;
}

OjbJdkKind ojb_jdk_kind(const char *product)
{
    if (!product)
        return OJB_JDK_NONE;
    /* OpenJ9 has a server/libjvm too, which only passes calls on. */
    if (has_match(product, "lib/{,*/}j9vm"))
        return OJB_JDK_OPENJ9;
    if (has_match(product, "lib/{,*/}server/libjvm.*"))
        return OJB_JDK_HOTSPOT;
    return has_match(product, "bin/java") ? OJB_JDK_OTHER : OJB_JDK_NONE;
}

/* Of several assignments to one name, the last one counts. */
static const char *last_value(GStrv env, const char *name)
{
    const char *value = NULL;

    for (char **assignment = env; *assignment; assignment++) {
        if (g_str_has_prefix(*assignment, name) && (*assignment)[strlen(name)] == '=')
            value = *assignment + strlen(name) + 1;
    }
    return value ? value : "";
}

static void add_item(GString *list, char separator, const char *item)
{
    if (list->len > 0 && *item)
        g_string_append_c(list, separator);
    g_string_append(list, item);
}

static GStrv with_text(GStrv list, const char *text)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    if (list)
        g_strv_builder_addv(builder, (const char **)list);
    g_strv_builder_add(builder, text);
    g_strfreev(list);
    return g_strv_builder_end(builder);
}

/*
 * Only the last -Xjit: of a command line counts, whereas TR_Options adds to it. So its items go
 * there. Sets the script's three variables, and returns whether any holds something.
 */
static bool sort_options(OjbJob *job, OjbJdkKind kind)
{
    g_auto(GStrv) options =
        g_strsplit(kind == OJB_JDK_NONE ? "" : last_value(job->late_env, "OJB_OPTIONS"), " ", 0);
    bool any = false;

    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(GString) list = g_string_new(NULL);
        /* HotSpot is to refuse an option of OpenJ9, not to ignore it. */
        const bool usable = kind != OJB_JDK_HOTSPOT || !*ways[i].prefix;

        for (char **option = options; usable && *option; option++) {
            if (!g_str_has_prefix(*option, ways[i].prefix))
                continue;
            add_item(list, ways[i].separator, *option + strlen(ways[i].prefix));
            **option = '\0';
        }
        add_item(list, ways[i].separator, last_value(job->late_env, ways[i].variable));
        if (list->len == 0)
            continue;
        g_autofree char *assignment = g_strconcat(ways[i].variable, "=", list->str, NULL);
        job->late_env = with_text(job->late_env, assignment);
        any = true;
    }
    return any;
}

char *ojb_launch_command(const char *command, OjbJdkKind kind, GStrv env, const char *name)
{
    g_autoptr(GBytes) script = g_resources_lookup_data("/ojbisect/runner/launch.sh", 0, NULL);
    g_autofree char *quoted = g_shell_quote(command);
    g_autofree char *links = kind == OJB_JDK_NONE ? NULL : g_strconcat("$OJB_FILES/", name, NULL);
    /* A HotSpot that runs the test's tools would die of OpenJ9's options. */
    const char *variable = kind == OJB_JDK_OPENJ9 ? "OPENJ9_JAVA_OPTIONS" : "_JAVA_OPTIONS";
    GString *text = g_string_new(NULL);

    g_string_printf(text, "set -- %s \"%s\" %s", quoted, links ? links : "", variable);
    for (char **assignment = env; *assignment; assignment++) {
        const size_t length = strspn(*assignment, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");

        if ((*assignment)[length] == '=' && !g_str_has_prefix(*assignment, "OJB_"))
            g_string_append_printf(text, " %.*s", (int)length, *assignment);
    }
    g_string_append_printf(text, "\n%s", (const char *)g_bytes_get_data(script, NULL));
    return g_string_free(text, FALSE);
}

static void wrap(char **command, const OjbJob *job, OjbJdkKind kind, const char *name)
{
    g_autofree char *plain = *command;

    *command = ojb_launch_command(plain, kind, job->late_env, name);
}

static bool has_options(const OjbJob *job)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        if (*last_value(job->late_env, ways[i].variable))
            return true;
    }
    return *last_value(job->late_env, "OJB_OPTIONS") != '\0';
}

void ojb_launch_wrap(OjbJob *job, const char *product)
{
    /* Most runs have no options, and are spared the look at the product. */
    if (!has_options(job))
        return;
    const OjbJdkKind kind = ojb_jdk_kind(product);

    if (!sort_options(job, kind))
        return;
    job->env = g_environ_setenv(job->env, "OJB_FILES", job->dir, FALSE);
    job->outputs = with_text(job->outputs, REACHED_FILE);
    wrap(job->commands, job, kind, "jdk");
    /* Each command has links of its own, since services and the test run side by side. */
    for (unsigned i = 0; i < job->services->len; i++) {
        g_autofree char *folder = g_strdup_printf("jdk-%u", i + 1);

        wrap(&((OjbService *)job->services->pdata[i])->run, job, kind, folder);
    }
}

char *ojb_launch_reached(const char *dir)
{
    g_autofree char *path = g_build_filename(dir, REACHED_FILE, NULL);
    char *text = NULL;

    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}
