#include "pair.h"

#include "ojbisect/search/causes.h"

/* Passes on blind hosts that are ignored for each run that counts. The other hosts may be gone. */
#define MOST_IGNORED 20

/* The trial as the runner's policy. */
typedef struct {
    OjbTrial *trial;
    const OjbRunSpec *sides;
    GStrv blind_hosts; /* lent, or NULL */
    unsigned ignored;
    unsigned counted;
    OjbBuildState builds[2];
    OjbCosts costs;
} Pair;

static OjbAction action_on(OjbActionKind kind, OjbSide side, unsigned runs)
{
    return (OjbAction){kind, {{side}}, runs};
}

static bool is_done(void *self)
{
    return ojb_trial_outcome(((Pair *)self)->trial) != OJB_TRIAL_RUNNING;
}

/* Both sides are built before the first run, so that the coin alone decides which one runs. */
static OjbAction next(void *self, bool can_run, bool can_build)
{
    Pair *pair = self;

    if (is_done(pair))
        return action_on(OJB_ACTION_DONE, 0, 1);
    for (OjbSide side = 2; side-- > 0;) {
        if (pair->builds[side] == OJB_BUILD_UNTRIED && can_build)
            return action_on(OJB_ACTION_BUILD, side, 1);
    }
    if (!can_run || pair->builds[0] != OJB_BUILD_READY || pair->builds[1] != OJB_BUILD_READY)
        return action_on(OJB_ACTION_WAIT, 0, 1);
    return action_on(OJB_ACTION_RUN, ojb_trial_toss(pair->trial), ojb_trial_stride(pair->trial));
}

/* Not every farm can be told which hosts to avoid. */
static void add_run(void *self, const OjbPoint *point, const OjbRun *run)
{
    Pair *pair = self;
    const bool blind = pair->blind_hosts && run->host &&
                       g_strv_contains((const char *const *)pair->blind_hosts, run->host);

    if (blind && run->outcome == OJB_OUTCOME_PASS &&
        pair->ignored < MOST_IGNORED * (pair->counted + 1)) {
        pair->ignored++;
        return;
    }
    pair->counted += !blind;
    ojb_trial_add(pair->trial, point->at[0], ojb_tally_of(run->outcome));
}

static void add_pending(void *self, const OjbPoint *point, int runs)
{
    ojb_trial_add_pending(((Pair *)self)->trial, point->at[0], runs);
}

static void skip(void *self, const OjbPoint *point)
{
    ojb_trial_skip(((Pair *)self)->trial, point->at[0]);
}

static void set_build(void *self, const OjbPoint *point, OjbBuildState state)
{
    ((Pair *)self)->builds[point->at[0]] = state;
    if (state == OJB_BUILD_BROKEN)
        skip(self, point);
}

static void set_costs(void *self, const OjbCosts *costs)
{
    ((Pair *)self)->costs = *costs;
}

/* A machine tests for itself, so verdicts count only where ojb_pair_recall() adds them. */
static void add_manual(void *self, const OjbPoint *point, const OjbManualResult *result)
{
    OjbTrial *trial = ((Pair *)self)->trial;

    if (result->kind == OJB_ENTRY_RUNS)
        ojb_trial_add(trial, point->at[0], result->tally);
    else if (result->kind == OJB_ENTRY_SKIP)
        skip(self, point);
}

static GStrv hosts_to_avoid(void *self)
{
    return g_strdupv(((const Pair *)self)->blind_hosts);
}

static void show(void *self, OjbProgress *progress)
{
    const Pair *pair = self;
    const unsigned builds =
        (pair->builds[0] != OJB_BUILD_READY) + (pair->builds[1] != OJB_BUILD_READY);

    progress->expected = builds * pair->costs.build + ojb_trial_remaining(pair->trial) *
                                                          pair->costs.run /
                                                          MAX(pair->costs.runners, 1);
}

static const OjbPolicyMethods methods = {
    .next = next,
    .is_done = is_done,
    .add_run = add_run,
    .add_pending = add_pending,
    .skip = skip,
    .set_build = set_build,
    .set_costs = set_costs,
    .add_manual = add_manual,
    .hosts_to_avoid = hosts_to_avoid,
    .show = show,
};

static bool describe(void *self, const OjbPoint *point, OjbRunSpec *spec,
                     GError **error G_GNUC_UNUSED)
{
    *spec = ojb_run_spec_copy(&((const Pair *)self)->sides[point->at[0]]);
    spec->placement.quiet = true;
    return true;
}

char *ojb_pair_question(const OjbRunSpec sides[2])
{
    g_autofree char *without = ojb_candidate_text(sides[OJB_SIDE_WITHOUT].candidate);
    g_autofree char *with = ojb_candidate_text(sides[OJB_SIDE_WITH].candidate);
    g_autofree char *both = g_strdup_printf("%s %d %s %d", without, sides[OJB_SIDE_WITHOUT].clean,
                                            with, sides[OJB_SIDE_WITH].clean);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);

    return g_strdup_printf("%s:%.12s", ojb_stage_names[OJB_STAGE_CONFIRM], hash);
}

/* Whether the entry is about a clean build, in whichever trial or search. */
static bool is_of_clean_build(const OjbManualResult *entry)
{
    return g_str_has_prefix(entry->question, OJB_CLEAN_QUESTION) ||
           g_str_has_prefix(entry->question, ojb_stage_names[OJB_STAGE_CONFIRM]);
}

/*
 * The majority of all verdicts on a candidate counts, so a tie has the person asked again. One
 * verdict may be a slip, which is why a trial asks for its own until two agree.
 */
static void add_verdict(const OjbRecords *records, const char *question, const OjbRunSpec *spec,
                        OjbSide side, OjbTrial *trial)
{
    g_autofree char *candidate = ojb_candidate_text(spec->candidate);
    bool asked_here = false;
    bool asked_of_clean = false;
    int lead = 0;

    for (unsigned i = 0; i < records->entries->len; i++) {
        const OjbManualResult *entry = &g_array_index(records->entries, OjbManualResult, i);
        const bool here = strcmp(entry->question, question) == 0;

        if ((entry->kind != OJB_ENTRY_GOOD && entry->kind != OJB_ENTRY_BAD) ||
            strcmp(entry->candidate, candidate) != 0 || !(here || spec->clean))
            continue;
        lead += entry->kind == OJB_ENTRY_BAD ? 1 : -1;
        asked_here |= here;
        asked_of_clean |= is_of_clean_build(entry);
    }
    if (asked_here ? lead != 0 : asked_of_clean && ABS(lead) >= 2)
        ojb_trial_add_verdict(trial, side, lead > 0);
}

bool ojb_pair_recall(const OjbHunter *hunter, const OjbRunSpec sides[2], OjbTrial *trial,
                     GError **error)
{
    g_autofree char *name = ojb_pair_question(sides);
    g_autoptr(OjbRecords) own = ojb_records_load(hunter->session, name, error);
    g_autoptr(OjbRecords) all = own ? ojb_records_load(hunter->session, NULL, error) : NULL;

    if (!all)
        return false;
    ojb_policy_feed(&(OjbPolicy){&methods, &(Pair){trial, sides}}, own);
    for (OjbSide side = 0; side < 2; side++)
        add_verdict(all, name, &sides[side], side, trial);
    return true;
}

bool ojb_pair_run(const OjbHunter *hunter, const OjbRunSpec sides[2], GStrv blind_hosts,
                  OjbTrial *trial, GError **error)
{
    g_autofree char *name = ojb_pair_question(sides);
    Pair pair = {trial, sides, blind_hosts};
    bool out_of_budget = false;

    return ojb_runner_follow(hunter->runner, &(OjbQuestion){name, describe, .data = &pair},
                             &(OjbPolicy){&methods, &pair}, &out_of_budget, error);
}

bool ojb_pair_try(const OjbHunter *hunter, const OjbCandidate *passing, const OjbCandidate *failing,
                  OjbTrialOutcome *outcome, GError **error)
{
    const OjbRunSpec sides[] = {{.candidate = (OjbCandidate *)passing, .clean = true},
                                {.candidate = (OjbCandidate *)failing, .clean = true}};
    g_autofree char *name = ojb_pair_question(sides);
    const OjbTrialPlan plan = ojb_causes_plan(&hunter->known, g_str_hash(name));
    g_autoptr(OjbTrial) trial = ojb_trial_new(&plan);

    if (!ojb_pair_run(hunter, sides, NULL, trial, error))
        return false;
    *outcome = ojb_trial_outcome(trial);
    return true;
}
