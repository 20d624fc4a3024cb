/* A setting may expose another bug with the same symptom, whose culprit is not the one we want. */

#include "ojbisect/provoke/provoke.h"

#include "turns.h"

/* If the twin fails as often as the culprit, it lets so many go by one time in sixteen. */
#define FAILURES_BESIDE_TWIN 4

enum {
    CULPRIT,
    BAD_END,
    TWIN,
    SIDES,
};

typedef struct {
    const OjbRunSpec *specs[SIDES];
    OjbTally earlier;
    unsigned limit;
    OjbCheckStep step;
} Check;

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *spec,
                     GError **error G_GNUC_UNUSED)
{
    const Check *check = data;

    *spec = ojb_run_spec_copy(check->specs[point->at[0]]);
    spec->as_reported = true;
    spec->under_trial = true;
    return true;
}

static OjbTurn rule(const OjbSideCount *sides, unsigned count G_GNUC_UNUSED, void *data)
{
    Check *check = data;

    check->step = sides[CULPRIT].untestable
                      ? OJB_CHECK_REFUTED
                      : ojb_check_step(sides[CULPRIT].tally, sides[BAD_END].tally, check->earlier,
                                       check->limit);
    if (check->specs[TWIN] && (sides[TWIN].tally.failures > 0 || sides[TWIN].untestable))
        check->step = OJB_CHECK_REFUTED;
    if (check->specs[TWIN] && check->step == OJB_CHECK_UPHELD) {
        const unsigned runs = ojb_tally_runs(sides[CULPRIT].tally);
        const bool enough = sides[CULPRIT].tally.failures >= FAILURES_BESIDE_TWIN ||
                            runs >= FAILURES_BESIDE_TWIN * check->limit;
        const bool behind = sides[TWIN].tally.passes + (enough ? 0 : sides[TWIN].pending) < runs;

        return (OjbTurn){enough && !behind, behind ? TWIN : CULPRIT, 1 + runs / 16};
    }
    const bool other = check->step == OJB_CHECK_RUN_BAD_END && !sides[BAD_END].untestable;
    return (OjbTurn){check->step > OJB_CHECK_RUN_BAD_END, other ? BAD_END : CULPRIT,
                     1 + sides[CULPRIT].tally.passes / 8};
}

/* Most settings change nothing, so those that were not chosen tell the rate as reported too. */
static OjbTally tally_without_effect(const OjbResult *result)
{
    const GPtrArray *tried = result->provoking->tried;
    OjbTally sum = {0};

    for (unsigned i = 0; i < tried->len; i++) {
        const OjbTriedSetting *row = tried->pdata[i];

        if (!row->settings[0] ||
            (!row->settings[1] &&
             !g_strv_contains((const char **)result->setting->names, row->settings[0])))
            ojb_tally_add(&sum, (OjbTally){row->runs - row->others - row->failures, row->failures});
    }
    return sum;
}

bool ojb_provoke_check(OjbRunner *runner, const char *detail, const OjbRunSpec *culprit,
                       const OjbRunSpec *twin, const OjbRunSpec *bad_end, GError **error)
{
    OjbSession *session = ojb_runner_session(runner);
    OjbProvoking *state = session->result->provoking;
    Check check = {{culprit, bad_end, twin},
                   tally_without_effect(session->result),
                   session->recipe->search.reproduce_runs};
    g_autofree char *name = g_strconcat("reported:", detail, NULL);
    const OjbQuestion question = {name, describe, .data = &check};
    OjbSideCount sides[SIDES] = {0};
    bool out_of_budget = false;

    state->as_reported = OJB_UNKNOWN;
    if (!ojb_turns_take(runner, &question, &(OjbTurns){SIDES, sides, NULL, rule, &check},
                        &out_of_budget, error))
        return false;
    if (!out_of_budget)
        state->as_reported = check.step == OJB_CHECK_UPHELD ? OJB_YES : OJB_NO;
    state->unseen = check.step == OJB_CHECK_UNSEEN;
    return ojb_session_save(session, error);
}
