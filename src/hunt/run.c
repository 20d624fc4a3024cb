/* Takes a hunt through its stages. */

#include "confirm/conclusion.h"
#include "edited.h"
#include "one_failure.h"
#include "stages.h"

#include "ojbisect/runner/edits.h"

static bool is_done(const OjbHunter *hunter, OjbStage stage)
{
    if (stage == OJB_STAGE_HANDOFF && ojb_handoff_has_moved(hunter->session))
        return false;
    return ojb_result_stage_has_ended(hunter->result, hunter->culprit, stage);
}

static void announce(const OjbHunter *hunter, OjbStage stage)
{
    const OjbNamedCommit *named = &hunter->culprit->named;
    const char *note =
        stage == OJB_STAGE_HANDOFF ? hunter->result->handoff->note : hunter->culprit->notes[stage];
    g_autofree char *whose = hunter->result->culprits->len > 1
                                 ? g_strdup_printf("%s %.10s: ", named->component, named->commit)
                                 : g_strdup("");

    /* With one component, nobody wonders whether another is involved. */
    if (note && (stage != OJB_STAGE_PARTNER || hunter->timeline->n_chains > 1))
        ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_STEP, "[%s] %s%s",
                          ojb_stage_purpose(ojb_stage_names[stage]), whose, note);
}

/* The stage is not done afterwards if the budget ran out. */
static bool run_later_stage(OjbHunter *hunter, OjbStage stage, GError **error)
{
    static bool (*const stages[])(OjbHunter *, GError **) = {
        [OJB_STAGE_INSIDE] = ojb_stage_inside,
        [OJB_STAGE_PARTNER] = ojb_stage_partner,
        [OJB_STAGE_REVERT] = ojb_stage_revert,
        [OJB_STAGE_HANDOFF] = ojb_stage_handoff,
    };
    const char *purpose = ojb_stage_purpose(ojb_stage_names[stage]);

    if (is_done(hunter, stage))
        return true;
    if (!stages[stage](hunter, error)) {
        g_prefix_error(error, "the culprit is known, but the hunt stopped while %s: ", purpose);
        return false;
    }
    if (!is_done(hunter, stage)) {
        ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_WARNING,
                          "the budget ran out while %s", purpose);
        return true;
    }
    announce(hunter, stage);
    return ojb_session_save(hunter->session, error);
}

static bool run_later_stages(OjbHunter *hunter, GError **error)
{
    const GPtrArray *culprits = hunter->result->culprits;

    for (OjbStage stage = OJB_STAGE_CONFIRM + 1; stage <= hunter->session->request->until;
         stage++) {
        const unsigned count = stage == OJB_STAGE_HANDOFF ? 1 : culprits->len;

        for (unsigned i = 0; i < count; i++) {
            ojb_conclusion_take(hunter, culprits->pdata[i]);
            if (!run_later_stage(hunter, stage, error))
                return false;
            if (!is_done(hunter, stage))
                return true;
        }
    }
    return true;
}

static bool run_stages(void *data, GError **error)
{
    OjbHunter *hunter = data;

    if (!ojb_edited_take_up(hunter, error))
        return false;
    ojb_one_failure_begin(hunter);
    if (!ojb_stage_commit(hunter, error))
        return false;
    if (!hunter->culprit)
        return true;
    if (!hunter->result->confirming)
        return run_later_stages(hunter, error);
    ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_WARNING,
                      "the budget ran out while looking for a further cause");
    return true;
}

bool ojb_hunt_run(OjbSession *session, const OjbObserver *observer, GError **error)
{
    if (!ojb_one_failure_recall(session, observer, error))
        return false;
    g_autoptr(OjbHunt) hunt = ojb_hunt_open(session, error);
    g_autoptr(OjbRunner) runner =
        hunt ? ojb_runner_new(session, hunt->symptom, observer, error) : NULL;

    if (!runner)
        return false;
    g_autoptr(OjbAvailableBuilds) available =
        ojb_available_builds_new(session->recipe, ojb_store_folder(session->store));
    OjbHunter hunter = {hunt,           session, session->result, session->recipe,
                        hunt->timeline, runner,  available};
    const bool ended = ojb_edits_watch(runner, run_stages, &hunter, error);

    /* Warnings are worth keeping after an error too. */
    return ojb_session_save(session, ended ? error : NULL) && ended;
}
