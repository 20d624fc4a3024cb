/* The search along chains, as a policy. */

#include "../internal.h"

static OjbAction next(void *search, bool can_run, bool can_build)
{
    return ojb_search_next(search, can_run, can_build);
}

static bool is_done(void *search)
{
    return ojb_search_status(search) != OJB_STATUS_RUNNING;
}

static void add_run(void *search, const OjbPoint *point, const OjbRun *run)
{
    if (run->outcome == OJB_OUTCOME_PASS || run->outcome == OJB_OUTCOME_FAIL)
        ojb_search_add(search, point, run->host, ojb_tally_of(run->outcome));
}

static void add_pending(void *search, const OjbPoint *point, int runs)
{
    ojb_search_add_pending(search, point, runs);
}

static void skip(void *search, const OjbPoint *point)
{
    ojb_search_skip(search, point);
}

static void set_build(void *search, const OjbPoint *point, OjbBuildState state)
{
    ojb_search_set_build(search, point, state);
}

static void set_costs(void *search, const OjbCosts *costs)
{
    ojb_search_set_costs(search, costs);
}

static void add_manual(void *search, const OjbPoint *point, const OjbManualResult *result)
{
    if (result->kind == OJB_ENTRY_RUNS)
        ojb_search_add(search, point, result->host, result->tally);
    else if (result->kind == OJB_ENTRY_SKIP)
        ojb_search_skip(search, point);
    else
        ojb_search_add_verdict(search, point, result->kind == OJB_ENTRY_BAD);
}

static GStrv hosts_to_avoid(void *search)
{
    return ojb_search_blind_hosts(search);
}

static void show(void *search, OjbProgress *progress)
{
    progress->suspects = ojb_search_shortlist(search);
    progress->expected = ojb_search_remaining(search);
}

static const OjbPolicyMethods methods = {next,      is_done,   add_run,    add_pending,    skip,
                                         set_build, set_costs, add_manual, hosts_to_avoid, show};

void ojb_evidence_feed(const OjbRecords *records, const OjbPoint *required, OjbSearch *search)
{
    g_auto(OjbSkipRule) rule = {0};

    ojb_policy_replay(&(OjbPolicy){&methods, search}, records, required, &rule);
}

bool ojb_runner_search(OjbRunner *runner, const OjbQuestion *question, OjbSearch *search,
                       OjbStatus *status, GError **error)
{
    bool out_of_budget = false;

    if (!ojb_runner_follow(runner, question, &(OjbPolicy){&methods, search}, &out_of_budget, error))
        return false;
    *status = out_of_budget ? OJB_STATUS_OUT_OF_BUDGET : ojb_search_status(search);
    return true;
}
