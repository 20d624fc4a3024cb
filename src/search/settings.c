/*
 * The belief is a grid over arm 0's failure rate, and over each other arm's factor. Given that
 * rate, the arms are independent, so all sums are short.
 */

#include "ojbisect/search/settings.h"

#include <math.h>

enum {
    RATES = 26,
    FACTORS = 8,
    SAME = 2, /* the index of the factor 1 */
};

static const double factors[FACTORS] = {0.001, 0.2, 1, 3, 10, 30, 100, 1000};
/* The chances for each of a few arms. Among many, the good ones are not many more. */
static const double chances[FACTORS] = {0.05, 0.05, 0, 0.02, 0.05, 0.03, 0.01, 0.005};
#define FEW_ARMS 5
/* Among many arms, the one that failed is seldom better, and taking it costs a check. */
#define ENOUGH_AMONG_MANY 0.1

/* Starting a run takes time too, which keeps the noise in very short runs from deciding. */
#define OVERHEAD_SECONDS 0.1
/* An arm that is not this many times better does not count as better. */
#define BETTER 1.5
#define MOST_SHARE 0.3
#define STAND_INS 2
#define HOPELESS 0.01
/* A table for a person needs a few runs in each row, and more in those that compete. */
#define LEAST_RUNS 3
#define LEAST_FAILURES 5

/*
 * The trying ends once an arm is expected to save the share `sure` of the time, or after so many
 * failures. The leader is then taken if it saves `enough`. For a hunt that is little: a useless
 * setting costs it the wait for one more failure, and a missed one costs it twenty.
 */
static const struct {
    double sure;
    unsigned failures;
    double enough;
} goals[] = {
    [OJB_ARMS_LIKELY] = {0.6, 4, 0.02},
    [OJB_ARMS_FURTHER] = {0.6, 4, 0.4},
    [OJB_ARMS_DEAR] = {0.75, 3, 0.75},
    [OJB_ARMS_PROVEN] = {0.75, 10, 0.4},
};

#define STEADY_FAILURES 2
#define UNSTEADY_PASSES 3
#define RARE_PASSES 4

typedef struct {
    double seconds;                /* of a run */
    double factor[RATES][FACTORS]; /* the belief about its factor, at each rate of arm 0 */
} ArmBelief;

typedef struct {
    double rate[RATES];
    double chance[RATES][FACTORS]; /* that a run fails */
    ArmBelief *arms;
} Belief;

static double seconds_of(const OjbArm *arms, unsigned index)
{
    const OjbArm *arm = &arms[index];
    const unsigned runs = ojb_tally_runs(arm->tally);

    if (runs > 0)
        return OVERHEAD_SECONDS + arm->seconds / runs;
    return index == 0 ? 1 : seconds_of(arms, 0) * (arm->share > 0 ? arm->share : 1);
}

static void fill_prior(double *prior, unsigned index, unsigned count)
{
    const double thinning = MIN(1, FEW_ARMS / (count - 1.0));

    prior[SAME] = 1;
    for (unsigned f = 0; f < FACTORS; f++) {
        if (f == SAME)
            continue;
        prior[f] = index == 0 ? 0 : chances[f] * (f > SAME ? thinning : 1);
        prior[SAME] -= prior[f];
    }
}

/* Turns logarithms into probabilities, and returns the logarithm of their sum. */
static double normalize(double *values, unsigned count)
{
    double top = -INFINITY;
    double sum = 0;

    for (unsigned i = 0; i < count; i++)
        top = MAX(top, values[i]);
    for (unsigned i = 0; i < count; i++) {
        values[i] = exp(values[i] - top);
        sum += values[i];
    }
    for (unsigned i = 0; i < count; i++)
        values[i] /= sum;
    return top + log(sum);
}

static void believe(Belief *belief, const OjbArm *arms, unsigned count)
{
    double hazard[RATES][FACTORS];
    double log_chance[RATES][FACTORS];

    for (unsigned r = 0; r < RATES; r++) {
        belief->rate[r] = 0;
        for (unsigned f = 0; f < FACTORS; f++) {
            hazard[r][f] = 3 * exp(-0.5 * r) * factors[f];
            belief->chance[r][f] = -expm1(-hazard[r][f]);
            log_chance[r][f] = log(belief->chance[r][f]);
        }
    }
    for (unsigned i = 0; i < count; i++) {
        ArmBelief *arm = &belief->arms[i];
        const double passes = arms[i].tally.passes + arms[i].pending;
        double prior[FACTORS];

        fill_prior(prior, i, count);
        for (unsigned f = 0; f < FACTORS; f++)
            prior[f] = log(prior[f]);
        arm->seconds = seconds_of(arms, i);
        for (unsigned r = 0; r < RATES; r++) {
            for (unsigned f = 0; f < FACTORS; f++)
                arm->factor[r][f] =
                    prior[f] + arms[i].tally.failures * log_chance[r][f] - passes * hazard[r][f];
            belief->rate[r] += normalize(arm->factor[r], FACTORS);
        }
    }
    normalize(belief->rate, RATES);
}

/* The mean of a function of how many times faster one arm brings failures than another. */
static double expect(const Belief *belief, unsigned one, unsigned other, double (*of)(double ratio))
{
    const ArmBelief *a = &belief->arms[one];
    const ArmBelief *b = &belief->arms[other];
    double mean = 0;

    for (unsigned r = 0; r < RATES; r++) {
        for (unsigned f = 0; belief->rate[r] > 1e-4 && f < FACTORS; f++) {
            for (unsigned g = 0; g < FACTORS; g++) {
                const double weight = belief->rate[r] * a->factor[r][f] * b->factor[r][g];

                if (weight > 1e-5)
                    mean += weight * of(belief->chance[r][f] * b->seconds /
                                        (belief->chance[r][g] * a->seconds));
            }
        }
    }
    return mean;
}

static double promise(double ratio)
{
    return ratio > BETTER ? MIN(ratio, 30) : 0;
}

/* The share of the time that an arm saves. */
static double saving(double ratio)
{
    return 1 - 1 / MAX(ratio, 1);
}

static double time_spent(const Belief *belief, const OjbArm *arms, unsigned index)
{
    return (ojb_tally_runs(arms[index].tally) + arms[index].pending) * belief->arms[index].seconds;
}

/*
 * An arm can only be shown to be better than others that have been run too. With enough of them,
 * those that change nothing stand in for arm 0.
 */
static unsigned keep_balance(const Belief *belief, const OjbArm *arms, unsigned count,
                             OjbArmGoal goal, unsigned next)
{
    unsigned rivals = 0;
    unsigned least = 0;
    double total = time_spent(belief, arms, 0);

    for (unsigned i = 1; i < count; i++) {
        total += time_spent(belief, arms, i);
        if (i == next || arms[i].dropped)
            continue;
        if (rivals++ == 0 || time_spent(belief, arms, i) < time_spent(belief, arms, least))
            least = i;
    }
    if ((goal == OJB_ARMS_PROVEN || rivals < STAND_INS) &&
        time_spent(belief, arms, 0) < total / count)
        return 0;
    const double most = MAX(MOST_SHARE, 1.0 / (rivals + 1));
    return rivals > 0 && time_spent(belief, arms, next) > most * total ? least : next;
}

static bool is_unmeasured(OjbTally tally)
{
    const unsigned runs = ojb_tally_runs(tally);

    return runs < LEAST_RUNS ||
           (tally.failures > 0 && tally.failures < LEAST_FAILURES && runs < 2 * LEAST_FAILURES);
}

OjbArmChoice ojb_arms_choose(const OjbArm *arms, unsigned count, OjbArmGoal goal)
{
    g_autofree ArmBelief *of_arms = g_new(ArmBelief, count);
    Belief belief = {.arms = of_arms};
    OjbArmChoice choice = {0};
    unsigned failures = MIN(arms[0].tally.failures, 1);
    bool untried = false;
    double highest = 0;
    double saved = 0;

    believe(&belief, arms, count);
    for (unsigned i = 1; i < count; i++) {
        if (arms[i].dropped)
            continue;
        const bool unseen = goal == OJB_ARMS_PROVEN && is_unmeasured(arms[i].tally);
        const double hope =
            unseen && arms[i].pending == 0 ? INFINITY : expect(&belief, i, 0, promise);
        const double saves = arms[i].tally.failures > 0 ? expect(&belief, i, 0, saving) : 0;

        untried |= unseen;
        /* An arm that fails far more than the others must not end their turns. */
        failures += MIN(arms[i].tally.failures, goals[goal].failures / 2 + 1);
        if (hope > highest) {
            highest = hope;
            choice.next = i;
        }
        if (saves > saved) {
            saved = saves;
            choice.best = i;
        }
    }
    choice.sure = saved > goals[goal].sure;
    choice.settled = !untried && (choice.sure || failures >= goals[goal].failures ||
                                  choice.next == 0 || (failures > 0 && highest < HOPELESS));
    if (saved < MAX(goals[goal].enough, count > FEW_ARMS + 1 ? ENOUGH_AMONG_MANY : 0))
        choice.best = 0;
    if (!isinf(highest))
        choice.next = keep_balance(&belief, arms, count, goal, choice.next);
    choice.runs = 1 + arms[choice.next].tally.passes / (1 + arms[choice.next].tally.failures) / 3;
    return choice;
}

bool ojb_steadiness_is_open(OjbTally tally)
{
    return tally.failures < STEADY_FAILURES && tally.passes < UNSTEADY_PASSES;
}

bool ojb_failure_is_steady(OjbTally tally)
{
    return tally.failures >= STEADY_FAILURES && tally.passes <= tally.failures;
}

bool ojb_failure_is_rare(OjbTally tally)
{
    return tally.passes >= RARE_PASSES * MAX(tally.failures, 1);
}
