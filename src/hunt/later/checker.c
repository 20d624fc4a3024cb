#include "checker.h"

#include "../checks.h"
#include "../confirm/pair.h"
#include "../confirm/scores.h"
#include "other_causes.h"

/* If 30% of the builds hide a fault, all of so many do that once in 400 times. */
#define PASSING_BUILDS 5
/* Some variations do not build. */
#define MOST_VARIATIONS 12
/* Builds differ in their rates, so one that has failed before gets this many times the runs. */
#define MORE_PATIENCE 8
/* A bisection gives up after so many builds that cannot be tested. */
#define MOST_UNTESTABLE 8

typedef struct {
    OjbCandidate *build;
    OjbFinding finding;
} Entry;

typedef struct {
    OjbTrialOutcome outcome;
    bool failed[2]; /* by OjbSide */
} Trial;

static void clear_entry(void *entry)
{
    ojb_candidate_free(((Entry *)entry)->build);
}

void ojb_checker_clear(OjbChecker *checker)
{
    if (checker->findings && checker->hunter->result->metric)
        ojb_metric_restore(checker->hunter);
    g_clear_error(&checker->error);
    g_clear_pointer(&checker->references[0], ojb_candidate_free);
    g_clear_pointer(&checker->references[1], ojb_candidate_free);
    g_clear_pointer(&checker->variations, ojb_variations_free);
    g_clear_pointer(&checker->findings, g_array_unref);
}

bool ojb_checker_report(OjbChecker *checker, bool *stopped, GError **error)
{
    *stopped |= checker->stopped;
    if (!checker->error)
        return true;
    checker->stopped = true;
    g_propagate_error(error, g_steal_pointer(&checker->error));
    return false;
}

static Entry *entry_of(const OjbChecker *checker, const OjbCandidate *build)
{
    for (unsigned i = 0; build && i < checker->findings->len; i++) {
        Entry *entry = &g_array_index(checker->findings, Entry, i);

        if (ojb_variations_are_same(checker->variations, entry->build, build))
            return entry;
    }
    return NULL;
}

static OjbFinding keep(OjbChecker *checker, const OjbCandidate *build, OjbFinding finding)
{
    Entry *entry = entry_of(checker, build);

    if (entry)
        entry->finding = finding;
    else
        g_array_append_vals(checker->findings, &(Entry){ojb_candidate_copy(build), finding}, 1);
    return finding;
}

static OjbPoint neighbour(const OjbHunter *hunter, OjbSide side)
{
    OjbPoint point = hunter->failing;

    point.at[hunter->chain_index] -= side == OJB_SIDE_WITHOUT;
    return point;
}

/* The steps of a slowdown add up, so the hunt's own cut may lie anywhere beside this one. */
static bool cut_at_step(OjbChecker *checker)
{
    const OjbHunter *hunter = checker->hunter;
    const OjbPoint parent = neighbour(hunter, OJB_SIDE_WITHOUT);
    OjbGap gap;

    if (!ojb_gap_measure(hunter, ojb_other_causes_variant(hunter, &hunter->failing),
                         ojb_other_causes_variant(hunter, &parent), (OjbGapScale){0}, &gap,
                         &checker->error))
        return false;
    checker->stopped = gap.kind == OJB_GAP_UNFINISHED;
    if (gap.kind != OJB_GAP_LARGE)
        return false;
    ojb_judge_set_cut(ojb_runner_judge(hunter->runner),
                      (OjbCut){(gap.scores[0].median + gap.scores[1].median) / 2,
                               hunter->result->metric->high_is_bad});
    /* The earlier runs were judged by another cut. */
    checker->known.known_bad = (OjbTally){.failures = 1};
    checker->known.known_good = (OjbTally){0};
    checker->known.reproduced = true;
    return true;
}

/* The builds of the culprit's proof are at hand, and the failing one does not hide the fault. */
static OjbCandidate *make_reference(const OjbHunter *hunter, OjbSide side, GError **error)
{
    const OjbCulpritProof *proof = hunter->result->metric ? NULL : hunter->culprit->proof;
    const OjbPoint point = neighbour(hunter, side);

    if (proof && proof->failing->candidate && proof->passing->candidate)
        return ojb_candidate_parse(
            (side == OJB_SIDE_WITH ? proof->failing : proof->passing)->candidate, error);

    return ojb_other_causes_candidate(hunter, &point, error);
}

static void prepare(OjbChecker *checker)
{
    const OjbHunter *hunter = checker->hunter;

    checker->known = hunter->known;
    checker->findings = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(checker->findings, clear_entry);
    checker->variations = ojb_variations_new(hunter, &checker->error);
    if (!checker->variations)
        return;
    if (hunter->result->metric && !checker->asking && !cut_at_step(checker))
        return;
    for (OjbSide side = 0; side < 2 && !checker->error; side++) {
        checker->references[side] = make_reference(hunter, side, &checker->error);
        if (checker->references[side] && hunter->culprit->confirmed)
            keep(checker, checker->references[side],
                 side == OJB_SIDE_WITH ? OJB_FINDING_FAILS : OJB_FINDING_PASSES);
    }
}

bool ojb_checker_begin(OjbChecker *checker)
{
    if (!checker->findings && !ojb_checker_has_stopped(checker))
        prepare(checker);
    return checker->references[OJB_SIDE_WITH] && !ojb_checker_has_stopped(checker);
}

/* A person is not asked for the references again. */
static bool recall(OjbChecker *checker, const OjbRunSpec sides[2], const char *name,
                   OjbTrial *trial)
{
    OjbLabWork *work = checker->asking;

    for (OjbSide side = 0; side < 2; side++) {
        if (sides[side].candidate == checker->references[side])
            ojb_trial_add_verdict(trial, side, side == OJB_SIDE_WITH);
    }
    if (!ojb_pair_recall(checker->hunter, sides, trial, &checker->error))
        return false;
    if (ojb_trial_outcome(trial) != OJB_TRIAL_RUNNING)
        return true;

    const OjbSide side = ojb_trial_advise(trial, &work->runs);
    work->question = g_strdup(name);
    work->point = (OjbPoint){{side}};
    work->candidate = ojb_candidate_copy(sides[side].candidate);
    work->purpose = g_strdup("a build that confirms the exact commit");
    work->clean = true;
    return true;
}

static Trial hold(OjbChecker *checker, const OjbCandidate *with, const OjbCandidate *without,
                  unsigned patience)
{
    const OjbRunSpec sides[] = {{.candidate = (OjbCandidate *)without, .clean = true},
                                {.candidate = (OjbCandidate *)with, .clean = true}};
    g_autofree char *name = ojb_pair_question(sides);
    OjbTrialPlan plan = ojb_causes_plan(&checker->known, g_str_hash(name));
    Trial held = {OJB_TRIAL_RUNNING};

    plan.patience *= patience;
    g_autoptr(OjbTrial) trial = ojb_trial_new(&plan);
    if (ojb_checker_has_stopped(checker))
        return held;
    if (!(checker->asking ? recall(checker, sides, name, trial)
                          : ojb_pair_run(checker->hunter, sides, NULL, trial, &checker->error)))
        return held;
    held.outcome = ojb_trial_outcome(trial);
    checker->stopped = held.outcome == OJB_TRIAL_RUNNING;
    for (OjbSide side = 0; side < 2; side++)
        held.failed[side] =
            ojb_trial_tally(trial, side).failures > 0 || ojb_trial_verdict(trial, side) > 0;
    return held;
}

/* A build that only fails less often may still have the fault, unless good ones fail too. */
static bool shows_pass(const OjbChecker *checker, Trial trial)
{
    const bool noisy = checker->known.noisy || checker->known.known_good.failures > 0;

    return trial.outcome == OJB_TRIAL_DIFFER && (noisy || !trial.failed[OJB_SIDE_WITHOUT]);
}

static OjbFinding expect_pass(OjbChecker *checker, const OjbCandidate *build)
{
    const Trial first = hold(checker, checker->references[OJB_SIDE_WITH], build, MORE_PATIENCE);

    if (shows_pass(checker, first))
        return OJB_FINDING_PASSES;
    if (!first.failed[OJB_SIDE_WITHOUT])
        return OJB_FINDING_UNKNOWN;

    const Trial second = hold(checker, build, checker->references[OJB_SIDE_WITHOUT], MORE_PATIENCE);
    if (second.outcome == OJB_TRIAL_DIFFER)
        return OJB_FINDING_FAILS;
    /* Its failures are stray ones if the passing reference has them too. */
    return first.outcome == OJB_TRIAL_DIFFER && second.failed[OJB_SIDE_WITHOUT]
               ? OJB_FINDING_PASSES
               : OJB_FINDING_UNKNOWN;
}

static OjbFinding expect_failure(OjbChecker *checker, const OjbCandidate *build)
{
    const OjbCandidate *passing = checker->references[OJB_SIDE_WITHOUT];
    const Trial trial = hold(checker, build, passing, 1);

    if (trial.outcome == OJB_TRIAL_DIFFER)
        return OJB_FINDING_FAILS;
    if (trial.outcome == OJB_TRIAL_UNTESTABLE)
        return OJB_FINDING_UNKNOWN;
    if (trial.outcome == OJB_TRIAL_SILENT && !trial.failed[OJB_SIDE_WITH])
        return OJB_FINDING_PASSES;
    return expect_pass(checker, build);
}

OjbFinding ojb_checker_test(OjbChecker *checker, const OjbCandidate *build, OjbSide guess)
{
    if (!build || !ojb_checker_begin(checker))
        return OJB_FINDING_UNKNOWN;

    const Entry *entry = entry_of(checker, build);
    if (entry)
        return entry->finding;
    return keep(checker, build,
                (guess == OJB_SIDE_WITH ? expect_failure : expect_pass)(checker, build));
}

void ojb_checker_test_pair(OjbChecker *checker, OjbCandidate *const builds[2],
                           OjbFinding findings[2])
{
    bool both_new = ojb_checker_begin(checker);

    for (OjbSide side = 0; side < 2; side++)
        both_new = both_new && builds[side] && !entry_of(checker, builds[side]);
    if (both_new &&
        shows_pass(checker, hold(checker, builds[OJB_SIDE_WITH], builds[OJB_SIDE_WITHOUT], 1))) {
        keep(checker, builds[OJB_SIDE_WITH], OJB_FINDING_FAILS);
        keep(checker, builds[OJB_SIDE_WITHOUT], OJB_FINDING_PASSES);
    }
    for (OjbSide side = 0; side < 2; side++)
        findings[side] = ojb_checker_test(checker, builds[side], side);
}

static OjbCandidate *vary(OjbChecker *checker, unsigned index, const OjbCandidate *build)
{
    return ojb_checker_has_stopped(checker)
               ? NULL
               : ojb_variations_make(checker->variations, index, build, &checker->error);
}

static bool is_among(const OjbChecker *checker, const GPtrArray *builds, const OjbCandidate *build)
{
    for (unsigned i = 0; i < builds->len; i++) {
        if (ojb_variations_are_same(checker->variations, builds->pdata[i], build))
            return true;
    }
    return false;
}

/* Tests variations until one shows the fault, or *passed has reached `wanted`. */
static bool a_variation_fails(OjbChecker *checker, const OjbCandidate *build,
                              const OjbCandidate *control, unsigned wanted, unsigned *passed)
{
    g_autoptr(GPtrArray) tried = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_candidate_free);
    const unsigned count =
        ojb_checker_begin(checker) ? ojb_variations_count(checker->variations) : 0;

    g_ptr_array_add(tried, ojb_candidate_copy(build));
    for (unsigned i = 0; i < count && *passed < wanted && tried->len <= MOST_VARIATIONS; i++) {
        g_autoptr(OjbCandidate) varied = vary(checker, i, build);

        if (!varied || is_among(checker, tried, varied))
            continue;
        const OjbFinding finding = ojb_checker_test(checker, varied, OJB_SIDE_WITHOUT);
        g_ptr_array_add(tried, g_steal_pointer(&varied));
        *passed += finding == OJB_FINDING_PASSES;
        if (finding != OJB_FINDING_FAILS)
            continue;

        g_autoptr(OjbCandidate) varied_control = vary(checker, i, control);
        if (ojb_checker_test(checker, varied_control, OJB_SIDE_WITHOUT) != OJB_FINDING_FAILS) {
            checker->saw_hiding = true;
            keep(checker, build, OJB_FINDING_FAILS);
            return true;
        }
    }
    return false;
}

OjbFinding ojb_checker_clear_build(OjbChecker *checker, const OjbCandidate *build,
                                   const OjbCandidate *control)
{
    const OjbFinding own = ojb_checker_test(checker, build, OJB_SIDE_WITHOUT);
    unsigned passed = 1;

    if (own != OJB_FINDING_PASSES)
        return own;
    if (a_variation_fails(checker, build, control, PASSING_BUILDS, &passed))
        return OJB_FINDING_FAILS;
    if (ojb_checker_has_stopped(checker) || (passed < PASSING_BUILDS && checker->saw_hiding))
        return OJB_FINDING_UNKNOWN;
    checker->thin |= passed < PASSING_BUILDS;
    return OJB_FINDING_PASSES;
}

bool ojb_checker_sees_fault(OjbChecker *checker, const OjbCandidate *build,
                            const OjbCandidate *control)
{
    unsigned passed = 0;

    if (ojb_checker_test(checker, build, OJB_SIDE_WITH) == OJB_FINDING_FAILS)
        return true;
    return build && a_variation_fails(checker, build, control, PASSING_BUILDS, &passed);
}

static OjbBracket narrow_by_findings(const OjbChecker *checker, const GPtrArray *builds,
                                     OjbBracket bracket)
{
    for (unsigned i = bracket.passing + 1; i < bracket.failing; i++) {
        const Entry *entry = entry_of(checker, builds->pdata[i]);

        if (entry && entry->finding == OJB_FINDING_PASSES)
            bracket.passing = i;
        else if (entry && entry->finding == OJB_FINDING_FAILS)
            bracket.failing = i;
    }
    return bracket;
}

OjbBracket ojb_checker_bisect(OjbChecker *checker, const GPtrArray *builds, OjbBracket bracket)
{
    while (ojb_checker_begin(checker)) {
        g_autoptr(GPtrArray) untried = g_ptr_array_new();
        unsigned untestable = 0;

        bracket = narrow_by_findings(checker, builds, bracket);
        for (unsigned i = bracket.passing + 1; i < bracket.failing; i++) {
            if (entry_of(checker, builds->pdata[i]))
                untestable++;
            else if (builds->pdata[i])
                g_ptr_array_add(untried, builds->pdata[i]);
        }
        if (untried->len == 0 || untestable >= MOST_UNTESTABLE)
            break;
        /* Broken builds come in a row, so the next try lies away from the middle. */
        const unsigned quarters = untestable == 0 ? 2 : 1 + 2 * (untestable % 2);
        ojb_checker_test(checker, untried->pdata[untried->len * quarters / 4], OJB_SIDE_WITHOUT);
    }
    return bracket;
}
