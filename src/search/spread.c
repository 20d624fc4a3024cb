#include "spread.h"

#include <math.h>

/* A build at level i fails at the rate 1 - exp(-TOP_HAZARD / 2^(i/2)). The last never fails. */
#define LEVELS 37
#define NEVER (LEVELS - 1)
#define TOP_HAZARD 8.0
#define LEVEL_STEP (G_LN2 / 2)
#define STEADY_PRIOR 0.25
/* So many levels lower, a build fails about twenty times less often. */
#define FAINT 9
/* The levels are coarse, so more failures of one build tell no more of its rate. */
#define MOST_FAILURES 40.0
/* Terms this far below the largest, as a log, are left out of a sum. */
#define NEGLIGIBLE 14.0

/* How builds differ. */
static const struct {
    double sigma;    /* of their log-normal rates */
    double hiding;   /* the share that hides the failure, */
    unsigned levels; /* by so many levels */
    double prior;
} kinds[] = {
    {0, 0, 0, 0.32},         {0.5, 0, 0, 0.13},     {1, 0, 0, 0.1},         {2, 0, 0, 0.05},
    {0, 0.1, NEVER, 0.08},   {0, 0.3, NEVER, 0.08}, {0, 0.65, NEVER, 0.07}, {0, 0.9, NEVER, 0.05},
    {0.7, 0.4, NEVER, 0.05}, {0, 0.2, FAINT, 0.07},
};

/* By how many levels the builds without the fault lie below those with it. */
static const struct {
    unsigned levels;
    double prior;
} drops[] = {{NEVER, 0.6}, {16, 0.03}, {12, 0.04}, {9, 0.05}, {7, 0.06},
             {5, 0.06},    {4, 0.05},  {3, 0.05},  {2, 0.06}};

#define KINDS G_N_ELEMENTS(kinds)

/* The chance of one build's runs, by the kind of spread and the typical level. */
typedef struct {
    double at[KINDS][LEVELS];
    double logs[KINDS][LEVELS];
} Chances;

struct OjbSpreadModel {
    GArray *builds; /* of Chances */
};

OjbSpreadModel *ojb_spread_new(void)
{
    OjbSpreadModel *spread = g_new(OjbSpreadModel, 1);

    spread->builds = g_array_new(FALSE, FALSE, sizeof(Chances));
    return spread;
}

void ojb_spread_free(OjbSpreadModel *spread)
{
    g_array_unref(spread->builds);
    g_free(spread);
}

/* The chance of the runs at each level, as a share of the highest. */
static void weigh_levels(OjbTally tally, double *exact)
{
    const double share = MOST_FAILURES / MAX(tally.failures, MOST_FAILURES);
    double top = tally.failures > 0 ? -INFINITY : 0;

    for (unsigned i = 0; i < NEVER; i++) {
        const double hazard = TOP_HAZARD * exp(-LEVEL_STEP * i);

        exact[i] = share * (tally.failures * log(-expm1(-hazard)) - tally.passes * hazard);
        top = MAX(top, exact[i]);
    }
    for (unsigned i = 0; i < NEVER; i++)
        exact[i] = exp(exact[i] - top);
    exact[NEVER] = tally.failures == 0;
}

static void blur(const double *exact, double sigma, double *blurred)
{
    const int reach = (int)ceil(3 * sigma / LEVEL_STEP);
    double total = 0;

    memset(blurred, 0, LEVELS * sizeof *blurred);
    for (int away = -reach; away <= reach; away++) {
        const double weight = away ? exp(-pow(away * LEVEL_STEP / sigma, 2) / 2) : 1;

        for (int i = 0; i < NEVER; i++)
            blurred[i] += weight * exact[CLAMP(i + away, 0, NEVER - 1)];
        total += weight;
    }
    for (unsigned i = 0; i < NEVER; i++)
        blurred[i] /= total;
    blurred[NEVER] = exact[NEVER];
}

void ojb_spread_add(OjbSpreadModel *spread, OjbTally tally, OjbDrawn drawn, double spoilage)
{
    double exact[LEVELS];
    double shown[LEVELS];
    Chances chances;

    weigh_levels(tally, exact);
    for (size_t k = 0; k < KINDS; k++) {
        const double usual = drawn == OJB_DRAWN_FAILING ? 0 : kinds[k].hiding;
        const double hiding = drawn == OJB_DRAWN_PASSING ? sqrt(usual) : usual;

        blur(exact, kinds[k].sigma, shown);
        for (unsigned i = 0; i < LEVELS; i++) {
            const double hidden = shown[MIN(i + kinds[k].levels, NEVER)];

            chances.at[k][i] = (1 - hiding) * shown[i] + hiding * hidden + spoilage;
            chances.logs[k][i] = log(chances.at[k][i]);
        }
    }
    g_array_append_val(spread->builds, chances);
}

/* The builds, by what a prediction says of them. */
typedef struct {
    double faulty[KINDS][LEVELS]; /* the sums of the logs of those that surely have the fault */
    double sound[KINDS][LEVELS];  /* and of those that surely lack it */
    GArray *open;                 /* the indices of the others */
} Sides;

static void sort_builds(const OjbSpreadModel *spread, const double *faults, Sides *sides)
{
    for (unsigned b = 0; b < spread->builds->len; b++) {
        const Chances *chances = &g_array_index(spread->builds, Chances, b);
        double(*sums)[LEVELS] = faults[b] > 0 ? sides->faulty : sides->sound;

        if (faults[b] > 0 && faults[b] < 1) {
            g_array_append_val(sides->open, b);
            continue;
        }
        for (size_t k = 0; k < KINDS; k++) {
            for (unsigned i = 0; i < LEVELS; i++)
                sums[k][i] += chances->logs[k][i];
        }
    }
}

static double log_chance_of_open(const OjbSpreadModel *spread, const double *faults,
                                 const Sides *sides, size_t kind, unsigned high, unsigned low)
{
    double logs = 0;
    double product = 1;

    for (unsigned i = 0; i < sides->open->len; i++) {
        const unsigned b = g_array_index(sides->open, unsigned, i);
        const double *at = g_array_index(spread->builds, Chances, b).at[kind];

        product *= faults[b] * at[high] + (1 - faults[b]) * at[low];
        /* A longer product could leave the range of a double. */
        if (i % 32 == 31 || i + 1 == sides->open->len) {
            logs += log(product);
            product = 1;
        }
    }
    return logs;
}

double ojb_spread_log_likelihood(const OjbSpreadModel *spread, const double *faults)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(unsigned));
    Sides sides = {.open = open};
    double top = -INFINITY;
    double sum = 0;

    sort_builds(spread, faults, &sides);
    for (unsigned high = 0; high < NEVER; high++) {
        const double prior = high == 0 ? STEADY_PRIOR : (1 - STEADY_PRIOR) / (NEVER - 1);

        for (size_t i = 0; i < KINDS * G_N_ELEMENTS(drops); i++) {
            const size_t kind = i % KINDS;
            const unsigned low = MIN(high + drops[i / KINDS].levels, NEVER);
            double logs = sides.faulty[kind][high] + sides.sound[kind][low];

            if (logs < top - NEGLIGIBLE)
                continue;
            logs += log_chance_of_open(spread, faults, &sides, kind, high, low);
            if (logs > top) {
                sum *= exp(top - logs);
                top = logs;
            }
            sum += prior * kinds[kind].prior * drops[i / KINDS].prior * exp(logs - top);
        }
    }
    return top + log(sum);
}
