#include "ojbisect/base/text.h"
#include "ojbisect/builds/cleanup.h"
#include "ojbisect/cli/result.h"
#include "ojbisect/runner/edits.h"
#include "ojbisect/store/revision.h"

static const OjbOption options[] = {
    {"budget", "TIME", "stop after this much more time", "search.budget"},
    {"jobs", "N", "how many tests to run at once", "test.jobs"},
    {"confidence", "P", "how sure an answer must be", "search.confidence"},
    {"until", "STAGE", "stop after commit, confirm, inside, partner, revert or handoff"},
    {"build", "CMD", "a repaired build command", "build.run"},
    {"test", "CMD", "a repaired test command", "test.run"},
    {"fail-on", "REGEX", "a repaired pattern of the failure", "test.fail_on"},
    {"var", "NAME=VALUE", "change a var of the recipe; may be repeated", "vars"},
    {NULL},
};

static void warn_if_file_changed(const OjbCli *cli, const OjbSession *session)
{
    const char *path = session->recipe->source;

    if (!g_path_is_absolute(path) || !g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbRecipe) file = ojb_recipe_load(path, &error);
    g_autoptr(OjbRecipe) revised = file ? ojb_recipe_revise(session->recipe, file, &error) : NULL;
    g_auto(GStrv) changes = revised ? ojb_recipe_changes(session->recipe, revised) : NULL;
    if (changes && !*changes)
        return;
    g_autofree char *what = changes ? g_strjoinv(", ", changes) : g_strdup(error->message);
    g_autofree char *word = ojb_text_shell_word(path);
    g_autofree char *state = ojb_cli_state_option(cli);
    ojb_observer_note(&cli->observer, OJB_NOTE_WARNING,
                      "the recipe's file has changed (%s), but this session keeps its own copy. To "
                      "use the file: ojbisect resume %u --recipe %s%s",
                      what, session->id, word, state);
}

/* The session's recipe, or the one that --recipe names with the options that the session had. */
static OjbRecipe *choose_recipe(const OjbCli *cli, const OjbSession *session, GError **error)
{
    const char *name = ojb_cli_value(cli, "recipe");

    if (!name) {
        warn_if_file_changed(cli, session);
        return ojb_recipe_copy(session->recipe);
    }
    g_autoptr(OjbRecipe) file = ojb_recipe_load(name, error);
    OjbRecipe *revised = file ? ojb_recipe_revise(session->recipe, file, error) : NULL;
    g_auto(GStrv) overridden = revised ? ojb_recipe_overridden(revised, file) : NULL;
    if (overridden && *overridden) {
        g_autofree char *keys = g_strjoinv(", ", overridden);

        ojb_observer_note(
            &cli->observer, OJB_NOTE_WARNING,
            "the options or the report that began this session still override the file's %s", keys);
    }
    return revised;
}

static char *name_changes(GStrv keys, OjbReach edits)
{
    g_autofree char *listed = g_strjoinv(", ", keys);

    return g_strconcat(listed, *keys && edits ? ", and " : "", edits ? ojb_edits_phrase(edits) : "",
                       NULL);
}

static bool take_recipe(const OjbCli *cli, OjbSession *session, GError **error)
{
    g_autoptr(OjbRecipe) recipe = choose_recipe(cli, session, error);
    OjbRevision revision = {0};

    if (!recipe || !ojb_cli_override(cli, recipe, error))
        return false;
    g_auto(GStrv) changes = ojb_recipe_changes(session->recipe, recipe);
    const OjbReach edits = ojb_cli_value(cli, "recipe") ? ojb_edits_reach(session) : 0;
    g_autofree char *keys = name_changes(changes, edits);
    g_autofree char *prepared = ojb_path_test_dirs(session->dir);
    const OjbReach reach = ojb_recipe_reach(changes) | edits;
    if ((reach & (OJB_REACH_OUR_BUILDS | OJB_REACH_ALL_RUNS)) &&
        !ojb_cleanup_discard(prepared, error))
        return false;
    ojb_cli_note_options(cli, session);
    if (!ojb_session_revise(session, recipe, reach, &revision, error))
        return false;
    if (revision.set_aside)
        ojb_observer_note(&cli->observer, OJB_NOTE_STEP,
                          "changed %s: %u earlier run%s could have had another result and no "
                          "longer count%s, and %u still do",
                          keys, revision.set_aside, ojb_text_plural(revision.set_aside),
                          revision.set_aside == 1 ? "s" : "", revision.kept);
    else if (*keys && (reach || ojb_cli_value(cli, "recipe")))
        ojb_observer_note(&cli->observer, OJB_NOTE_STEP, "changed %s: all earlier runs still count",
                          keys);
    return true;
}

static bool apply_options(const OjbCli *cli, OjbSession *session, GError **error)
{
    if (ojb_cli_value(cli, "until") && session->kind != OJB_SESSION_HUNT)
        return ojb_fail_usage(error, "--until: session %u has no stages", session->id);
    if (!ojb_cli_until(cli, &session->request->until, error))
        return false;
    if (ojb_cli_value(cli, "budget"))
        session->budget_from = session->spent;
    return take_recipe(cli, session, error);
}

static bool resume(OjbCli *cli, GError **error)
{
    g_auto(OjbOpened) opened = {0};
    unsigned id = 0;

    if (!ojb_cli_session_id(cli, &id, error))
        return false;
    opened.store = ojb_cli_store(cli, OJB_STORE_EXISTING, error);
    opened.session = opened.store ? ojb_session_claim(opened.store, id, error) : NULL;
    return opened.session && apply_options(cli, opened.session, error) &&
           ojb_cli_drive(cli, opened.session, error);
}

const OjbCommand ojb_command_resume = {
    .name = "resume",
    .usage = "[SESSION] [--recipe FILE]",
    .summary = "go on with a session that stopped, also with a repaired recipe",
    .examples = "ojbisect resume\n"
                "ojbisect resume 3 --budget 4h --jobs 8\n"
                "ojbisect resume --recipe ojbisect.yaml\n",
    .options = {options},
    .max_words = 1,
    .run = resume,
};
