/* A setting may expose another bug with the same symptom, whose culprit is not the one we want. */

#include "ojbisect/provoke/provoke.h"

#include "ojbisect/exec/executor.h"
#include "ojbisect/search/setting_check.h"

#include "turns.h"

#include <math.h>

enum {
    WITH,
    BAD_END,
    WITHOUT,
    SIDES,
};

typedef struct {
    const OjbRecipe *recipe;
    const OjbCheckTask *task;
    OjbCheckPlan plan;
    OjbTrial *trial;
    OjbSideCount told[2]; /* what the trial has heard, by OjbSide */
    OjbCheckStep step;
} Check;

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *spec,
                     GError **error G_GNUC_UNUSED)
{
    const OjbCheckTask *task = ((const Check *)data)->task;
    const OjbRunSpec *const specs[SIDES] = {task->with, task->bad_end, task->without};

    *spec = ojb_run_spec_copy(specs[point->at[0]]);
    spec->as_reported = true;
    spec->under_trial = true;
    spec->placement.quiet |= task->without != NULL;
    return true;
}

static void tell_trial(Check *check, OjbSide side, const OjbSideCount *now)
{
    OjbSideCount *told = &check->told[side];

    ojb_trial_add(check->trial, side,
                  (OjbTally){now->tally.passes - told->tally.passes,
                             now->tally.failures - told->tally.failures});
    ojb_trial_add_pending(check->trial, side, (int)now->pending - (int)told->pending);
    if (now->untestable)
        ojb_trial_skip(check->trial, side);
    *told = *now;
}

/* The session's mean is no guide, since the setting may have shortened its runs. */
static double allowance_of(const Check *check, const OjbSideCount *sides)
{
    const unsigned runs = ojb_side_runs(&sides[WITH]) + ojb_side_runs(&sides[WITHOUT]);
    const OjbTotals measured = {.run_seconds =
                                    (sides[WITH].seconds + sides[WITHOUT].seconds) / MAX(runs, 1)};
    const OjbCosts costs = ojb_evidence_costs(check->recipe, &measured);

    if (!check->task->without)
        return 0;
    return check->task->alone
               ? ojb_check_allowance(costs.run / MAX(costs.runners, 1), check->task->passes)
               : INFINITY;
}

static OjbTurn rule(const OjbSideCount *sides, unsigned count G_GNUC_UNUSED, void *data)
{
    Check *check = data;
    /* A job for each run would be too slow on such a farm. Elsewhere each run has its own toss. */
    const bool in_batches = !ojb_executor_for(&check->recipe->test_executor)->takes_files;

    tell_trial(check, OJB_SIDE_WITH, &sides[WITH]);
    tell_trial(check, OJB_SIDE_WITHOUT, &sides[WITHOUT]);
    /* Without the bad end, the check goes on as if that always kept up and passed. */
    const OjbTally bad_end =
        sides[BAD_END].untestable ? (OjbTally){check->plan.limit} : sides[BAD_END].tally;
    check->step = ojb_check_step(&check->plan, check->trial, bad_end, allowance_of(check, sides));

    const unsigned side = check->step == OJB_CHECK_RUN_BAD_END   ? BAD_END
                          : check->step == OJB_CHECK_RUN_WITHOUT ? WITHOUT
                                                                 : WITH;
    return (OjbTurn){ojb_check_has_ended(check->step), side,
                     in_batches ? ojb_trial_stride(check->trial) : 1};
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

bool ojb_provoke_check(OjbRunner *runner, const OjbCheckTask *task, GError **error)
{
    OjbSession *session = ojb_runner_session(runner);
    const OjbRecipe *recipe = session->recipe;
    OjbProvoking *state = session->result->provoking;
    g_autofree char *name = g_strconcat("reported:", task->detail, NULL);
    const OjbCheckPlan plan = {tally_without_effect(session->result), recipe->search.confidence,
                               recipe->search.reproduce_runs, g_str_hash(name) + session->id};
    g_autoptr(OjbTrial) trial = ojb_check_trial(&plan);
    Check check = {recipe, task, plan, trial};
    const OjbQuestion question = {name, describe, .data = &check};
    OjbSideCount sides[SIDES] = {0};
    bool out_of_budget = false;

    state->as_reported = OJB_UNKNOWN;
    /* A run that was still under way at the end may fail without the culprit, and reopen it. */
    do {
        memset(sides, 0, sizeof sides);
        if (!ojb_turns_take(runner, &question, &(OjbTurns){SIDES, sides, NULL, rule, &check},
                            &out_of_budget, error))
            return false;
    } while (!out_of_budget && check.step == OJB_CHECK_SEEN && sides[WITHOUT].tally.failures > 0);
    if (!out_of_budget)
        state->as_reported = ojb_check_upholds(check.step) ? OJB_YES : OJB_NO;
    state->unseen = check.step == OJB_CHECK_UNSEEN;
    state->only_seen |= task->without && check.step == OJB_CHECK_SEEN;
    return ojb_session_save(session, error);
}
