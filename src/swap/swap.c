#include "inputs.h"
#include "shrink.h"
#include "wording.h"

#include "ojbisect/builds/cleanup.h"

static void announce(const OjbDifference *difference, const OjbObserver *observer)
{
    g_auto(GStrv) lines = ojb_swap_release_lines(difference);
    g_autofree char *overview = ojb_swap_overview(difference);

    for (char **line = lines; *line; line++)
        ojb_observer_note(observer, OJB_NOTE_STEP, "the release files differ in %s", *line);
    ojb_observer_note(observer, OJB_NOTE_STEP, "%s", overview);
}

/* Both products are run first, as a test that works on neither would make every mix a skip. */
static bool find_files(OjbMixer *mixer, OjbSet *set, GError **error)
{
    const unsigned limit = ojb_runner_session(mixer->runner)->recipe->search.reproduce_runs;
    const OjbSampling until_failure = {.runs = limit ? limit : INT_MAX, .failures = 1};
    g_autofree bool *all = ojb_mixer_end(mixer, true);
    g_autofree bool *none = ojb_mixer_end(mixer, false);
    OjbSample bad = {0};
    OjbSample good = {0};

    if (!ojb_mixer_sample(mixer, all, &until_failure, &bad, error))
        return false;
    if (bad.tally.failures == 0) {
        set->status = bad.out_of_budget ? OJB_STATUS_OUT_OF_BUDGET : OJB_STATUS_NOT_REPRODUCED;
        return true;
    }
    return ojb_mixer_sample(mixer, none, &(OjbSampling){.runs = 1}, &good, error) &&
           ojb_swap_shrink(mixer, bad.tally, set, error);
}

static bool conclude(OjbSession *session, const OjbDifference *difference, const OjbSet *set,
                     GError **error)
{
    ojb_result_set_search(session->result, set->status);
    ojb_struct_free(session->result->swap);
    session->result->swap = ojb_swap_result(difference, set);
    return ojb_session_save(session, error);
}

bool ojb_swap_run(OjbSession *session, const OjbObserver *observer, GError **error)
{
    g_autoptr(OjbDifference) difference = ojb_swap_compare(session, observer, error);
    g_autoptr(OjbRunner) runner =
        difference ? ojb_runner_new(session, session->request->symptom, observer, error) : NULL;
    g_auto(OjbMixer) mixer = {0};
    g_auto(OjbSet) set = {.status = OJB_STATUS_RUNNING};

    if (!runner || !conclude(session, difference, &set, error))
        return false;
    announce(difference, observer);
    /* All mixes must get the same tests, whichever `release` file they have. */
    if (!ojb_runner_take_tests_of(runner, difference->bad, error))
        return false;
    if (!ojb_mixer_init(&mixer, runner, difference, error) || !find_files(&mixer, &set, error) ||
        !conclude(session, difference, &set, error))
        return false;
    return set.status == OJB_STATUS_OUT_OF_BUDGET || ojb_cleanup_discard(mixer.folder, error);
}
