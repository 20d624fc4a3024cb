/*
 * Two measures end a trial. That the sides differ is shown by a bet on where the failures land,
 * which is fair however the rate moves. The other outcomes blame nobody, and rest on the plain
 * likelihood of a steady rate, which needs fewer runs.
 */

#include "ojbisect/search/trial.h"

#include <math.h>

/* The coin's chance for the side WITH. Rare failures do best with 1/e, steady ones with 1/2. */
#define SHARE 0.4
/* Finer than the search's grid, since long trials measure the rates closely. */
#define RATES 56
#define SPACING 1.19
#define STEADY_PRIOR 0.25
/* The earlier runs may have been spoiled, so the plain prior keeps this share. */
#define DISTRUST 0.05
/* A lucky coin alone must not decide: the plain likelihood has to agree by these odds. */
#define PLAIN_ODDS 6.0
/* Nor is a side cleared by one run, whatever the coin did. */
#define LEAST_CONTROL_RUNS 2
/* With `tells_apart`, the odds by which REVERSED has to beat ALIKE. */
#define REVERSED_LEAD 5.0
/* Rates that so many failures have not told apart are alike. */
#define MOST_FAILURES 1500
/* The chance that a verdict is wrong. */
#define MISTAKE 0.001
#define LOG_IMPOSSIBLE (-60.0)

/* The rate without the fault, as a share of the rate with it. */
static const struct {
    double ratio;
    double prior;
} noises[] = {{0, 0.85}, {0.03, 0.02}, {0.1, 0.035}, {0.22, 0.03}, {0.38, 0.025}, {0.53, 0.04}};

#define MODELS (RATES * G_N_ELEMENTS(noises))

/* The logs of the chances of a run's two outcomes. */
typedef struct {
    double fail;
    double pass;
} Chances;

typedef struct {
    double log_prior;
    Chances good;
    Chances bad;
    Chances tossed; /* of a run whose side is not known */
} Model;

struct OjbTrial {
    OjbTrialPlan plan;
    Model models[MODELS];
    double rate; /* the mean of the prior */
    OjbTally tally[2];
    int verdict[2]; /* those for "bad" less those for "good" */
    int pending[2];
    bool skipped[2];
    unsigned tosses;
    unsigned due; /* how many of the tosses fell on the side WITH */
    OjbTrialOutcome outcome;
    bool fresh;
};

static Chances chances_at(double rate)
{
    return (Chances){rate > 0 ? log(rate) : LOG_IMPOSSIBLE,
                     rate < 1 ? log1p(-rate) : LOG_IMPOSSIBLE};
}

static double log_chance(Chances chances, OjbTally tally)
{
    return tally.failures * chances.fail + tally.passes * chances.pass;
}

static double log_sum(const double *logs)
{
    double top = logs[0];
    double sum = 0;

    for (size_t i = 1; i < MODELS; i++)
        top = MAX(top, logs[i]);
    for (size_t i = 0; i < MODELS; i++)
        sum += logs[i] > top - 12 ? exp(logs[i] - top) : 0;
    return top + log(sum);
}

static double prior_of_rate(unsigned index, double rate, double hint)
{
    const double prior = index == 0 ? STEADY_PRIOR : (1 - STEADY_PRIOR) / (RATES - 1);
    const double distance = hint > 0 ? log(rate / hint) : INFINITY;

    return prior * (1 + 8 * exp(-distance * distance / 2));
}

static void set_priors(OjbTrial *trial)
{
    double plain[MODELS];
    double informed[MODELS];

    for (size_t i = 0; i < MODELS; i++) {
        const Model *model = &trial->models[i];

        plain[i] = model->log_prior;
        informed[i] = plain[i] + log_chance(model->bad, trial->plan.known_bad) +
                      log_chance(model->good, trial->plan.known_good);
    }
    const double all_plain = log_sum(plain);
    const double all_informed = log_sum(informed);
    for (size_t i = 0; i < MODELS; i++) {
        const double trusting = exp(informed[i] - all_informed);

        trial->models[i].log_prior =
            log(DISTRUST * exp(plain[i] - all_plain) + (1 - DISTRUST) * trusting);
        trial->rate += trusting * exp(trial->models[i].bad.fail);
    }
}

OjbTrial *ojb_trial_new(const OjbTrialPlan *plan)
{
    OjbTrial *trial = g_new0(OjbTrial, 1);
    Model *model = trial->models;

    trial->plan = *plan;
    for (unsigned i = 0; i < RATES; i++) {
        const double rate = pow(SPACING, -(double)i);
        const double prior = prior_of_rate(i, rate, plan->rate_hint);

        for (size_t k = 0; k < G_N_ELEMENTS(noises); k++) {
            const double noise = rate * noises[k].ratio;

            *model++ = (Model){log(prior * noises[k].prior), chances_at(noise), chances_at(rate),
                               chances_at(SHARE * rate + (1 - SHARE) * noise)};
        }
    }
    set_priors(trial);
    return trial;
}

void ojb_trial_free(OjbTrial *trial)
{
    g_free(trial);
}

void ojb_trial_add(OjbTrial *trial, OjbSide side, OjbTally tally)
{
    ojb_tally_add(&trial->tally[side], tally);
    trial->fresh = false;
}

void ojb_trial_add_verdict(OjbTrial *trial, OjbSide side, bool bad)
{
    trial->verdict[side] += bad ? 1 : -1;
    trial->fresh = false;
}

void ojb_trial_add_pending(OjbTrial *trial, OjbSide side, int runs)
{
    trial->pending[side] = MAX(trial->pending[side] + runs, 0);
}

void ojb_trial_skip(OjbTrial *trial, OjbSide side)
{
    trial->skipped[side] = true;
    trial->fresh = false;
}

OjbTally ojb_trial_tally(const OjbTrial *trial, OjbSide side)
{
    return trial->tally[side];
}

int ojb_trial_verdict(const OjbTrial *trial, OjbSide side)
{
    return trial->verdict[side];
}

bool ojb_trial_is_skipped(const OjbTrial *trial, OjbSide side)
{
    return trial->skipped[side];
}

double ojb_trial_log_likelihood(const OjbTrial *trial, bool without_is_bad, bool with_is_bad)
{
    double logs[MODELS];

    for (size_t i = 0; i < MODELS; i++) {
        const Model *model = &trial->models[i];

        logs[i] =
            model->log_prior +
            log_chance(without_is_bad ? model->bad : model->good, trial->tally[OJB_SIDE_WITHOUT]) +
            log_chance(with_is_bad ? model->bad : model->good, trial->tally[OJB_SIDE_WITH]);
    }
    const int denied = (trial->verdict[OJB_SIDE_WITHOUT] * (without_is_bad ? 1 : -1) < 0) +
                       (trial->verdict[OJB_SIDE_WITH] * (with_is_bad ? 1 : -1) < 0);
    return log_sum(logs) + denied * log(MISTAKE);
}

static OjbTally both_sides(const OjbTrial *trial)
{
    OjbTally all = trial->tally[OJB_SIDE_WITHOUT];

    ojb_tally_add(&all, trial->tally[OJB_SIDE_WITH]);
    return all;
}

double ojb_trial_winnings(const OjbTrial *trial)
{
    const OjbTally all = both_sides(trial);
    double logs[MODELS];

    for (size_t i = 0; i < MODELS; i++) {
        const Model *model = &trial->models[i];

        logs[i] = model->log_prior + log_chance(model->good, trial->tally[OJB_SIDE_WITHOUT]) +
                  log_chance(model->bad, trial->tally[OJB_SIDE_WITH]) -
                  log_chance(model->tossed, all);
    }
    return exp(MIN(log_sum(logs), 100));
}

static unsigned sitting_of(const OjbTrial *trial)
{
    return (unsigned)ceil(4 / trial->rate);
}

/* Above 0 for bad, below 0 for good, and 0 while a side without a verdict lacks runs. */
static int word_on(const OjbTrial *trial, OjbSide side)
{
    const OjbTally tally = trial->tally[side];

    if (trial->verdict[side] != 0)
        return trial->verdict[side];
    return tally.failures > 0 ? 1 : -(tally.passes >= sitting_of(trial));
}

static OjbTrialOutcome decide_by_word(const OjbTrial *trial)
{
    static const OjbTrialOutcome outcomes[2][2] = {{OJB_TRIAL_SILENT, OJB_TRIAL_DIFFER},
                                                   {OJB_TRIAL_REVERSED, OJB_TRIAL_ALIKE}};
    const int without = word_on(trial, OJB_SIDE_WITHOUT);
    const int with = word_on(trial, OJB_SIDE_WITH);

    return without && with ? outcomes[without > 0][with > 0] : OJB_TRIAL_RUNNING;
}

static OjbTrialOutcome decide_probe(const OjbTrial *trial)
{
    const OjbTally all = both_sides(trial);
    const int verdict = trial->verdict[OJB_SIDE_WITHOUT] + trial->verdict[OJB_SIDE_WITH];

    if (all.failures > 0 || verdict > 0)
        return OJB_TRIAL_ALIKE;
    if (verdict < 0 || all.passes >= trial->plan.patience)
        return OJB_TRIAL_SILENT;
    return trial->skipped[OJB_SIDE_WITHOUT] || trial->skipped[OJB_SIDE_WITH] ? OJB_TRIAL_UNTESTABLE
                                                                             : OJB_TRIAL_RUNNING;
}

static OjbTrialOutcome decide(const OjbTrial *trial)
{
    const OjbTrialPlan *plan = &trial->plan;
    const unsigned failures = both_sides(trial).failures;

    if ((trial->verdict[0] || trial->verdict[1]) && decide_by_word(trial) != OJB_TRIAL_RUNNING)
        return decide_by_word(trial);
    if (failures > 0) {
        const double differ = ojb_trial_log_likelihood(trial, false, true);
        const double alike = ojb_trial_log_likelihood(trial, true, true);

        if (differ - alike >= log(PLAIN_ODDS) && ojb_trial_winnings(trial) >= plan->stake &&
            ojb_tally_runs(trial->tally[OJB_SIDE_WITHOUT]) >= LEAST_CONTROL_RUNS)
            return OJB_TRIAL_DIFFER;
        if (trial->tally[OJB_SIDE_WITHOUT].failures > 0) {
            const double reversed = ojb_trial_log_likelihood(trial, true, false);
            /* Where good builds fail at times, two of them are alike as well. */
            const double same = MAX(alike, ojb_trial_log_likelihood(trial, false, false));

            if (reversed - differ >= log(plan->reversed_odds) &&
                reversed - alike >= (plan->tells_apart ? log(REVERSED_LEAD) : 0))
                return OJB_TRIAL_REVERSED;
            if (same - (plan->tells_apart ? MAX(differ, reversed) : differ) >=
                    log(plan->alike_odds) ||
                failures >= MOST_FAILURES)
                return OJB_TRIAL_ALIKE;
        }
    }
    if (trial->skipped[OJB_SIDE_WITHOUT] || trial->skipped[OJB_SIDE_WITH])
        return OJB_TRIAL_UNTESTABLE;
    return trial->tally[OJB_SIDE_WITH].passes / (failures + 1) >= plan->patience
               ? OJB_TRIAL_SILENT
               : OJB_TRIAL_RUNNING;
}

OjbTrialOutcome ojb_trial_outcome(OjbTrial *trial)
{
    if (!trial->fresh)
        trial->outcome = trial->plan.probes ? decide_probe(trial) : decide(trial);
    trial->fresh = true;
    return trial->outcome;
}

/* SplitMix64, which gives any toss without the ones before it. */
static bool falls_on_with(guint32 seed, unsigned toss)
{
    guint64 state = (((guint64)seed << 32) + toss + 1) * 0x9e3779b97f4a7c15U;

    state = (state ^ state >> 30) * 0xbf58476d1ce4e5b9U;
    state = (state ^ state >> 27) * 0x94d049bb133111ebU;
    return (double)((state ^ state >> 31) >> 11) * 0x1p-53 < SHARE;
}

/* A side that is behind the coin catches up, so a run that was lost is made again on its side. */
OjbSide ojb_trial_toss(OjbTrial *trial)
{
    unsigned made[2];

    for (unsigned side = 0; side < 2; side++)
        made[side] = ojb_tally_runs(trial->tally[side]) + (unsigned)trial->pending[side];
    while (trial->tosses > made[0] + made[1] + 1)
        trial->due -= falls_on_with(trial->plan.seed, --trial->tosses);
    while (trial->tosses < made[0] + made[1] + 1)
        trial->due += falls_on_with(trial->plan.seed, trial->tosses++);
    return made[OJB_SIDE_WITH] < trial->due ? OJB_SIDE_WITH : OJB_SIDE_WITHOUT;
}

unsigned ojb_trial_stride(const OjbTrial *trial)
{
    return (unsigned)MAX(0.15 / trial->rate, 1);
}

OjbSide ojb_trial_advise(const OjbTrial *trial, unsigned *runs)
{
    const unsigned with = ojb_tally_runs(trial->tally[OJB_SIDE_WITH]);
    const unsigned without = ojb_tally_runs(trial->tally[OJB_SIDE_WITHOUT]);

    *runs = sitting_of(trial);
    if (trial->verdict[OJB_SIDE_WITH] || trial->verdict[OJB_SIDE_WITHOUT])
        return trial->verdict[OJB_SIDE_WITH] ? OJB_SIDE_WITHOUT : OJB_SIDE_WITH;
    return with <= without ? OJB_SIDE_WITH : OJB_SIDE_WITHOUT;
}

double ojb_trial_remaining(OjbTrial *trial)
{
    if (ojb_trial_outcome(trial) != OJB_TRIAL_RUNNING)
        return 0;
    const double nats = MAX(log(trial->plan.stake / ojb_trial_winnings(trial)), 0.5);

    return nats * G_E * (1 / trial->rate - 0.45);
}
