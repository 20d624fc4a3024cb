/*
 * Builds and runs from both sides of an edit must never be compared. So an edit interrupts the
 * work, which then starts again from its records.
 */

#include "ojbisect/runner/edits.h"

#include "internal.h"

#include "ojbisect/base/signals.h"
#include "ojbisect/base/units.h"
#include "ojbisect/builds/key.h"
#include "ojbisect/store/revision.h"

/* Reading the scripts takes longer than a short run. */
#define LOOK_SECONDS 0.5
/* Nobody edits so often. It is more likely that the hunt's own commands write the file. */
#define MOST_EDITS 10
/* The same, if each of the first builds has met an edit. */
#define MOST_FIRST_BUILDS 3

#define BUILD_REACH (OJB_REACH_OUR_BUILDS | OJB_REACH_BROKEN_BUILDS)

struct OjbEditWatch {
    char *test_key;
    OjbReach watched;
    OjbReach seen; /* since the work last started, even if the edit has been undone */
    double looked_at;
    char *question; /* NULL, or the one that was interrupted, whose runs no longer count */
    bool interrupted;
    unsigned build_edits;
    unsigned test_edits;
    unsigned dropped_builds;
    bool kept_a_build;
};

static void look(OjbRunner *runner)
{
    OjbEditWatch *watch = runner->edit_watch;
    /* An input that cannot be read is reported by the next build. */
    g_autofree char *build = watch->watched & BUILD_REACH && runner->recipe_key
                                 ? ojb_key_of_recipe(runner->recipe, NULL)
                                 : NULL;
    g_autofree char *test =
        watch->watched & OJB_REACH_ALL_RUNS ? ojb_key_of_test(runner->recipe) : NULL;

    if (build && strcmp(build, runner->recipe_key) != 0)
        watch->seen |= BUILD_REACH;
    if (test && strcmp(test, watch->test_key) != 0)
        watch->seen |= OJB_REACH_ALL_RUNS;
    watch->looked_at = ojb_clock();
}

void ojb_edit_watch_glance(OjbRunner *runner)
{
    if (runner->edit_watch && ojb_clock() >= runner->edit_watch->looked_at + LOOK_SECONDS)
        look(runner);
}

bool ojb_edit_watch_spoils_build(OjbRunner *runner)
{
    OjbEditWatch *watch = runner->edit_watch;

    if (!watch)
        return false;
    look(runner);
    const bool spoiled = watch->seen & BUILD_REACH;
    watch->dropped_builds += spoiled;
    watch->kept_a_build |= !spoiled;
    return spoiled;
}

bool ojb_edit_watch_check(OjbLoop *loop, bool afresh, GError **error)
{
    OjbEditWatch *watch = loop->runner->edit_watch;

    if (watch && afresh)
        look(loop->runner);
    if (!watch || !watch->seen)
        return true;
    watch->interrupted = true;
    /* The first search's runs may stay if it only nominates. */
    const bool stay =
        loop->question->skippable && loop->runner->session->request->until >= OJB_STAGE_CONFIRM;
    ojb_member_set_text(&watch->question, stay ? NULL : loop->question->name);
    return ojb_fail_machine(error, "%s changed", ojb_edits_phrase(watch->seen));
}

const char *ojb_edit_watch_test_key(const OjbRunner *runner)
{
    return runner->edit_watch ? runner->edit_watch->test_key : "";
}

static void stop_watching(OjbRunner *runner, OjbReach reach)
{
    runner->edit_watch->watched &= ~reach;
    ojb_runner_warn(runner,
                    "%s keep changing, so the hunt's own commands seem to write one of them. Edits "
                    "to them are no longer noticed",
                    ojb_edits_phrase(reach));
}

/* A trial's coin treats its sides alike under a changing test, but nothing evens out two builds. */
static bool bound_edits(OjbRunner *runner, GError **error)
{
    OjbEditWatch *watch = runner->edit_watch;

    if (watch->seen & OJB_REACH_ALL_RUNS && ++watch->test_edits >= MOST_EDITS)
        stop_watching(runner, OJB_REACH_ALL_RUNS);
    if (!(watch->seen & BUILD_REACH))
        return true;
    if (!watch->kept_a_build && watch->dropped_builds >= MOST_FIRST_BUILDS)
        stop_watching(runner, BUILD_REACH);
    return ++watch->build_edits < MOST_EDITS ||
           ojb_fail_machine(error,
                            "%s keep changing, so no two builds can be compared. If the build or "
                            "the test writes a file that the build reads, keep that in the "
                            "workspace. Then resume",
                            ojb_edits_phrase(BUILD_REACH));
}

static bool recover(OjbRunner *runner, GError **error)
{
    const OjbEditWatch *watch = runner->edit_watch;

    ojb_observer_note(runner->observer, OJB_NOTE_STEP, "%s changed; starting this step again",
                      ojb_edits_phrase(watch->seen));
    if (watch->question && !ojb_records_set_aside(runner->session, watch->question, NULL, NULL,
                                                  OJB_EDITED_QUESTION, error))
        return false;
    return bound_edits(runner, error) && ojb_signals_check(error);
}

static void start(OjbRunner *runner)
{
    OjbEditWatch *watch = runner->edit_watch;

    g_clear_pointer(&runner->recipe_key, g_free);
    g_free(watch->test_key);
    watch->test_key = ojb_key_of_test(runner->recipe);
    watch->seen = 0;
    watch->interrupted = false;
}

bool ojb_edits_watch(OjbRunner *runner, bool (*work)(void *data, GError **error), void *data,
                     GError **error)
{
    OjbEditWatch watch = {.watched = BUILD_REACH | OJB_REACH_ALL_RUNS};
    GError *cause = NULL;
    bool ended = false;

    runner->edit_watch = &watch;
    do {
        start(runner);
        ended = work(data, &cause);
        if (ended || !watch.interrupted)
            break;
        g_clear_error(&cause);
    } while (recover(runner, &cause));
    runner->edit_watch = NULL;
    g_free(watch.test_key);
    g_free(watch.question);
    if (!ended)
        g_propagate_error(error, cause);
    return ended;
}
