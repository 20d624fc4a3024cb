#include "rates.h"

#include <math.h>

#define SPACING 1.6
/* Finite, so that counts of 0 can multiply it. */
#define LOG_IMPOSSIBLE (-60.0)
/* A hint was measured on another machine, so the plain prior keeps a share. */
#define HINT_SHARE 0.7
#define HINT_SPREAD 0.9

/* More for a rate of 1 makes steady failures cheaper, and rates near one half less often right. */
static const struct {
    double rate;
    double prior;
} common[] = {{1, 0.1}, {0.9, 0.036}, {0.7, 0.036}};

/* The last ratio makes "no change at all" slow to show, so it waits for a reason to expect it. */
static const double noise_ratios[OJB_NOISES] = {0, 0.01, 0.04, 0.1, 0.25, 0.55};
/*
 * Failing good builds get a far higher prior than their real share, or such hunts would miss the
 * confidence.
 */
static const double usual_noise[OJB_NOISES] = {0.52, 0.1, 0.13, 0.2, 0.05, 0};
/* If a trial follows, that guarantees the confidence, so the search can use a lower prior. */
static const double noise_if_nominating[OJB_NOISES] = {0.856, 0.03, 0.039, 0.057, 0.013, 0.005};
static const double noise_if_seen[OJB_NOISES] = {0.3, 0.1, 0.15, 0.2, 0.15, 0.1};
static const double noise_if_certain[OJB_NOISES] = {0, 0.4, 0.3, 0.2, 0.1, 0};

static unsigned nearest(const OjbGrid *grid, double rate)
{
    unsigned i = 0;

    while (i < OJB_NEVER && grid->rate[i] > rate * sqrt(SPACING))
        i++;
    return i;
}

static void fill_prior(const OjbGrid *grid, double hint, double *prior)
{
    const unsigned n_common = G_N_ELEMENTS(common);
    double near_hint[OJB_NEVER];
    double left = 1;
    double hinted = 0;

    for (unsigned i = 0; i < OJB_NEVER; i++) {
        /* Rates below 1/2000 are seldom hunted. */
        const double tail = MIN(1, grid->rate[i] * 2000);

        prior[i] = i < n_common ? common[i].prior : left * tail / 16;
        left -= i < n_common ? prior[i] : 0;
    }
    if (hint <= 0)
        return;
    for (unsigned i = 0; i < OJB_NEVER; i++) {
        const double distance = log(grid->rate[i] / MAX(hint, 1e-5)) / HINT_SPREAD;

        near_hint[i] = prior[i] * exp(-distance * distance / 2);
        hinted += near_hint[i];
    }
    for (unsigned i = 0; i < OJB_NEVER; i++)
        prior[i] = (1 - HINT_SHARE) * prior[i] + HINT_SHARE * near_hint[i] / hinted;
}

static void fill_rate(OjbGrid *grid, unsigned i, double rate)
{
    double passes = 1 - rate;
    double runs = 1;

    grid->rate[i] = rate;
    grid->log_fail[i] = rate > 0 ? log(rate) : LOG_IMPOSSIBLE;
    grid->log_pass[i] = rate < 1 ? log1p(-rate) : LOG_IMPOSSIBLE;
    for (unsigned level = 0; level < OJB_LEVELS; level++) {
        grid->fails[i][level] = 1 - passes;
        grid->runs[i][level] = runs;
        runs *= 1 + passes;
        passes *= passes;
    }
}

static const double *prior_of_noise(const OjbProblem *problem)
{
    if (problem->noisy)
        return noise_if_certain;
    if (problem->known_good.failures > 1)
        return noise_if_seen;
    return problem->nominates ? noise_if_nominating : usual_noise;
}

void ojb_grid_init(OjbGrid *grid, const OjbProblem *problem)
{
    const unsigned n_common = G_N_ELEMENTS(common);
    double prior[OJB_NEVER];

    for (unsigned i = 0; i < OJB_NEVER; i++)
        fill_rate(grid, i, i < n_common ? common[i].rate : 0.5 / pow(SPACING, i - n_common));
    fill_rate(grid, OJB_NEVER, 0);
    fill_prior(grid, problem->rate_hint, prior);
    for (unsigned i = 0; i < OJB_NEVER; i++) {
        for (unsigned k = 0; k < OJB_NOISES; k++) {
            grid->noise[i][k] = nearest(grid, grid->rate[i] * noise_ratios[k]);
            grid->prior[i][k] = prior[i] * prior_of_noise(problem)[k];
        }
    }
}

/* Each rate but 0 and 1 stands for the stretch up to halfway to its neighbours. */
static double quantile(const OjbGrid *grid, const double *mass, double share)
{
    if (share <= mass[OJB_NEVER])
        return 0;
    share -= mass[OJB_NEVER];
    for (unsigned i = OJB_NEVER - 1; i > 0; i--) {
        const double low = (grid->rate[i] + grid->rate[i + 1]) / 2;
        const double high = (grid->rate[i] + grid->rate[i - 1]) / 2;

        if (share <= mass[i])
            return low + (high - low) * share / mass[i];
        share -= mass[i];
    }
    return 1;
}

OjbInterval ojb_grid_interval(const OjbGrid *grid, const double *mass)
{
    double mean = 0;

    for (unsigned i = 0; i < OJB_RATES; i++)
        mean += mass[i] * grid->rate[i];
    mean = MIN(mean, 1);
    return (OjbInterval){mean, fmin(mean, quantile(grid, mass, 0.025)),
                         fmax(mean, quantile(grid, mass, 0.975))};
}
