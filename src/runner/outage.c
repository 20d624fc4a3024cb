/*
 * When several builds or runs fail in a row, either the commits or the machine are to blame.
 * Repeating one that worked before shows which. If it is the machine, those failures are forgotten
 * and the hunt stops.
 */

#include "internal.h"

#include "ojbisect/store/revision.h"

typedef struct {
    const OjbRunSpec *spec;
    OjbActionKind kind;
    bool under_way;
    bool worked;
    bool failed;
} Check;

static bool describe(void *data, const OjbPoint *point G_GNUC_UNUSED, OjbRunSpec *spec,
                     GError **error G_GNUC_UNUSED)
{
    *spec = ojb_run_spec_copy(((const Check *)data)->spec);
    return true;
}

static bool is_done(void *self)
{
    const Check *check = self;

    return check->worked || check->failed;
}

static OjbAction next(void *self, bool can_run G_GNUC_UNUSED, bool can_build G_GNUC_UNUSED)
{
    const Check *check = self;

    return (OjbAction){is_done(self) || check->under_way ? OJB_ACTION_WAIT : check->kind,
                       .runs = 1};
}

static void add_run(void *self, const OjbPoint *point G_GNUC_UNUSED, const OjbRun *run)
{
    ((Check *)self)->worked |= run->outcome == OJB_OUTCOME_PASS || run->outcome == OJB_OUTCOME_FAIL;
}

static void add_pending(void *self, const OjbPoint *point G_GNUC_UNUSED, int runs)
{
    ((Check *)self)->under_way = runs > 0;
}

static void skip(void *self, const OjbPoint *point G_GNUC_UNUSED)
{
    ((Check *)self)->failed = true;
}

static void set_build(void *self, const OjbPoint *point G_GNUC_UNUSED, OjbBuildState state)
{
    Check *check = self;

    check->under_way = state == OJB_BUILD_STARTED;
    check->worked |= state == OJB_BUILD_READY && check->kind == OJB_ACTION_BUILD;
    check->failed |= state == OJB_BUILD_BROKEN;
}

static bool stop_for_outage(OjbRunner *runner, bool builds, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(runner->session, OJB_MACHINE_QUESTION, error);

    if (!records || !ojb_records_forget_outage(runner->session, error))
        return false;
    const char *log = NULL;
    if (!builds && records->runs->len > 0)
        log = g_array_index(records->runs, OjbRun, records->runs->len - 1).log;
    else if (records->builds->len > 0)
        log = g_array_index(records->builds, OjbBuildRecord, records->builds->len - 1).log;
    g_autofree char *reference = ojb_log_reference(log);
    return ojb_fail_machine(
        error,
        "%s fail in a row, also on a commit that worked before, so the machine is the cause. No "
        "commit is blamed for those failures. Repair the machine and resume%s",
        builds ? "builds" : "runs", reference);
}

static bool check_machine(OjbRunner *runner, bool builds, bool *out_of_budget, GError **error)
{
    static const OjbPolicyMethods methods = {next, is_done, add_run, add_pending, skip, set_build};
    OjbHealth *health = &runner->health;
    /* An empty workspace also rules out that an earlier build has spoiled it. */
    g_auto(OjbRunSpec) spec =
        ojb_run_spec_copy(builds ? &(OjbRunSpec){health->built, .clean = true} : &health->worked);
    Check check = {&spec, builds ? OJB_ACTION_BUILD : OJB_ACTION_RUN};
    const OjbQuestion question = {OJB_MACHINE_QUESTION, describe, .data = &check};
    g_auto(OjbSkipRule) rule = {0};

    ojb_observer_note(runner->observer, OJB_NOTE_STEP,
                      "the last %s failed; checking the machine with a commit that worked before",
                      builds ? "builds" : "runs");
    health->checking = true;
    health->rebuilding = builds;
    const bool ended = ojb_loop_run(runner, &question, &(OjbPolicy){&methods, &check}, &rule, NULL,
                                    out_of_budget, error);
    health->checking = health->rebuilding = false;
    /* Each false alarm costs a whole build, so the next one takes more failures. */
    health->false_alarms += builds;
    health->unusable_runs = 0;
    health->failed_builds = builds ? 0 : health->failed_builds;
    return ended && (!check.failed || stop_for_outage(runner, builds, error));
}

/* A resumed hunt may meet an outage, in any stage, before one of its own runs has worked. */
static bool recall_worked(OjbRunner *runner, GError **error)
{
    OjbHealth *health = &runner->health;

    if (ojb_health_can_run_again(health))
        return true;
    g_autoptr(OjbRecords) records = ojb_records_load(runner->session, NULL, error);
    for (unsigned i = records ? records->runs->len : 0; i > 0; i--) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i - 1);
        const bool worked = run->outcome == OJB_OUTCOME_PASS || run->outcome == OJB_OUTCOME_FAIL;

        if (!worked || !run->candidate || g_strcmp0(run->origin, OJB_ORIGIN_BUILT) != 0 ||
            g_str_has_prefix(run->question, OJB_EARLIER_RECIPE))
            continue;
        health->worked.candidate = ojb_candidate_parse(run->candidate, error);
        if (health->worked.candidate && !health->built)
            health->built = ojb_candidate_copy(health->worked.candidate);
        return health->worked.candidate != NULL;
    }
    return records != NULL;
}

/* Only its question can describe a run of a build from elsewhere. */
static bool recall_worked_here(OjbRunner *runner, const OjbQuestion *question,
                               const OjbRecords *records, GError **error)
{
    OjbRunSpec *worked = &runner->health.worked;

    for (unsigned i = records->runs->len;
         i > 0 && question->required && !ojb_health_can_run_again(&runner->health); i--) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i - 1);
        const OjbPoint point = ojb_point_parse(run->point);

        if (run->outcome == OJB_OUTCOME_PASS || run->outcome == OJB_OUTCOME_FAIL)
            return question->describe(question->data, &point, worked, error);
    }
    return true;
}

bool ojb_follow_on(OjbRunner *runner, const OjbQuestion *question, const OjbPolicy *policy,
                   const OjbRecords *records, bool *out_of_budget, GError **error)
{
    g_auto(OjbSkipRule) rule = {question->skips_early, policy->counts_others};

    for (;; records = NULL) {
        if (!ojb_loop_run(runner, question, policy, &rule, records, out_of_budget, error))
            return false;
        if (*out_of_budget || !ojb_health_in_doubt(&runner->health))
            return true;
        if (!check_machine(runner, ojb_health_doubts_builds(&runner->health), out_of_budget, error))
            return false;
    }
}

bool ojb_runner_rule_out_outage(OjbRunner *runner, bool *out_of_budget, GError **error)
{
    const OjbHealth *health = &runner->health;
    const bool builds = health->built && health->failed_builds > 0;
    const bool runs = ojb_health_can_run_again(health) && health->unusable_runs > 0;

    *out_of_budget = false;
    return !(builds || runs) || check_machine(runner, builds, out_of_budget, error);
}

bool ojb_runner_follow(OjbRunner *runner, const OjbQuestion *question, const OjbPolicy *policy,
                       bool *out_of_budget, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(runner->session, question->name, error);

    return records && recall_worked_here(runner, question, records, error) &&
           recall_worked(runner, error) &&
           ojb_follow_on(runner, question, policy, records, out_of_budget, error);
}
