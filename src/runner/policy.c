#include "internal.h"

static void count(OjbPolicy *policy, const OjbRun *run)
{
    ojb_tally_add(&policy->sample.tally, ojb_tally_of(run->outcome));
    policy->sample.others += run->outcome == OJB_OUTCOME_OTHER;
}

unsigned ojb_policy_streak(const OjbPolicy *policy, unsigned streak, const OjbRun *run)
{
    const bool counts = !policy->search && policy->sampling->count_others;

    return counts && run->outcome == OJB_OUTCOME_OTHER ? 0 : ojb_streak_after(streak, run);
}

void ojb_policy_load(OjbPolicy *policy, const OjbRecords *records, const OjbPoint *required)
{
    if (policy->search) {
        ojb_evidence_feed(records, required, policy->search);
        return;
    }
    const OjbPoint *point = &policy->sampling->point;
    g_autofree char *name = ojb_point_text(point);
    unsigned streak = 0;
    bool broken = false;

    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        if (strcmp(run->point, name) == 0) {
            count(policy, run);
            streak = ojb_policy_streak(policy, streak, run);
        }
    }
    for (unsigned i = 0; i < records->builds->len; i++) {
        const OjbBuildRecord *build = &g_array_index(records->builds, OjbBuildRecord, i);

        broken |= build->outcome == OJB_BUILT_BROKEN && strcmp(build->point, name) == 0;
    }
    policy->sample.untestable =
        (broken || streak == OJB_MAX_STREAK) && !(required && ojb_point_equal(point, required));
}

/* The runs that a sampling still lacks. */
static unsigned lacking(const OjbPolicy *policy)
{
    const OjbSampling *sampling = policy->sampling;
    const OjbSample *sample = &policy->sample;
    const unsigned done = sample->tally.passes + sample->tally.failures +
                          (sampling->count_others ? sample->others : 0);

    if (sampling->failures > 0 && sample->tally.failures >= sampling->failures)
        return 0;
    return sampling->runs - MIN(done, sampling->runs);
}

bool ojb_policy_is_done(OjbPolicy *policy)
{
    if (policy->search)
        return ojb_search_status(policy->search) != OJB_STATUS_RUNNING;
    return policy->sample.untestable ||
           (policy->sampling->runs > 0 ? lacking(policy) == 0 : policy->build == OJB_BUILD_READY);
}

OjbAction ojb_policy_next(OjbPolicy *policy, bool can_run, bool can_build)
{
    if (policy->search)
        return ojb_search_next(policy->search, can_run, can_build);

    OjbAction action = {.kind = OJB_ACTION_WAIT, .point = policy->sampling->point, .runs = 1};
    if (ojb_policy_is_done(policy)) {
        action.kind = OJB_ACTION_DONE;
    } else if (policy->build == OJB_BUILD_UNTRIED && can_build) {
        action.kind = OJB_ACTION_BUILD;
    } else if (policy->build == OJB_BUILD_READY && can_run &&
               (int)lacking(policy) > policy->pending) {
        action.kind = OJB_ACTION_RUN;
        action.runs = lacking(policy) - (unsigned)policy->pending;
    }
    return action;
}

/* A question's other points may still end jobs that an earlier process started. */
static bool is_sampled(const OjbPolicy *policy, const OjbPoint *point)
{
    return ojb_point_equal(point, &policy->sampling->point);
}

void ojb_policy_set_build(OjbPolicy *policy, const OjbPoint *point, OjbBuildState state)
{
    if (policy->search) {
        ojb_search_set_build(policy->search, point, state);
    } else if (is_sampled(policy, point)) {
        policy->build = state;
        policy->sample.untestable |= state == OJB_BUILD_BROKEN;
    }
}

void ojb_policy_add_pending(OjbPolicy *policy, const OjbPoint *point, int runs)
{
    if (policy->search)
        ojb_search_add_pending(policy->search, point, runs);
    else if (is_sampled(policy, point))
        policy->pending += runs;
}

void ojb_policy_add_run(OjbPolicy *policy, const OjbPoint *point, const OjbRun *run)
{
    if (!policy->search && is_sampled(policy, point))
        count(policy, run);
    if (policy->search && (run->outcome == OJB_OUTCOME_PASS || run->outcome == OJB_OUTCOME_FAIL))
        ojb_search_add(policy->search, point, run->host, ojb_tally_of(run->outcome));
}

void ojb_policy_skip(OjbPolicy *policy, const OjbPoint *point)
{
    if (policy->search)
        ojb_search_skip(policy->search, point);
    else if (is_sampled(policy, point))
        policy->sample.untestable = true;
}
