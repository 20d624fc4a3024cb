#include "init.h"

/* Plain where YAML allows, and else in the quotes that need the fewest escapes. */
static char *scalar(const char *text)
{
    if (g_regex_match_simple("(?i)^(?!null\\z)[a-z0-9./][\\w ./=+$\"*-]*(?<! )\\z", text,
                             G_REGEX_RAW, 0))
        return g_strdup(text);
    if (g_regex_match_simple("[\\x00-\\x1f]", text, G_REGEX_RAW, 0)) {
        g_autoptr(json_t) string = ojb_json_text(text);

        return ojb_json_dump(string);
    }
    g_autoptr(GString) quoted = g_string_new(text);
    g_string_replace(quoted, "'", "''", 0);
    return g_strconcat("'", quoted->str, "'", NULL);
}

/* An unanswered key stays as a comment that shows the form of its value. */
static void add_key(GString *yaml, int indent, const char *comment, const char *key,
                    const char *value, const char *form)
{
    g_autofree char *text = value ? scalar(value) : g_strdup(form);

    g_string_append_printf(yaml, "%*s# %s\n%*s%s%s: %s\n", indent, "", comment, indent, "",
                           value ? "" : "# ", key, text);
}

static void add_components(GString *yaml, const OjbCheckout *checkout)
{
    if (checkout->repos->len == 0)
        return;
    g_string_append(yaml, "\n# Your clones are only read, so fetch in them to see new commits.\n");
    if (!checkout->project)
        g_string_append(yaml,
                        "# A component that is not listed comes from its public repository.\n");
    g_string_append(yaml, "components:\n");
    for (unsigned i = 0; i < checkout->repos->len; i++) {
        const OjbPair *repo = checkout->repos->pdata[i];
        const bool project = checkout->project != NULL;

        g_string_append_printf(yaml, "  %s: {repo: %s%s}\n",
                               project ? checkout->project : repo->name, repo->value,
                               project ? ", path: ." : "");
    }
}

static void add_build(GString *yaml, const OjbCheckout *checkout, const OjbAnswers *answers)
{
    g_string_append(yaml, "\nbuild:\n");
    add_key(yaml, 2, "Runs in a workspace of its own, which at first holds only the sources.",
            "run", answers->build, "COMMAND");
    add_key(yaml, 2, "Runs before a failed incremental build is tried again.", "clean",
            answers->clean, "COMMAND");
    if (checkout->project || answers->product)
        add_key(yaml, 2, "The folder that is cached and tested; by default the whole workspace.",
                "product", answers->product, "DIR");
}

static void add_test(GString *yaml, const OjbCheckout *checkout, const OjbAnswers *answers)
{
    /* A test that does not ask where the build is expects to be started in it. */
    const bool in_tree = checkout->project && !answers->extends &&
                         !(answers->test && strstr(answers->test, "OJB_PRODUCT"));

    g_string_append(yaml, "\ntest:\n");
    if (answers->uses_tkg || answers->compile_tests) {
        g_string_append(yaml, "  env:\n");
        add_key(yaml, 4, "Compiles the tests, in aqa-tests/TKG.", "COMPILE_TESTS",
                answers->compile_tests, "COMMAND");
    }
    if (in_tree)
        add_key(yaml, 2, "Each run starts at the top of its own copy of the built tree.", "in_tree",
                "true", "");
    if (!answers->uses_tkg)
        add_key(yaml, 2,
                in_tree
                    ? "One run. Status 0 passes, and 125 skips the commit."
                    : "One run, in an empty folder, of the build in $OJB_PRODUCT. Status 0 passes.",
                "run", answers->test, "COMMAND");
    add_key(yaml, 2, "Only failures that print this count.", "fail_on", NULL, "REGEX");
    add_key(yaml, 2, "Ends a run that hangs.", "timeout", NULL, "10m");
}

char *ojb_starter_write(const OjbCheckout *checkout, const OjbAnswers *answers)
{
    GString *yaml = g_string_new("# How ojbisect builds and tests this project. "
                                 "`ojbisect doctor` checks it.\n");

    if (answers->extends) {
        g_autofree char *name = scalar(answers->extends);

        g_string_append_c(yaml, '\n');
        if (strcmp(name, "openj9") == 0)
            g_string_append(yaml,
                            "# The presets tkg and jitserver add a test that runs a TKG target.\n");
        g_string_append_printf(yaml, "extends: %s\n", name);
    }
    if (!checkout->project)
        g_string_append_printf(yaml, "%svars: {jdk: %s}\n", checkout->jdk ? "" : "# ",
                               checkout->jdk ? checkout->jdk : "11");
    add_components(yaml, checkout);
    add_build(yaml, checkout, answers);
    add_test(yaml, checkout, answers);
    return g_string_free(yaml, FALSE);
}
