/* From the first stage's answer to the two candidates that the later stages work on. */

#include "checks.h"

#include "ojbisect/base/units.h"

typedef struct {
    const OjbHunter *hunter;
    OjbPoint best;
    bool found;
} Choice;

static void choose_failing(const OjbPoint *point, OjbTally tally, void *data)
{
    Choice *choice = data;

    if (tally.failures > 0 && point->at[choice->hunter->chain_index] == choice->hunter->position &&
        (!choice->found || ojb_point_depth(point) < ojb_point_depth(&choice->best)))
        *choice = (Choice){choice->hunter, *point, true};
}

static void choose_passing(const OjbPoint *point, OjbTally tally, void *data)
{
    Choice *choice = data;
    const OjbHunter *hunter = choice->hunter;

    if (tally.passes > 0 && point->at[hunter->chain_index] == hunter->position - 1 &&
        (!choice->found || ojb_point_distance(point, &hunter->failing) <
                               ojb_point_distance(&choice->best, &hunter->failing)))
        *choice = (Choice){hunter, *point, true};
}

/* Tested candidates are preferred, since they are known to build. */
static void choose_points(OjbHunter *hunter, const OjbRecords *records)
{
    Choice choice = {
        hunter, ojb_timeline_point_of(hunter->timeline, hunter->chain_index, hunter->position)};

    ojb_evidence_each(records, choose_failing, &choice);
    hunter->failing = choice.best;
    choice.best.at[hunter->chain_index]--;
    choice.found = false;
    ojb_evidence_each(records, choose_passing, &choice);
    hunter->passing = choice.best;

    g_autofree char *failing = ojb_point_text(&hunter->failing);
    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        hunter->saw_ours |= run->outcome == OJB_OUTCOME_FAIL && strcmp(run->point, failing) == 0 &&
                            g_strcmp0(run->origin, OJB_ORIGIN_BUILT) == 0;
    }
}

static void announce(const OjbHunter *hunter, double probability)
{
    g_autofree char *sure = ojb_percent_format(probability);
    g_autofree char *url = ojb_chain_pull_request_url(hunter->chain, hunter->step);

    ojb_observer_note(
        ojb_runner_observer(hunter->runner), OJB_NOTE_FINDING, "the %s is %s %.10s (%s): %s%s%s",
        hunter->timeline->find_fix ? "fix" : "culprit", hunter->chain->component,
        hunter->step->commit, sure, hunter->step->subject, url ? ", " : "", url ? url : "");
}

bool ojb_culprit_take(OjbHunter *hunter, OjbSearch *search, GError **error)
{
    const OjbSuspect leader = ojb_leader_of(search);
    g_autoptr(OjbRecords) records = ojb_records_load(hunter->session, OJB_COMMIT_QUESTION, error);

    if (!records)
        return false;
    hunter->chain_index = leader.chain;
    hunter->position = leader.position;
    hunter->chain = &hunter->timeline->chains[leader.chain];
    hunter->step = &hunter->chain->steps[leader.position - 1];
    choose_points(hunter, records);
    hunter->known = ojb_belief_problem(hunter->recipe);
    hunter->known.reproduced = hunter->saw_ours;

    ojb_hunt_follow_belief(hunter->hunt, search, hunter->result);
    hunter->culprit = ojb_result_culprit(hunter->result);
    if (hunter->session->request->until > OJB_STAGE_COMMIT)
        announce(hunter, leader.probability);
    if (!ojb_runner_carry_rates(hunter->runner, OJB_COMMIT_QUESTION, search, &hunter->known, error))
        return false;
    /* Scores fall on the wrong side of a cut by chance. */
    if (hunter->known.known_good.failures > 0 && !hunter->recipe->test.metric)
        ojb_runner_warn(hunter->runner,
                        "the test also fails on the passing side, only less often: the commit "
                        "changes the failure rate, and the other failures have another cause");
    return true;
}
