#include "ojbisect/search/setting_check.h"

#include "ojbisect/search/causes.h"

/* The bad end joins a check after the culprit has passed for this many times the mean wait. */
#define WAITS_ALONE 4
#define BAD_END_FAILURES 4
/* A whole trial waits for a dozen failures, which for a rare one is most of what a setting saves.
 */
#define TRIAL_SECONDS (4 * 3600.0)
/* A pass under the setting is worth little, since the setting may hide the reported failure. */
#define PASS_WORTH 0.1

OjbTrial *ojb_check_trial(const OjbCheckPlan *plan)
{
    const OjbProblem problem = {.confidence = plan->confidence, .known_bad = plan->earlier};
    OjbTrialPlan trial = ojb_causes_plan(&problem, plan->seed);

    /* The runs under the setting earn no credit, since they may be about another bug. */
    trial.stake = MAX(trial.stake, 1 / (1 - plan->confidence));
    trial.patience = plan->limit;
    return ojb_trial_new(&trial);
}

double ojb_check_allowance(double seconds, unsigned passes)
{
    return MAX(TRIAL_SECONDS / seconds - PASS_WORTH * passes, 0);
}

/* The culprit stays ahead, so that a slow start is not held against it. */
static bool is_overdue(const OjbCheckPlan *plan, OjbTally with, OjbTally bad_end)
{
    const double wait = (ojb_tally_runs(plan->earlier) + 1.0) / MAX(plan->earlier.failures, 0.25);

    return with.passes > WAITS_ALONE * wait + 2 * ojb_tally_runs(bad_end);
}

OjbCheckStep ojb_check_step(const OjbCheckPlan *plan, OjbTrial *trial, OjbTally bad_end,
                            double allowance)
{
    const OjbTally with = ojb_trial_tally(trial, OJB_SIDE_WITH);
    const OjbTally without = ojb_trial_tally(trial, OJB_SIDE_WITHOUT);
    const unsigned runs = ojb_tally_runs(with) + ojb_tally_runs(without);
    /* Each failure brings the trial's end nearer, and so earns it more runs. */
    const bool tosses = without.failures > 0 || runs < allowance * (1 + with.failures);
    const OjbTrialOutcome outcome = ojb_trial_outcome(trial);

    if (!tosses && with.failures > 0)
        return OJB_CHECK_SEEN;
    if (outcome == OJB_TRIAL_DIFFER)
        return OJB_CHECK_PROVEN;
    if (outcome == OJB_TRIAL_SILENT && with.failures + without.failures + bad_end.failures == 0)
        return OJB_CHECK_UNSEEN;
    if (outcome != OJB_TRIAL_RUNNING)
        return OJB_CHECK_REFUTED;
    if (with.failures == 0 && bad_end.failures >= BAD_END_FAILURES)
        return OJB_CHECK_REFUTED;
    if (with.failures == 0 && is_overdue(plan, with, bad_end))
        return OJB_CHECK_RUN_BAD_END;
    return tosses && ojb_trial_toss(trial) == OJB_SIDE_WITHOUT ? OJB_CHECK_RUN_WITHOUT
                                                               : OJB_CHECK_RUN_WITH;
}
