/* From the first stage's answer to the two candidates that the later stages work on. */

#include "stages.h"

#include "ojbisect/base/units.h"

typedef struct {
    const OjbChase *chase;
    OjbPoint best;
    bool found;
} Choice;

static void choose_failing(const OjbPoint *point, OjbTally tally, void *data)
{
    Choice *choice = data;

    if (tally.failures > 0 && point->at[choice->chase->chain] == choice->chase->position &&
        (!choice->found || ojb_point_depth(point) < ojb_point_depth(&choice->best)))
        *choice = (Choice){choice->chase, *point, true};
}

static void choose_passing(const OjbPoint *point, OjbTally tally, void *data)
{
    Choice *choice = data;
    const OjbChase *chase = choice->chase;

    if (tally.passes > 0 && point->at[chase->chain] == chase->position - 1 &&
        (!choice->found || ojb_point_distance(point, &chase->failing) <
                               ojb_point_distance(&choice->best, &chase->failing)))
        *choice = (Choice){chase, *point, true};
}

/* Tested candidates are preferred, since they are known to build. */
static void choose_points(OjbChase *chase, const OjbRecords *records)
{
    Choice choice = {chase, ojb_timeline_point_of(chase->timeline, chase->chain, chase->position)};

    ojb_evidence_each(records, choose_failing, &choice);
    chase->failing = choice.best;
    choice.best.at[chase->chain]--;
    choice.found = false;
    ojb_evidence_each(records, choose_passing, &choice);
    chase->passing = choice.best;

    g_autofree char *failing = ojb_point_text(&chase->failing);
    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        chase->saw_ours |= run->outcome == OJB_OUTCOME_FAIL && strcmp(run->point, failing) == 0 &&
                           g_strcmp0(run->origin, OJB_ORIGIN_BUILT) == 0;
    }
}

static void announce(const OjbChase *chase, double probability)
{
    g_autofree char *sure = ojb_percent_format(probability);
    g_autofree char *url = ojb_line_pull_request_url(chase->line, chase->step);

    ojb_observer_note(
        ojb_probe_observer(chase->probe), OJB_NOTE_FINDING, "the %s is %s %.10s (%s): %s%s%s",
        chase->timeline->find_fix ? "fix" : "culprit", chase->line->component, chase->step->commit,
        sure, chase->step->subject, url ? ", " : "", url ? url : "");
}

bool ojb_culprit_take(OjbChase *chase, OjbSearch *search, GError **error)
{
    const OjbSuspect leader = ojb_leader_of(search);
    json_t *findings = chase->session->findings;
    g_autoptr(OjbRecords) records = ojb_records_load(chase->session, OJB_COMMIT_QUESTION, error);

    if (!records)
        return false;
    chase->chain = leader.chain;
    chase->position = leader.position;
    chase->line = &chase->timeline->lines[leader.chain];
    chase->step = &chase->line->steps[leader.position - 1];
    choose_points(chase, records);
    chase->known = ojb_belief_problem(chase->recipe);
    chase->known.reproduced = chase->saw_ours;

    /* The later stages answer again at another confidence too, mostly from their stored runs. */
    g_autoptr(json_t) named =
        json_pack("{ss ss sf}", "component", chase->line->component, "commit", chase->step->commit,
                  "asked", chase->recipe->search.confidence);
    if (!json_equal(named, json_object_get(findings, OJB_COMMIT_QUESTION))) {
        for (const char *const *stage = ojb_stage_names; *stage; stage++)
            json_object_del(findings, *stage);
        json_object_del(findings, "narrow");
        json_object_set(findings, OJB_COMMIT_QUESTION, named);
    }
    if (chase->hunt->until > OJB_STAGE_COMMIT)
        announce(chase, leader.probability);
    if (!ojb_probe_carry_rates(chase->probe, OJB_COMMIT_QUESTION, search, &chase->known, error))
        return false;
    /* Scores fall on the wrong side of a cut by chance. */
    if (chase->known.known_good.failures > 0 && !chase->recipe->test.metric)
        ojb_probe_warn(chase->probe,
                       "the test also fails on the passing side, only less often: the commit "
                       "changes the failure rate, and the other failures have another cause");
    return true;
}
