#include "offers.h"

#include "ojbisect/base/lines.h"
#include "ojbisect/exec/executor.h"
#include "ojbisect/store/paths.h"
#include "ojbisect/verdict/harness.h"

#include <math.h>

/* A run is cut at so many times the slowest failure, if that saves at least half of it. */
#define CUT_MARGIN 1.5
#define LEAST_CUT_SECONDS 0.5
#define LOGS_TO_READ 5
/* A setting may make a test crawl or hang, so it gets so many times the slowest usual run. */
#define MOST_SLOWDOWN 10
#define LEAST_LIMIT_SECONDS 10

static OjbSetting *setting_named(const char *name)
{
    OjbSetting *setting = ojb_struct_new(&ojb_setting_type);

    ojb_member_add_text(&setting->names, name);
    return setting;
}

G_GNUC_PRINTF(2, 3) static void add_variable(OjbSetting *setting, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *assignment = g_strdup_vprintf(format, args);
    va_end(args);
    ojb_member_add_text(&setting->env, assignment);
}

typedef struct {
    const char *prefix;
    char *value;
} Field;

static void find_field(char *line, unsigned number G_GNUC_UNUSED, void *data)
{
    Field *field = data;

    line = field->value ? NULL : ojb_log_clean(line, NULL);
    if (line && g_str_has_prefix(line, field->prefix))
        field->value = g_strstrip(g_strdup(line + strlen(field->prefix)));
}

char *ojb_output_field(OjbOutput output, const char *prefix)
{
    Field field = {prefix};
    g_autoptr(OjbLines) lines = ojb_lines_new(find_field, &field);

    ojb_lines_feed(lines, output.bytes, output.size);
    ojb_lines_flush(lines);
    return field.value;
}

static void replace_matches(GString *text, const char *start, const char *rest, const char *with)
{
    g_autofree char *literal = g_regex_escape_string(start, -1);
    g_autofree char *pattern = g_strconcat(literal, rest, NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *changed = g_regex_replace_literal(regex, text->str, -1, 0, with, 0, NULL);

    g_string_assign(text, changed);
}

char *ojb_with_port_variables(const OjbRecipe *recipe, const char *text)
{
    static OjbPattern port = {"(\\S++(?<==)|[^\\s$]++)\\$\\{OJB_PORT_\\w++\\}"};
    GString *changed = g_string_new(text);

    for (unsigned i = 0; i < recipe->test.env->len; i++) {
        const OjbPair *variable = recipe->test.env->pdata[i];
        g_autoptr(GMatchInfo) match = NULL;

        for (ojb_pattern_match(&port, variable->value, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *whole = ojb_match_text(match, 0);
            g_autofree char *before = ojb_match_text(match, 1);

            replace_matches(changed, before, "\\d++", whole);
        }
    }
    return g_string_free(changed, FALSE);
}

/* Escapes what a shell would act on between double quotes. */
static char *escaped(const char *text)
{
    GString *out = g_string_new(NULL);

    for (; *text; text++)
        g_string_append_printf(out, strchr("\\\"$`", *text) ? "\\%c" : "%c", *text);
    return g_string_free(out, FALSE);
}

static void name_folder(GString *command, const char *folder, const char *rest, const char *name)
{
    g_autofree char *spelled = escaped(folder);
    g_autofree char *pattern = g_strconcat(rest, "(?![\\w.-])", NULL);
    g_autofree char *variable = g_strdup_printf("${%s}", name);

    replace_matches(command, spelled, pattern, variable);
}

/* The command of one run, made fit for any build. NULL if it would stay tied to that one. */
static char *for_any_build(const OjbSession *session, const OjbRun *run, GStrv env,
                           const char *logged)
{
    g_autofree char *test_dirs = ojb_path_test_dirs(session->dir);
    g_autofree char *state = escaped(ojb_store_folder(session->store));
    g_autoptr(GString) command = g_string_new(NULL);
    g_auto(GStrv) words = NULL;

    if (!g_shell_parse_argv(logged, NULL, &words, NULL))
        return NULL;
    for (char **word = words; *word; word++) {
        g_autofree char *inner = escaped(*word);

        g_string_append_printf(command, " \"%s\"", inner);
    }
    name_folder(command, run->dir, "/run", "OJB_RUN_DIR");
    /* A run with options gets the product as a folder of links. */
    name_folder(command, run->dir, "/jdk", "OJB_PRODUCT");
    name_folder(command, test_dirs, "/slot\\d++-\\w++", "OJB_TEST_DIR");
    for (char **assignment = env; *assignment; assignment++) {
        g_auto(GStrv) sides = g_strsplit(*assignment, "=", 2);

        if (!strcmp(sides[0], "OJB_PRODUCT") || g_str_has_prefix(sides[0], "OJB_EXTRA_") ||
            (!strcmp(sides[0], "OJB_WORKSPACE") && g_str_has_prefix(sides[1], test_dirs)))
            name_folder(command, sides[1], "", sides[0]);
    }
    if (!strstr(command->str, "${OJB_PRODUCT}") || strstr(command->str, state))
        return NULL;
    /* TKG does the same for the tests' native libraries, and the class cache lives under HOME. */
    g_string_prepend(command, "HOME=$OJB_RUN_DIR LD_LIBRARY_PATH=${NATIVE_TEST_LIBS:+"
                              "$NATIVE_TEST_LIBS:}${LD_LIBRARY_PATH:-/dev/null} exec");
    return ojb_with_port_variables(session->recipe, command->str);
}

/* aqa-tests has a target for single tests of each of the JDK's suites. */
static OjbSetting *custom_target(const OjbRecipe *recipe, const char *name, OjbOutput log)
{
    static OjbPattern suite = {"^_?(jdk|langtools|hotspot)_(?!custom)"};
    /* The name goes through make and a shell. */
    static OjbPattern plain = {"^[\\w/.-]++(?:#[\\w-]++)?$"};
    g_autofree char *prefix =
        recipe->test.target ? ojb_pattern_find(&suite, recipe->test.target) : NULL;

    if (!prefix || !ojb_pattern_match(&plain, name, NULL))
        return NULL;
    OjbSetting *setting = setting_named(OJB_SETTING_PART);
    g_autofree char *upper = g_ascii_strup(prefix, -1);
    g_autofree char *options = ojb_output_field(log, "JVM_OPTIONS:");
    add_variable(setting, "OJB_TARGET=%s_custom", prefix);
    add_variable(setting, "%s_CUSTOM_TARGET=%s", upper, name);
    if (options && *options) {
        g_autofree char *general = ojb_with_port_variables(recipe, options);

        add_variable(setting, "JVM_OPTIONS=%s", general);
    }
    return setting;
}

static OjbSetting *part_from_log(const OjbSession *session, const OjbRun *run, GStrv env,
                                 const OjbFailure *wanted)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(run->log, FALSE, NULL);

    if (!file || g_mapped_file_get_length(file) == 0)
        return NULL;
    const OjbOutput log = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file)};
    g_auto(OjbHarnessResult) said = ojb_harness_read(session->recipe->test.harness, log, 0);
    for (unsigned i = 0; i < said.subtests->len; i++) {
        const OjbSubtest *subtest = &g_array_index(said.subtests, OjbSubtest, i);

        if (strcmp(subtest->name, wanted->subtest) != 0 ||
            (wanted->variation && g_strcmp0(subtest->variation, wanted->variation) != 0))
            continue;
        g_autofree char *logged = ojb_output_field(subtest->output, "Running command:");
        char *command = logged ? for_any_build(session, run, env, logged) : NULL;
        if (command) {
            OjbSetting *setting = setting_named(OJB_SETTING_PART);

            setting->command = command;
            return setting;
        }
    }
    return custom_target(session->recipe, wanted->subtest, log);
}

OjbSetting *ojb_offer_part(const OjbSession *session, const OjbRecords *records, GStrv env)
{
    const OjbRecipe *recipe = session->recipe;
    const OjbFocus *focus = session->result->focus;
    const OjbFailure named = {.subtest = recipe->test.subtest};
    const OjbFailure *wanted =
        !named.subtest && focus && focus->hunted->len > 0 ? focus->hunted->pdata[0] : &named;
    OjbSetting *setting = NULL;

    if (!wanted->subtest || !ojb_executor_for(&recipe->test_executor)->takes_files)
        return NULL;
    /* A command that reads this variable knows best how to run one subtest. */
    if (strstr(recipe->test.run, "OJB_SUBTEST")) {
        setting = setting_named(OJB_SETTING_PART);
        add_variable(setting, "OJB_SUBTEST=%s", wanted->subtest);
    }
    for (unsigned i = 0; !setting && i < MIN(records->runs->len, LOGS_TO_READ); i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        if (run->log && run->dir && g_strcmp0(wanted->subtest, wanted->variation) != 0)
            setting = part_from_log(session, run, env, wanted);
    }
    return setting;
}

OjbSetting *ojb_offer_short(const OjbRecipe *recipe, const OjbRecords *records, const char *spec)
{
    double slowest_failure = 0;
    double fastest_pass = INFINITY;

    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        if (run->outcome == OJB_OUTCOME_FAIL && g_strcmp0(run->spec, spec) == 0)
            slowest_failure = MAX(slowest_failure, run->seconds);
        else if (run->outcome == OJB_OUTCOME_PASS)
            fastest_pass = MIN(fastest_pass, run->seconds);
    }
    const double cut = MAX(CUT_MARGIN * slowest_failure, LEAST_CUT_SECONDS);
    if (slowest_failure == 0 || isinf(fastest_pass) || 2 * cut > fastest_pass ||
        !ojb_executor_for(&recipe->test_executor)->takes_files)
        return NULL;
    OjbSetting *setting = setting_named(OJB_SETTING_SHORT);
    setting->cut = cut;
    return setting;
}

double ojb_offer_limit(const OjbSession *session, const OjbRecords *records)
{
    const OjbSymptom *reported = session->request->symptom;
    double slowest = 0;

    if (session->recipe->test.timeout > 0 || (reported && reported->kind == OJB_SYMPTOM_TIMEOUT) ||
        !ojb_executor_for(&session->recipe->test_executor)->takes_files)
        return NAN;
    for (unsigned i = 0; i < records->runs->len; i++)
        slowest = MAX(slowest, g_array_index(records->runs, OjbRun, i).seconds);
    return MAX(MOST_SLOWDOWN * slowest, LEAST_LIMIT_SECONDS);
}
