/* The search along chains, as a policy. */

#include "../internal.h"

/* Above this probability, it is still possible that the good end fails too. */
#define BASE_IN_DOUBT 0.01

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

/* Whether a run at that point could distinguish between the remaining suspects. */
static bool separates(OjbSearch *search, const GArray *suspects, const OjbPoint *point)
{
    const unsigned count = MIN(ojb_search_shortlist(search), suspects->len);
    unsigned reached = 0;

    for (unsigned i = 0; i < count; i++) {
        const OjbSuspect *suspect = &g_array_index(suspects, OjbSuspect, i);

        reached += point->at[suspect->chain] >= suspect->position;
    }
    return reached < count && (reached > 0 || ojb_search_base_probability(search) > BASE_IN_DOUBT);
}

static bool has_outcome(const OjbRecords *records, const char *point, OjbBuilt outcome)
{
    for (unsigned i = 0; i < records->builds->len; i++) {
        const OjbBuildRecord *build = &g_array_index(records->builds, OjbBuildRecord, i);

        if (build->outcome == outcome && strcmp(build->point, point) == 0)
            return true;
    }
    return false;
}

/*
 * Without build.clean, a failed build may have met the output of an earlier one. A single point is
 * built again from clean to see, and the others only if that one then builds.
 */
typedef struct {
    char *sample; /* that point, once it is chosen */
    bool is_over;
} Doubt;

static void add_doubted(const OjbRecords *records, OjbSearch *search, Doubt *doubt,
                        GHashTable *points)
{
    g_autoptr(GArray) suspects = ojb_search_suspects(search);
    const bool takes_all = doubt->sample != NULL;

    if (doubt->is_over || (takes_all && !has_outcome(records, doubt->sample, OJB_BUILT)))
        return;
    for (unsigned i = 0; i < records->builds->len && (takes_all || !doubt->sample); i++) {
        const OjbBuildRecord *build = &g_array_index(records->builds, OjbBuildRecord, i);
        const OjbPoint point = ojb_point_parse(build->point);

        if (build->outcome != OJB_BUILT_BROKEN || !build->executed || build->note ||
            has_outcome(records, build->point, OJB_BUILT_RETRIED) ||
            !separates(search, suspects, &point))
            continue;
        g_hash_table_add(points, (void *)build->point);
        if (!takes_all)
            doubt->sample = g_strdup(build->point);
    }
    doubt->is_over = takes_all || !doubt->sample;
}

/*
 * The points that were given up before this process began, or because an earlier session could not
 * build them.
 */
static GHashTable *find_old_trouble(const OjbRunner *runner, const OjbRecords *records)
{
    GHashTable *points = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(OjbSkipRule) rule = {0};

    for (unsigned i = 0; i < records->builds->len; i++) {
        const OjbBuildRecord *build = &g_array_index(records->builds, OjbBuildRecord, i);

        if (build->outcome == OJB_BUILT_BROKEN &&
            (build->ended < runner->began || (!build->executed && build->log)))
            g_hash_table_add(points, (void *)build->point);
    }
    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        if (ojb_skip_rule_add(&rule, run) && run->ended < runner->began)
            g_hash_table_add(points, (void *)run->point);
    }
    return points;
}

/* Points that a person skipped stay skipped. */
static void spare_skipped(const OjbRecords *records, GHashTable *points)
{
    for (unsigned i = 0; i < records->entries->len; i++) {
        const OjbManualResult *entry = &g_array_index(records->entries, OjbManualResult, i);

        if (entry->kind == OJB_ENTRY_SKIP)
            g_hash_table_remove(points, entry->point);
    }
}

/* A point may have failed earlier because of the machine, which may have been repaired since. */
static bool reopen(OjbRunner *runner, const char *question, OjbSearch *search, Doubt *doubt,
                   bool *any, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(runner->session, question, error);

    if (!records)
        return false;
    g_autoptr(GHashTable) troubled = find_old_trouble(runner, records);
    add_doubted(records, search, doubt, troubled);
    spare_skipped(records, troubled);
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(troubled, NULL);
    g_autoptr(GArray) suspects = ojb_search_suspects(search);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(OjbPoint));

    for (const char **name = names; *name; name++) {
        const OjbPoint point = ojb_point_parse(*name);

        if (!separates(search, suspects, &point))
            continue;
        if (!ojb_records_forget_trouble(runner->session, question, *name, error))
            return false;
        g_array_append_val(points, point);
    }
    for (unsigned i = 0; i < points->len; i++) {
        ojb_search_unskip(search, &g_array_index(points, OjbPoint, i));
        ojb_search_set_build(search, &g_array_index(points, OjbPoint, i), OJB_BUILD_UNTRIED);
    }
    *any = points->len > 0;
    return true;
}

bool ojb_runner_search(OjbRunner *runner, const OjbQuestion *question, OjbSearch *search,
                       OjbStatus *status, GError **error)
{
    const OjbPolicy policy = {&methods, search,
                              .takes_more_runs = runner->recipe->search.runs == 0};
    bool out_of_budget = false;
    bool again = !question->skips_early;
    Doubt doubt = {.is_over = runner->recipe->build.clean ||
                              !ojb_executor_for(&runner->recipe->build_executor)->takes_files};
    bool going = ojb_runner_follow(runner, question, &policy, &out_of_budget, error);

    while (going && again && !out_of_budget && ojb_search_status(search) == OJB_STATUS_AMBIGUOUS) {
        runner->retrying = true;
        going = reopen(runner, question->name, search, &doubt, &again, error) &&
                (!again || ojb_follow_on(runner, question, &policy, NULL, &out_of_budget, error));
        runner->retrying = false;
    }
    g_free(doubt.sample);
    *status = out_of_budget ? OJB_STATUS_OUT_OF_BUDGET : ojb_search_status(search);
    return going;
}
