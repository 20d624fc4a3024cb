#include "commands.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/secrets.h"
#include "ojbisect/net/http.h"
#include "ojbisect/recipe/revise.h"

typedef struct {
    OjbDoc *doc;
    const OjbSummary *summary;
    const OjbRecipe *recipe;
    GPtrArray *parts; /* the start of the command, and each option with its value */
} Command;

const char *ojb_command_word(OjbDoc *doc, const char *text)
{
    return ojb_doc_keep(doc, ojb_secrets_shell_word(text));
}

const char *ojb_command_state(OjbDoc *doc, const OjbSummary *summary)
{
    if (!summary->state || !ojb_doc_is_local(doc))
        return "";
    return ojb_doc_format(doc, " --state %s", ojb_command_word(doc, summary->state));
}

/* A NULL value adds nothing. */
static void add_option(const Command *command, const char *name, const char *value)
{
    if (!value)
        return;
    const char *option =
        ojb_doc_format(command->doc, " --%s %s", name, ojb_command_word(command->doc, value));
    if (!g_ptr_array_find_with_equal_func(command->parts, option, g_str_equal, NULL))
        g_ptr_array_add(command->parts, (char *)option);
}

static void add_recipe(const Command *command, const char *given)
{
    const char *source = command->recipe->source;
    g_autofree char *nearest = ojb_path_find_upwards(OJB_RECIPE_FILE);

    if (!g_path_is_absolute(source))
        add_option(command, "recipe", given);
    else if (ojb_doc_is_local(command->doc) &&
             (command->summary->state || g_strcmp0(source, nearest) != 0))
        add_option(command, "recipe",
                   given && g_file_test(given, G_FILE_TEST_IS_DIR) ? given : source);
}

static bool is_limit(const OjbGivenOption *option)
{
    return strcmp(option->name, "skip") == 0 || strcmp(option->name, "path") == 0;
}

const char *ojb_command_limits(OjbDoc *doc, const OjbSummary *summary)
{
    const GPtrArray *options = summary->session->request->options;
    GString *limits = g_string_new(NULL);

    for (unsigned i = 0; i < options->len; i++) {
        const OjbGivenOption *option = options->pdata[i];

        if (is_limit(option))
            g_string_append_printf(limits, " --%s %s", option->name,
                                   ojb_command_word(doc, option->value));
    }
    return ojb_doc_keep(doc, g_string_free(limits, FALSE));
}

/* Adds the options that started the session. Returns whether one is a report, which gives the
 * symptom. */
static bool add_given(const Command *command, bool hunts)
{
    const GPtrArray *options = command->summary->session->request->options;
    const char *recipe = NULL;
    bool reported = false;

    for (unsigned i = 0; i < options->len; i++) {
        const OjbGivenOption *option = options->pdata[i];
        const bool is_report = g_str_has_suffix(option->name, "report");
        const bool readable =
            ojb_url_is_http(option->value) ||
            (ojb_doc_is_local(command->doc) && g_file_test(option->value, G_FILE_TEST_IS_REGULAR));

        if (is_limit(option) || (!hunts && strcmp(option->name, "rate") == 0))
            continue;
        if (strcmp(option->name, "recipe") == 0)
            recipe = option->value;
        else if (!is_report || (hunts && readable))
            add_option(command, option->name, option->value);
        reported |= strcmp(option->name, "report") == 0 && hunts && readable;
    }
    add_recipe(command, recipe);
    return reported;
}

/* What a report or an option set, which the recipe's file does not have. */
static void add_pairs(const Command *command, const char *option, const char *section,
                      const GPtrArray *pairs)
{
    for (unsigned i = 0; i < pairs->len; i++) {
        const OjbPair *pair = pairs->pdata[i];

        if (ojb_recipe_was_given(command->recipe,
                                 ojb_doc_format(command->doc, "%s.%s", section, pair->name)))
            add_option(command, option,
                       ojb_doc_format(command->doc, "%s=%s", pair->name, pair->value));
    }
}

/* After isolate, these are only the options that the failure needs. */
static void add_test_options(const Command *command)
{
    const OjbIsolateResult *isolated = command->summary->result->isolate;
    const bool fewer = isolated && isolated->options;
    GStrv all = command->recipe->test.options;
    GStrv options = fewer ? isolated->joined : all;

    if (!fewer && !ojb_recipe_was_given(command->recipe, "test.options"))
        return;
    /* An empty option takes the place of those in the recipe's file. */
    if (!*options && *all)
        add_option(command, "option", "");
    for (char **option = options; *option; option++)
        g_ptr_array_add(command->parts,
                        (char *)ojb_doc_format(command->doc, " --option %s",
                                               ojb_command_word(command->doc, *option)));
}

/* A new hunt chooses its setting anew, so that it checks its answer without it. */
static void add_settings(const Command *command, bool hunts)
{
    g_auto(GStrv) in_force = ojb_summary_settings(command->summary);

    for (char **name = hunts ? command->recipe->test.use : in_force; *name; name++) {
        /* Those that are not in the recipe were made from runs in this state folder. */
        if (ojb_recipe_setting(command->recipe, *name) || ojb_doc_is_local(command->doc))
            add_option(command, "setting", *name);
    }
}

static void add_symptom(const Command *command, const OjbSymptom *symptom)
{
    if (!symptom || symptom->kind == OJB_SYMPTOM_UNKNOWN)
        return;
    g_autoptr(json_t) json = ojb_symptom_to_json(symptom);
    add_option(command, "symptom", ojb_doc_keep(command->doc, json_dumps(json, JSON_COMPACT)));
}

/* The one failure that the session learned to look for, without the details that vary. */
static void add_learned_failure(const Command *command)
{
    const OjbFocus *focus = command->summary->result->focus;
    const OjbFailure *failure = focus && focus->hunted->len == 1 ? focus->hunted->pdata[0] : NULL;

    if (!failure || !failure->symptom)
        return;
    const OjbSymptom *seen = failure->symptom;
    if (!command->recipe->test.subtest)
        add_option(command, "subtest", failure->subtest);
    add_symptom(command,
                &(OjbSymptom){.kind = seen->kind,
                              .exception = seen->exception,
                              .detail = seen->kind == OJB_SYMPTOM_ASSERT ? seen->detail : NULL});
}

const char *ojb_command_like(OjbDoc *doc, const OjbSummary *summary, const char *start, bool hunts)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    const OjbRecipe *recipe = summary->session->recipe;
    const OjbSymptom *symptom = summary->session->request->symptom;
    const Command command = {doc, summary, recipe, parts};

    g_ptr_array_add(parts, (char *)start);
    const bool reported = add_given(&command, hunts);
    add_option(&command, "target", recipe->test.target);
    add_option(&command, "subtest", recipe->test.subtest);
    add_pairs(&command, "var", "vars", recipe->vars);
    add_pairs(&command, "env", "test.env", recipe->test.env);
    if (ojb_doc_is_local(doc))
        add_pairs(&command, "extra", "test.extras", recipe->test.extras);
    add_test_options(&command);
    add_settings(&command, hunts);
    if (!recipe->test.fail_on && !symptom)
        add_learned_failure(&command);
    else if (!recipe->test.fail_on && !reported)
        add_symptom(&command, symptom);
    g_ptr_array_add(parts, (char *)ojb_command_state(doc, summary));
    return ojb_doc_keep(doc, g_strjoinv("", (char **)parts->pdata));
}
