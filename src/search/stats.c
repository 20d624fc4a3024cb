#include "ojbisect/search/stats.h"

#include <math.h>

#define MAX_RUNS_TO_CLEAR 1000000

static double log_beta(double a, double b)
{
    return lgamma(a) + lgamma(b) - lgamma(a + b);
}

/* The chance of at most that many failures, which are fewer than the runs. */
static double at_most(unsigned failures, unsigned runs, double rate)
{
    /* The tail that is summed is the one whose terms fall. */
    if (failures > rate * runs)
        return 1 - at_most(runs - failures - 1, runs, 1 - rate);
    double term = exp(failures * log(rate) + (runs - failures) * log1p(-rate) -
                      log_beta(failures + 1.0, runs - failures + 1.0) - log(runs + 1.0));
    double sum = term;

    for (unsigned k = failures; k > 0 && term > sum * 1e-12; k--) {
        term *= k * (1 - rate) / ((runs - k + 1.0) * rate);
        sum += term;
    }
    return sum;
}

static double upper_limit(unsigned failures, unsigned runs)
{
    double low = (double)failures / runs;
    double high = 1;

    for (unsigned i = 0; i < 45 && failures < runs; i++) {
        const double middle = (low + high) / 2;

        *(at_most(failures, runs, middle) > 0.025 ? &low : &high) = middle;
    }
    return high;
}

OjbInterval ojb_stats_rate(OjbTally tally)
{
    const unsigned runs = tally.passes + tally.failures;

    if (runs == 0)
        return (OjbInterval){0, 0, 1};
    return (OjbInterval){(double)tally.failures / runs, 1 - upper_limit(tally.passes, runs),
                         upper_limit(tally.failures, runs)};
}

unsigned ojb_stats_runs_to_clear(OjbTally bad, double confidence)
{
    /* The rate follows a beta distribution, from Jeffreys' prior. */
    const double failures = MAX(bad.failures, 1) + 0.5;
    const double passes = bad.passes + 0.5;
    double chance = 1;
    unsigned runs = 0;

    for (; runs == 0 || (chance > 1 - confidence && runs < MAX_RUNS_TO_CLEAR); runs++)
        chance *= (passes + runs) / (passes + failures + runs);
    return runs;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(const double *sorted, unsigned count, double share)
{
    const double place = share * (count - 1);
    const unsigned below = (unsigned)place;

    return sorted[below] + (place - below) * (sorted[MIN(below + 1, count - 1)] - sorted[below]);
}

OjbSpread ojb_stats_spread(const double *scores, unsigned count)
{
    if (count == 0)
        return (OjbSpread){0, NAN, NAN, NAN, NAN};
    g_autofree double *sorted = g_memdup2(scores, count * sizeof *scores);

    qsort(sorted, count, sizeof *sorted, by_value);
    OjbSpread spread = {count, quantile(sorted, count, 0.5), quantile(sorted, count, 0.25),
                        quantile(sorted, count, 0.75)};
    /* For normal noise, the quartiles lie 1.35 deviations apart and the median errs by 1.25. */
    spread.error = (spread.high - spread.low) * 1.25 / 1.35 / sqrt(count);
    return spread;
}

typedef struct {
    double score;
    bool bad;
} Score;

static int by_score(const void *a, const void *b)
{
    const double first = ((const Score *)a)->score;
    const double second = ((const Score *)b)->score;

    return (first > second) - (first < second);
}

/* The log of the chance of so many low scores among the runs, whatever their share. */
static double log_chance(unsigned low, unsigned runs)
{
    return log_beta(low + 0.5, runs - low + 0.5) - log(G_PI);
}

bool ojb_stats_cut(const double *good, unsigned n_good, const double *bad, unsigned n_bad,
                   double confidence, OjbCut *cut)
{
    const unsigned count = n_good + n_bad;
    g_autofree Score *scores = g_new(Score, count + 1);
    unsigned low[2] = {0};
    unsigned cuts = 0;
    double odds = 0;
    double best = -INFINITY;
    OjbCut found = {0};

    if (n_good == 0 || n_bad == 0)
        return false;
    for (unsigned i = 0; i < count; i++)
        scores[i] = i < n_good ? (Score){good[i], false} : (Score){bad[i - n_good], true};
    qsort(scores, count, sizeof *scores, by_score);

    /*
     * Only the order of the scores counts, which makes outliers harmless. The odds that the ends
     * fall differently on the two sides of a cut, averaged over the cuts, can be asked for at any
     * time: by chance they seldom grow large.
     */
    for (unsigned i = 0; i + 1 < count; i++) {
        low[scores[i].bad]++;
        if (scores[i].score == scores[i + 1].score)
            continue;
        const double log_odds = log_chance(low[false], n_good) + log_chance(low[true], n_bad) -
                                log_chance(i + 1, count);
        odds += exp(MIN(log_odds, 600));
        cuts++;
        if (log_odds > best) {
            best = log_odds;
            found = (OjbCut){(scores[i].score + scores[i + 1].score) / 2,
                             (double)low[true] / n_bad < (double)low[false] / n_good};
        }
    }
    if (cuts == 0 || odds / cuts * (1 - confidence) < 1)
        return false;
    *cut = found;
    return true;
}
