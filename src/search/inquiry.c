/* The two kinds of step that an inquiry takes, and how each learns from the other. */

#include "inquiry.h"

#include "internal.h"

#include "ojbisect/search/stats.h"

/*
 * What came before a trial moves its stake, so that all the trials of a hunt share one allowance
 * of error. The search's runs were not drawn by a coin, which is why their credit is bounded.
 */
#define MOST_CREDIT 9.0
#define LEAST_CREDIT 0.1
/*
 * The last failure usually lifts the winnings well past the stake, so a trial errs less often than
 * it may. This factor lowers the stake, as far as the benchmark's worlds without a culprit allow.
 */
#define OVERSHOOT 1.25
/* The same for failures of this rate or more, where passes often end a bet just at its stake. */
#define COMMON_OVERSHOOT 1.03
#define COMMON_RATE 0.1
/* Once the ends differ, some commit is to blame, and most rivals would reverse a trial. */
#define CREDIT_IF_ENDS_DIFFER 3.0
/* Every innocent commit is like the good end, so each trial against it is a new chance to err. */
#define CREDIT_BESIDE_GOOD_END 0.4
#define LEAST_STAKE 10.0
/*
 * Below this rate, the good end is run after the trial. Its passes are worth more than the runs
 * that they replace, because they are those of another build, so they lower the stake by this
 * factor.
 */
#define RARE_RATE 0.06
#define CREDIT_FOR_CONTROL 4.0
/* A veto is there to catch a build that fails far less often than the other, which takes runs. */
#define VETO_STAKE 3000.0
/* Each nominee whose two builds fail alike casts doubt on the ends, whose stake grows this much. */
#define ENDS_RAISE 4.0
#define LEAST_WEIGHT 1e-9

static const struct {
    double reversed_odds;
    double alike_odds;
    double certainty; /* that a bad build would have failed, when a trial ends as SILENT */
} rigours[] = {
    [OJB_RIGOUR_CONTROL] = {.certainty = 0.93}, [OJB_RIGOUR_PROBE] = {.certainty = 0.98},
    [OJB_RIGOUR_SAMPLE] = {100, 100, 0.99},     [OJB_RIGOUR_GLANCE] = {6, 10, 0.998},
    [OJB_RIGOUR_VETO] = {6, 10, 0.99},          [OJB_RIGOUR_USUAL] = {300, 100, 0.998},
    [OJB_RIGOUR_THOROUGH] = {700, 700, 0.9999},
};

/* A trial waits for so many mean gaps between failures at most, and for so many runs at least. */
#define MOST_GAPS 14.0
#define THOROUGH_GAPS 40.0
#define LEAST_RUNS 8
#define THOROUGH_RUNS 60
/* These raise the odds at which a trial gives up: for a steady failure, and if it is held again. */
#define COMMON_CARE 60.0
#define SECOND_GLANCE 6.0

static void clear_held(void *held)
{
    ojb_trial_free(((OjbHeld *)held)->trial);
}

void ojb_inquiry_init(OjbInquiry *inquiry, const OjbProblem *problem, const OjbLab *lab)
{
    *inquiry = (OjbInquiry){.problem = problem,
                            .lab = lab,
                            .ledger = ojb_ledger_new(),
                            .held = g_array_new(FALSE, FALSE, sizeof(OjbHeld)),
                            .dead = g_array_new(FALSE, FALSE, sizeof(OjbVariant)),
                            .faulty = g_array_new(FALSE, FALSE, sizeof(OjbVariant)),
                            .carried_bad = problem->known_bad,
                            .carried_good = problem->known_good};
    g_array_set_clear_func(inquiry->held, clear_held);
    for (unsigned c = 0; c < problem->n_chains; c++)
        inquiry->end.at[c] = problem->chains[c].length;
}

void ojb_inquiry_clear(OjbInquiry *inquiry)
{
    ojb_search_free(inquiry->search);
    ojb_search_free(inquiry->first);
    ojb_ledger_free(inquiry->ledger);
    g_array_unref(inquiry->held);
    g_array_unref(inquiry->dead);
    g_array_unref(inquiry->faulty);
}

void ojb_inquiry_start_line(OjbInquiry *inquiry, const OjbCause *last)
{
    /* The next cause has a rate of its own, so one failure's worth of runs is carried over. */
    const unsigned failures = MAX(last->bad.failures, 1);

    inquiry->carried_bad = (OjbTally){last->bad.passes / failures, 1};
    inquiry->carried_good = (OjbTally){0};
    g_clear_pointer(&inquiry->search, ojb_search_free);
    g_clear_pointer(&inquiry->first, ojb_search_free);
    g_array_set_size(inquiry->held, 0);
    g_array_set_size(inquiry->faulty, 0);
    inquiry->ends_differ = inquiry->seemed_alike = false;
    inquiry->doubts = inquiry->alikes = inquiry->silences = inquiry->refutations = 0;
}

OjbVariant ojb_inquiry_variant(const OjbInquiry *inquiry, const OjbPoint *point)
{
    return ojb_line_take_off(&inquiry->line, (OjbVariant){*point});
}

static bool is_line_end(const OjbInquiry *inquiry, const OjbVariant *variant, const OjbPoint *end)
{
    const OjbVariant there = ojb_inquiry_variant(inquiry, end);

    return ojb_variant_equal(variant, &there);
}

unsigned ojb_inquiry_next_chain(const OjbInquiry *inquiry, const OjbPoint *point, unsigned step)
{
    unsigned chain = 0;

    if (inquiry->problem->timeline)
        return inquiry->problem->timeline[step];
    while (point->at[chain] == inquiry->end.at[chain])
        chain++;
    return chain;
}

OjbPoint ojb_inquiry_point_of(const OjbInquiry *inquiry, OjbSuspect suspect)
{
    OjbPoint point = {0};

    for (unsigned step = 0; point.at[suspect.chain] < suspect.position; step++)
        point.at[ojb_inquiry_next_chain(inquiry, &point, step)]++;
    return point;
}

void ojb_inquiry_tell(const OjbInquiry *inquiry, const OjbInquiryEvent *event)
{
    if (inquiry->lab->tell && !inquiry->stopped)
        inquiry->lab->tell(inquiry->lab->data, event);
}

bool ojb_inquiry_has_failed(const OjbInquiry *inquiry, const OjbVariant *variant)
{
    for (unsigned i = 0; i < inquiry->held->len; i++) {
        const OjbHeld *held = &g_array_index(inquiry->held, OjbHeld, i);

        for (OjbSide side = 0; side < 2; side++) {
            if (ojb_trial_tally(held->trial, side).failures > 0 && !held->pair.as_searched[side] &&
                (!variant || ojb_variant_equal(&held->pair.sides[side], variant)))
                return true;
        }
    }
    return false;
}

static void learn_from_trials(const OjbInquiry *inquiry, OjbSearch *search)
{
    for (unsigned i = 0; i < inquiry->held->len; i++) {
        const OjbHeld *held = &g_array_index(inquiry->held, OjbHeld, i);

        for (OjbSide side = 0; side < 2; side++) {
            if (!held->pair.as_searched[side])
                ojb_tried_add(search, &held->pair.sides[side], &inquiry->line.origin,
                              ojb_trial_tally(held->trial, side),
                              ojb_trial_verdict(held->trial, side));
        }
    }
}

static bool is_suspect(const OjbInquiry *inquiry, OjbSuspect suspect)
{
    const OjbVariant good_end = ojb_inquiry_variant(inquiry, &inquiry->line.origin);

    if (ojb_line_takes_off(&inquiry->line, suspect))
        return false;
    for (unsigned i = 0; i < inquiry->faulty->len; i++) {
        if (!ojb_variant_holds(&g_array_index(inquiry->faulty, OjbVariant, i), suspect))
            /* A rare failure rules nobody out once the good end has had one too. */
            return ojb_inquiry_has_failed(inquiry, &good_end);
    }
    return true;
}

static OjbSearch *search_of_line(const OjbInquiry *inquiry)
{
    const OjbLine *line = &inquiry->line;
    const unsigned length = ojb_point_depth(&inquiry->end);
    g_autofree double *all = g_new(double, length + 1);
    g_autofree unsigned *order = g_new(unsigned, length + 1);
    double *weights[OJB_MAX_CHAINS];
    OjbChain chains[OJB_MAX_CHAINS];
    OjbProblem problem = *inquiry->problem;
    OjbPoint point = {0};

    for (unsigned c = 0, used = 0; c < problem.n_chains; used += chains[c++].length) {
        weights[c] = all + used;
        chains[c] = (OjbChain){weights[c], inquiry->end.at[c] - line->origin.at[c],
                               problem.chains[c].needs_build};
    }
    for (unsigned step = 0, kept = 0; step < length; step++) {
        const unsigned c = ojb_inquiry_next_chain(inquiry, &point, step);
        const unsigned at = point.at[c]++;
        const double weight = problem.chains[c].weights ? problem.chains[c].weights[at] : 1;

        if (at < line->origin.at[c])
            continue;
        g_assert(c < problem.n_chains);
        order[kept++] = c;
        weights[c][at - line->origin.at[c]] =
            is_suspect(inquiry, (OjbSuspect){c, at + 1}) ? weight : LEAST_WEIGHT;
    }
    problem.chains = chains;
    problem.timeline = order;
    problem.nominates = inquiry->nominates;
    problem.known_bad = inquiry->carried_bad;
    problem.known_good = inquiry->carried_good;
    if (inquiry->ends_differ)
        problem.base_prior = LEAST_WEIGHT;
    if (!ojb_line_is_first(line)) {
        problem.reproduced =
            problem.known_bad.failures > 0 || ojb_inquiry_has_failed(inquiry, NULL);
        problem.ladder = false;
        problem.fixed_runs = 0;
    }
    OjbSearch *search = ojb_search_new(&problem);
    learn_from_trials(inquiry, search);
    return search;
}

OjbStatus ojb_inquiry_search(OjbInquiry *inquiry)
{
    if (inquiry->stopped)
        return OJB_STATUS_RUNNING;
    ojb_search_free(inquiry->search);
    inquiry->search = search_of_line(inquiry);
    inquiry->stopped = !inquiry->lab->search(inquiry->lab->data, &inquiry->line, inquiry->search);
    ojb_ledger_note_search(inquiry->ledger, &inquiry->line, inquiry->search);
    if (ojb_line_is_first(&inquiry->line)) {
        ojb_search_free(inquiry->first);
        inquiry->first = ojb_search_copy(inquiry->search);
    }
    inquiry->owes_control |= inquiry->nominates && !inquiry->lab->published_only &&
                             ojb_belief(inquiry->search)->rate < RARE_RATE;
    return inquiry->stopped ? OJB_STATUS_RUNNING : ojb_search_status(inquiry->search);
}

OjbCause ojb_inquiry_leader(const OjbInquiry *inquiry)
{
    OjbCause cause = {ojb_belief(inquiry->search)->leader};

    ojb_search_bracket(inquiry->search, cause.suspect, &cause.failing, &cause.passing);
    ojb_search_sides(inquiry->search, &cause.bad, &cause.good);
    cause.suspect.position += inquiry->line.origin.at[cause.suspect.chain];
    cause.failing = ojb_line_whole_point(&inquiry->line, cause.failing);
    cause.passing = ojb_line_whole_point(&inquiry->line, cause.passing);
    return cause;
}

/* How far the evidence has moved the odds of the leader against all builds being alike. */
static double credit_of(const OjbInquiry *inquiry, const OjbTrialPair *pair)
{
    const bool beside_good_end =
        is_line_end(inquiry, &pair->sides[OJB_SIDE_WITHOUT], &inquiry->line.origin);

    if (inquiry->ends_differ)
        return (beside_good_end ? CREDIT_BESIDE_GOOD_END : CREDIT_IF_ENDS_DIFFER) /
               (1 + inquiry->refutations);
    if (!inquiry->search)
        return beside_good_end ? CREDIT_BESIDE_GOOD_END : CREDIT_IF_ENDS_DIFFER;
    if (beside_good_end && is_line_end(inquiry, &pair->sides[OJB_SIDE_WITH], &inquiry->end))
        return CREDIT_BESIDE_GOOD_END;
    const double base = MAX(ojb_search_base_probability(inquiry->search), 1e-12);
    const double odds = ojb_belief(inquiry->search)->leader.probability / base;
    const double common = MIN(ojb_belief(inquiry->search)->rate / COMMON_RATE, 1);
    const double overshoot = OVERSHOOT + common * (COMMON_OVERSHOOT - OVERSHOOT);

    return CLAMP(overshoot * odds * ojb_belief_base_odds(inquiry->search), LEAST_CREDIT,
                 MOST_CREDIT);
}

static OjbTrialPlan first_plan(const OjbInquiry *inquiry, const OjbTrialPair *pair)
{
    g_autofree char *with = ojb_variant_text(&pair->sides[OJB_SIDE_WITH]);
    g_autofree char *without = ojb_variant_text(&pair->sides[OJB_SIDE_WITHOUT]);
    const double stake = 1 / ((1 - inquiry->problem->confidence) * credit_of(inquiry, pair));
    /* The control rules out an older fault, which is all that is in doubt until the ends differ. */
    const bool controlled =
        inquiry->owes_control && inquiry->search && !inquiry->ends_differ &&
        !is_line_end(inquiry, &pair->sides[OJB_SIDE_WITHOUT], &inquiry->line.origin);
    OjbTrialPlan plan = {inquiry->carried_bad, inquiry->carried_good, inquiry->problem->rate_hint,
                         MAX(stake, LEAST_STAKE) / (controlled ? CREDIT_FOR_CONTROL : 1),
                         .seed =
                             inquiry->lab->seed + g_str_hash(with) * 8191 + g_str_hash(without)};

    if (inquiry->search) {
        ojb_search_sides(inquiry->search, &plan.known_bad, &plan.known_good);
        ojb_tried_sides(inquiry->search, ojb_belief(inquiry->search)->leader, &plan.known_bad,
                        &plan.known_good);
    }
    return plan;
}

static OjbHeld *held_for(OjbInquiry *inquiry, const OjbTrialPair *pair)
{
    for (unsigned i = 0; i < inquiry->held->len; i++) {
        OjbHeld *held = &g_array_index(inquiry->held, OjbHeld, i);

        if (memcmp(held->pair.as_searched, pair->as_searched, sizeof pair->as_searched) == 0 &&
            ojb_variant_equal(&held->pair.sides[0], &pair->sides[0]) &&
            ojb_variant_equal(&held->pair.sides[1], &pair->sides[1]))
            return held;
    }
    OjbHeld held = {*pair, first_plan(inquiry, pair)};
    held.heard = held.plan.known_bad;
    held.heard.passes -= MIN(inquiry->search ? inquiry->search->silence : 0, held.heard.passes);
    g_array_append_val(inquiry->held, held);
    return &g_array_index(inquiry->held, OjbHeld, inquiry->held->len - 1);
}

static unsigned patience_of(OjbTally bad, OjbRigour rigour)
{
    const bool thorough = rigour == OJB_RIGOUR_THOROUGH;

    /* A person's verdicts leave no runs. */
    bad.failures = MAX(bad.failures, 1);
    const double gap = (ojb_tally_runs(bad) + 1.0) / bad.failures;
    const double runs =
        MIN(ojb_stats_runs_to_clear(bad, rigours[rigour].certainty),
            thorough ? MAX(gap * THOROUGH_GAPS, 4 * THOROUGH_RUNS) : gap * MOST_GAPS);

    return (unsigned)MAX(runs, thorough ? THOROUGH_RUNS : LEAST_RUNS);
}

OjbTrialPlan ojb_causes_plan(const OjbProblem *problem, guint32 seed)
{
    return (OjbTrialPlan){problem->known_bad,
                          problem->known_good,
                          problem->rate_hint,
                          MAX(1 / ((1 - problem->confidence) * CREDIT_IF_ENDS_DIFFER), LEAST_STAKE),
                          rigours[OJB_RIGOUR_USUAL].reversed_odds,
                          rigours[OJB_RIGOUR_USUAL].alike_odds,
                          patience_of(problem->known_bad, OJB_RIGOUR_USUAL),
                          seed};
}

/* The factor on the odds at which a trial gives its side WITH up. */
static double care_for(const OjbInquiry *inquiry, const OjbHeld *held, OjbRigour rigour)
{
    const OjbTally bad = held->plan.known_bad;
    const double rate = bad.failures / (ojb_tally_runs(bad) + 1.0);
    /* Where failures are common, more certainty costs little. */
    const double affordable = MAX(COMMON_CARE * rate * rate, 1);

    /* Where nominees keep being refuted, the rates lie close and the true one may be among them. */
    if (rigour == OJB_RIGOUR_USUAL)
        return affordable * pow(5, MIN(inquiry->refutations, 6));
    if (rigour == OJB_RIGOUR_THOROUGH)
        return inquiry->seemed_alike ? affordable / 7 : affordable;
    return held->sittings > 0 ? SECOND_GLANCE : 1;
}

bool ojb_inquiry_is_dead(const OjbInquiry *inquiry, const OjbVariant *variant)
{
    for (unsigned i = 0; i < inquiry->dead->len; i++) {
        if (ojb_variant_equal(&g_array_index(inquiry->dead, OjbVariant, i), variant))
            return true;
    }
    return false;
}

OjbTrialOutcome ojb_inquiry_try(OjbInquiry *inquiry, const OjbTrialPair *pair, OjbRigour rigour)
{
    if (inquiry->stopped)
        return OJB_TRIAL_RUNNING;
    if (ojb_inquiry_is_dead(inquiry, &pair->sides[0]) ||
        ojb_inquiry_is_dead(inquiry, &pair->sides[1]))
        return OJB_TRIAL_UNTESTABLE;
    OjbHeld *held = held_for(inquiry, pair);
    OjbTrialPlan plan = held->plan;
    const double care = care_for(inquiry, held, rigour);

    if (rigour == OJB_RIGOUR_SAMPLE)
        plan.stake = LEAST_STAKE;
    if (rigour == OJB_RIGOUR_VETO)
        plan.stake = VETO_STAKE;
    if (rigour == OJB_RIGOUR_THOROUGH && inquiry->alikes > 2)
        plan.stake *= pow(ENDS_RAISE, MIN(inquiry->alikes - 2, 8));
    plan.probes = rigour <= OJB_RIGOUR_PROBE;
    plan.tells_apart = rigour >= OJB_RIGOUR_USUAL;
    held->sittings++;
    plan.reversed_odds = rigours[rigour].reversed_odds * care;
    plan.alike_odds = rigours[rigour].alike_odds * care;
    /* A failure that came back after a silence comes in bursts. */
    plan.patience = patience_of(held->heard, rigour) << MIN(inquiry->silences, 4);
    ojb_trial_free(held->trial);
    held->trial = ojb_trial_new(&plan);
    inquiry->stopped = !inquiry->lab->trial(inquiry->lab->data, pair, held->trial);
    ojb_ledger_note_trial(inquiry->ledger, pair, held->trial);
    if (inquiry->stopped)
        return OJB_TRIAL_RUNNING;

    const OjbTrialOutcome outcome = ojb_trial_outcome(held->trial);
    for (OjbSide side = 0; side < 2; side++) {
        if (ojb_trial_is_skipped(held->trial, side) && !pair->as_searched[side])
            g_array_append_val(inquiry->dead, pair->sides[side]);
    }
    if (outcome != OJB_TRIAL_UNTESTABLE) {
        const double doubt =
            (1 - inquiry->problem->confidence) * held->plan.stake / ojb_trial_winnings(held->trial);

        inquiry->last = (OjbProof){
            *pair,
            {ojb_trial_tally(held->trial, 0), ojb_trial_tally(held->trial, 1)},
            {ojb_trial_verdict(held->trial, 0), ojb_trial_verdict(held->trial, 1)},
            /* A person's verdicts add no winnings, since they are not random runs. */
            MAX(1 - doubt, outcome == OJB_TRIAL_DIFFER ? inquiry->problem->confidence : 0),
        };
    }
    return outcome;
}

OjbTrialOutcome ojb_inquiry_try_ends(OjbInquiry *inquiry, OjbRigour rigour)
{
    const OjbTrialPair ends = ojb_trial_pair(ojb_inquiry_variant(inquiry, &inquiry->end),
                                             ojb_inquiry_variant(inquiry, &inquiry->line.origin));
    const OjbTrialOutcome outcome = ojb_inquiry_try(inquiry, &ends, rigour);

    if (outcome == OJB_TRIAL_DIFFER || outcome == OJB_TRIAL_ALIKE || outcome == OJB_TRIAL_REVERSED)
        inquiry->ends_differ = outcome == OJB_TRIAL_DIFFER;
    if (outcome != OJB_TRIAL_RUNNING && outcome != OJB_TRIAL_UNTESTABLE)
        inquiry->ends = inquiry->last;
    return outcome;
}

bool ojb_inquiry_saw_fail(const OjbInquiry *inquiry, OjbSuspect suspect)
{
    const unsigned position = suspect.position - inquiry->line.origin.at[suspect.chain];

    for (unsigned i = 0; inquiry->search && i < inquiry->search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(inquiry->search, i);

        if (mark->point.at[suspect.chain] == position && mark->tally.failures > 0)
            return true;
    }
    return false;
}
