/* Two builds run in turns, so that whatever changes with time affects both alike. */

#include "ojbisect/search/compare.h"

#include "ojbisect/provoke/experiments.h"

#include "turns.h"

#define OUTWEIGHS 5

enum {
    BEFORE,
    AFTER,
    SIDES,
};

typedef struct {
    const OjbRunSpec *builds[SIDES]; /* NULL for a side whose counts are given */
    const OjbSession *session;
} Comparison;

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *spec,
                     GError **error G_GNUC_UNUSED)
{
    const Comparison *comparison = data;

    *spec = ojb_run_spec_copy(comparison->builds[point->at[0]]);
    return true;
}

/* If one side is a count that was typed in, more runs of the other side soon stop helping. */
static bool outweighs(OjbTally measured, OjbTally given)
{
    return measured.failures >= OUTWEIGHS * (given.failures + 1) &&
           ojb_tally_runs(measured) >= OUTWEIGHS * ojb_tally_runs(given);
}

static OjbTurn rule(const OjbSideCount *sides, unsigned count G_GNUC_UNUSED, void *data)
{
    const Comparison *comparison = data;
    const OjbSession *session = comparison->session;
    unsigned started[SIDES];
    bool ended = true;

    for (int i = 0; i < SIDES; i++) {
        const int other = SIDES - 1 - i;
        const bool runs =
            comparison->builds[i] && ojb_side_runs(&sides[i]) < session->request->runs &&
            (comparison->builds[other] || !outweighs(sides[i].tally, sides[other].tally));

        started[i] = runs ? ojb_side_runs(&sides[i]) + sides[i].pending : G_MAXUINT;
        ended &= !runs;
    }
    const unsigned side = started[AFTER] < started[BEFORE] ? AFTER : BEFORE;
    const bool batched = session->recipe->test_executor.kind == OJB_EXECUTOR_JENKINS;
    return (OjbTurn){ended || sides[BEFORE].untestable || sides[AFTER].untestable ||
                         ojb_change_is_settled(sides[BEFORE].tally, sides[AFTER].tally,
                                               session->recipe->search.confidence),
                     side, batched ? 5 + started[side] / 4 : 1};
}

static bool run_in_turns(OjbRunner *runner, Comparison *comparison, OjbSideCount *sides,
                         bool *out_of_budget, GError **error)
{
    const OjbPoint before = {{BEFORE}};
    const OjbQuestion question = {"compare", describe, .data = comparison, .required = &before};

    /* The other build's failures can only be told from this one's once that has shown. */
    if (comparison->builds[BEFORE] && !ojb_judge_is_told(ojb_runner_judge(runner))) {
        OjbSample first;

        if (!ojb_reproduce(runner, "compare:first", comparison->builds[BEFORE], 1, &first, error))
            return false;
        *out_of_budget = first.out_of_budget;
        if (first.tally.failures == 0) {
            sides[BEFORE].tally = first.tally;
            return true;
        }
    }
    return ojb_turns_take(runner, &question, &(OjbTurns){SIDES, sides, NULL, rule, comparison},
                          out_of_budget, error);
}

bool ojb_experiment_compare(OjbRunner *runner, const OjbRunSpec *before, const OjbRunSpec *after,
                            GError **error)
{
    OjbSession *session = ojb_runner_session(runner);
    const OjbSessionRequest *request = session->request;
    Comparison comparison = {{before, after}, session};
    OjbSideCount sides[SIDES] = {{before ? (OjbTally){0} : *request->counts_before},
                                 {after ? (OjbTally){0} : *request->counts_after}};
    bool out_of_budget = false;

    if (!run_in_turns(runner, &comparison, sides, &out_of_budget, error))
        return false;
    if (!session->result->compare)
        session->result->compare = ojb_struct_new(&ojb_compare_result_type);
    *session->result->compare = (OjbCompareResult){sides[BEFORE].tally, sides[AFTER].tally,
                                                   sides[BEFORE].others, sides[AFTER].others};
    if (sides[AFTER].untestable)
        ojb_runner_warn(runner, "the later build gave no usable result; see 'ojbisect log'");
    const bool decided = ojb_change_of(sides[BEFORE].tally, sides[AFTER].tally,
                                       session->recipe->search.confidence) != OJB_CHANGE_UNDECIDED;
    ojb_result_set_search(session->result, out_of_budget ? OJB_STATUS_OUT_OF_BUDGET
                                           : decided     ? OJB_STATUS_FOUND
                                                         : OJB_STATUS_INCONCLUSIVE);
    return ojb_session_save(session, error);
}
