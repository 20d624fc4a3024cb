/* What to do with an answer: how to see the failure again, and how to avoid it. */

#include "steps.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/text.h"

bool ojb_try_workaround(OjbLab *lab, const char *option, const char *flag, bool *avoids)
{
    const OjbSetting setting = {.extra = option,
                                .mode = option ? OJB_MODE_AS_GIVEN : OJB_MODE_NO_AOT};
    /* The test as it was given fails at least as often as with fewer methods. */
    const unsigned runs = MIN(ojb_lab_patience(&lab->whole), ojb_lab_patience(&lab->problem));
    g_auto(OjbSeen) seen = {0};

    *avoids = false;
    if (!ojb_lab_sample(lab, option ? "workaround" : "aot", &setting, runs, &seen)) {
        /* A VM that does not know the option cannot be helped by it. */
        if (lab->rejected)
            g_clear_error(&lab->error);
        const bool goes_on = lab->rejected;
        lab->rejected = false;
        return goes_on;
    }
    *avoids = seen.cleared;
    if (*avoids)
        ojb_lab_set(lab, "workaround", ojb_json_text(flag));
    return true;
}

static void append_assignment(GString *text, const char *variable)
{
    const char *value = strchr(variable, '=') + 1;
    g_autofree char *word = ojb_text_shell_word(value);

    g_string_append_len(text, variable, value - variable);
    g_string_append(text, word);
}

/* Whether the command sets it, in which case the script must not. */
static bool is_among(const char *variable, GStrv variables)
{
    g_autofree char *name = g_strndup(variable, strcspn(variable, "="));

    return g_environ_getenv(variables, name) != NULL;
}

/* All that stays the same goes into a script, so that the command is short and easy to vary. */
static char *script_text(const OjbLab *lab, GStrv env, GStrv options)
{
    GString *text = g_string_new("# Runs the test once, in a new folder.\n");
    const GPtrArray *services = lab->recipe->test.services;
    g_autofree char *command = g_shell_quote(lab->recipe->test.run);

    for (char **variable = env; *variable; variable++) {
        g_autofree char *word = ojb_text_shell_word(*variable);

        if (!is_among(*variable, options))
            g_string_append_printf(text, "export %s\n", word);
    }
    g_string_append(text, lab->dialect->uses_tr_options
                              ? "export OJB_JIT_OPTIONS=\"$TR_Options\" TR_silentEnv=1\n"
                              : "export OJB_JIT_OPTIONS=\"$_JAVA_OPTIONS\"\n");
    for (unsigned i = 0; i < services->len; i++) {
        const OjbService *service = services->pdata[i];
        g_autofree char *port = ojb_text_variable("OJB_PORT_", service->name, "");

        port[strlen(port) - 1] = '\0';
        g_string_append_printf(text, ": \"${%s:?start that service first, and give its port}\"\n",
                               port);
    }
    g_string_append_printf(text,
                           "OJB_RUN_DIR=$(mktemp -d) && export OJB_RUN_DIR && cd \"$OJB_RUN_DIR\" "
                           "&& exec /bin/sh -c %s\n",
                           command);
    return g_string_free(text, FALSE);
}

bool ojb_write_reproducer(OjbLab *lab)
{
    g_auto(GStrv) env = ojb_probe_environment(lab->probe, lab->subject, &lab->error);

    if (!env)
        return false;
    g_auto(GStrv) options =
        ojb_setting_variables(&lab->setting, lab->dialect, NULL, lab->recipe->test.env, NULL);
    g_autofree char *script = script_text(lab, env, options);
    g_autofree char *path = g_build_filename(lab->folder, "test.sh", NULL);
    g_autofree char *word = ojb_text_shell_word(path);
    g_autoptr(GString) command = g_string_new(NULL);

    for (char **option = options; *option; option++) {
        if (g_str_has_prefix(*option, "OJB_") || g_str_has_prefix(*option, "TR_silentEnv="))
            continue;
        append_assignment(command, *option);
        g_string_append_c(command, ' ');
    }
    g_string_append_printf(command, "sh %s", word);
    ojb_lab_set(lab, "reproduce", ojb_json_text(command->str));
    return ojb_file_write(path, script, &lab->error);
}
