#include "worlds.h"

#include <math.h>

#define SEED 20240416
/* As in a real hunt. */
#define GOOD_END_PRIOR 0.03
#define CONFIDENCE 0.99
#define REPRODUCE_RUNS 1000
#define BURST_SHARE 0.2

const Target short_targets[SHORT_TARGETS] = {
    {{"1", 8, 1}, 99, 184},          {{"1/2", 8, 0.5}, 182, 304},       {{"1/5", 8, 0.2}, 404, 626},
    {{"1/20", 8, 0.05}, 1512, 2232}, {{"1/100", 8, 0.01}, 7418, 10796},
};

typedef struct {
    double factor; /* on its rate */
    bool clean;
    bool masked; /* by stale output */
} Product;

typedef struct {
    const World *world;
    GRand *random;
    unsigned seed;
    OjbSuspect culprits[2];
    OjbSuspect partner;
    OjbSuspect mended[2]; /* the earlier cause and its mending */
    double change_at;
    double burst_ends;
    bool bursting;
    bool workspace_passed; /* it has held a build without the culprit */
    GHashTable *products;  /* by the variant's text */
    GHashTable *questions; /* the runs of each, as a GArray of Run */
    OjbCosts costs;
    Score spent;
} Hunt;

typedef struct {
    unsigned position;
    OjbTally tally;
} Run;

/* The same for the same text, whenever it is asked for. */
static double dice_of(const Hunt *hunt, const char *text, unsigned salt)
{
    guint64 state = ((guint64)g_str_hash(text) << 32 | hunt->seed) + salt * 0x9e3779b97f4a7c15U;

    for (unsigned i = 0; i < 3; i++)
        state = (state ^ state >> 31) * 0xbf58476d1ce4e5b9U;
    return ((double)(state >> 11) + 0.5) * 0x1p-53;
}

/* NULL if it cannot be made. The first build finds an empty workspace, and so is a clean one. */
static const Product *build(Hunt *hunt, const OjbVariant *variant, bool clean)
{
    const World *world = hunt->world;
    g_autofree char *text = ojb_variant_text(variant);
    g_autofree char *clean_key = g_strconcat(text, " clean", NULL);
    Product *product = g_hash_table_lookup(hunt->products, clean_key);

    if (!ojb_variant_is_plain(variant) && dice_of(hunt, text, 0) < world->conflicts)
        return NULL;
    if (!product && !clean)
        product = g_hash_table_lookup(hunt->products, text);
    if (product)
        return product;

    const double normal =
        sqrt(-2 * log(dice_of(hunt, text, 1))) * cos(2 * G_PI * dice_of(hunt, text, 2));
    product = g_new(Product, 1);
    product->factor = exp(world->sigma * (normal - world->sigma / 2)) /
                      (dice_of(hunt, text, 3) < world->weak ? 20 : 1);
    if (dice_of(hunt, text, 4) < world->hidden &&
        !ojb_variant_equal(variant, &(OjbVariant){{{world->commits}}}))
        product->factor = 0;
    product->clean = clean || hunt->spent.builds == 0;
    product->masked = world->stale && !product->clean && hunt->workspace_passed;
    hunt->workspace_passed |= !ojb_variant_holds(variant, hunt->culprits[0]);
    g_hash_table_insert(hunt->products, g_strdup(product->clean ? clean_key : text), product);
    hunt->spent.builds++;
    hunt->spent.minutes += hunt->costs.build;
    return product;
}

static double factor_of_time(Hunt *hunt)
{
    const World *world = hunt->world;
    const double now = hunt->spent.minutes;

    while (world->burst > 0 && hunt->burst_ends <= now) {
        hunt->bursting = !hunt->bursting;
        hunt->burst_ends -= log(1 - g_rand_double(hunt->random)) * world->burst *
                            (hunt->bursting ? 1 : 1 / BURST_SHARE - 1);
    }
    if (world->burst > 0)
        return hunt->bursting / BURST_SHARE;
    return world->drift > 0 && now >= hunt->change_at ? world->drift : 1;
}

static OjbTally run(Hunt *hunt, const OjbVariant *variant, const Product *product)
{
    const World *world = hunt->world;
    const bool first = ojb_variant_holds(variant, hunt->culprits[0]) &&
                       ojb_variant_holds(variant, hunt->partner) && !product->masked;
    const bool earlier = world->returns && ojb_variant_holds(variant, hunt->mended[0]) &&
                         !ojb_variant_holds(variant, hunt->mended[1]);
    const bool spread = world->spreads && hunt->spent.minutes >= hunt->change_at;
    const double rate =
        (first || earlier || spread ? world->bad_rate : world->good_rate) +
        ojb_variant_holds(variant, hunt->culprits[1]) * world->second * world->bad_rate;
    const bool fails = g_rand_double(hunt->random) < rate * product->factor * factor_of_time(hunt);

    hunt->spent.runs++;
    hunt->spent.minutes += hunt->costs.run;
    return (OjbTally){!fails, fails};
}

static GArray *runs_of(Hunt *hunt, const OjbVariant *a, const OjbVariant *b, const char *kind)
{
    g_autofree char *first = ojb_variant_text(a);
    g_autofree char *second = ojb_variant_text(b);
    g_autofree char *name = g_strjoin(" ", kind, first, second, NULL);

    if (!g_hash_table_contains(hunt->questions, name))
        g_hash_table_insert(hunt->questions, g_strdup(name),
                            g_array_new(FALSE, FALSE, sizeof(Run)));
    return g_hash_table_lookup(hunt->questions, name);
}

static bool search_line(void *data, const OjbLine *line, OjbSearch *search)
{
    Hunt *hunt = data;
    const OjbVariant start = ojb_line_variant(line, &(OjbPoint){0});
    const OjbVariant end =
        ojb_line_variant(line, &(OjbPoint){{hunt->world->commits - line->origin.at[0]}});
    GArray *runs = runs_of(hunt, &start, &end, line->clean ? "clean search" : "search");

    if (ojb_line_is_first(line) && runs->len == 0 && ojb_tally_runs(hunt->world->start) > 0) {
        build(hunt, &end, false);
        g_array_append_val(runs, ((Run){hunt->world->commits, hunt->world->start}));
    }
    ojb_search_set_costs(search, &hunt->costs);
    for (unsigned i = 0; i < runs->len; i++) {
        const Run *stored = &g_array_index(runs, Run, i);

        ojb_search_set_build(search, &(OjbPoint){{stored->position}}, OJB_BUILD_READY);
        ojb_search_add(search, &(OjbPoint){{stored->position}}, NULL, stored->tally);
    }
    for (;;) {
        const OjbAction action = ojb_search_next(search, true, true);

        if (action.kind == OJB_ACTION_DONE)
            return true;
        const OjbVariant variant = ojb_line_variant(line, &action.point);
        const Product *product = build(hunt, &variant, line->clean);
        if (action.kind == OJB_ACTION_BUILD) {
            ojb_search_set_build(search, &action.point,
                                 product ? OJB_BUILD_READY : OJB_BUILD_BROKEN);
            continue;
        }
        Run made = {action.point.at[0]};
        while (made.tally.failures == 0 && made.tally.passes < action.runs)
            ojb_tally_add(&made.tally, run(hunt, &variant, product));
        ojb_search_add(search, &action.point, NULL, made.tally);
        g_array_append_val(runs, made);
    }
}

static bool hold_trial(void *data, const OjbTrialPair *pair, OjbTrial *trial)
{
    Hunt *hunt = data;
    GArray *runs = runs_of(hunt, &pair->sides[0], &pair->sides[1],
                           pair->as_searched[0] || pair->as_searched[1] ? "retrial" : "trial");
    const Product *products[2];

    for (unsigned side = 2; side-- > 0;) {
        products[side] = build(hunt, &pair->sides[side], !pair->as_searched[side]);
        if (!products[side]) {
            ojb_trial_skip(trial, side);
            return true;
        }
    }
    for (unsigned i = 0; i < runs->len; i++)
        ojb_trial_add(trial, g_array_index(runs, Run, i).position,
                      g_array_index(runs, Run, i).tally);
    while (ojb_trial_outcome(trial) == OJB_TRIAL_RUNNING) {
        /* Weighing the trial takes longer than these runs, and passes hardly move it. */
        for (unsigned left = ojb_trial_stride(trial); left > 0; left--) {
            const OjbSide side = ojb_trial_toss(trial);
            const Run made = {side, run(hunt, &pair->sides[side], products[side])};

            ojb_trial_add(trial, side, made.tally);
            g_array_append_val(runs, made);
            if (made.tally.failures > 0)
                break;
        }
    }
    return true;
}

static void plant(Hunt *hunt)
{
    const World *world = hunt->world;
    const unsigned least = world->returns ? 3 : 1;
    const unsigned first = least + hunt->seed % (world->commits + 1 - least);

    hunt->culprits[0].position = world->no_culprit ? 0 : first;
    if (world->second > 0)
        hunt->culprits[1].position =
            1 +
            (first + g_rand_int_range(hunt->random, 0, (int)world->commits - 1)) % world->commits;
    if (world->returns) {
        hunt->mended[1].position = g_rand_int_range(hunt->random, 2, (int)first);
        hunt->mended[0].position = g_rand_int_range(hunt->random, 1, (int)hunt->mended[1].position);
    }
    if (world->needs_earlier)
        hunt->partner.position = g_rand_int_range(hunt->random, 0, (int)first);
    /* Within the time that a hunt takes in the plain world. */
    hunt->change_at = g_rand_double(hunt->random) * 22 * hunt->costs.run / world->bad_rate;
    hunt->bursting = g_rand_double(hunt->random) >= BURST_SHARE;
}

static void judge(const Hunt *hunt, const OjbCauses *found, Score *score)
{
    const unsigned planted = !hunt->world->no_culprit + (hunt->world->second > 0);
    unsigned named = 0;

    for (unsigned i = 0; i < found->n_causes; i++) {
        const OjbSuspect suspect = found->causes[i].suspect;

        if (found->causes[i].superseded)
            continue;
        named++;
        if (!ojb_suspect_equal(suspect, hunt->culprits[0]) &&
            !ojb_suspect_equal(suspect, hunt->culprits[1]) &&
            !ojb_suspect_equal(suspect, hunt->partner))
            score->wrong = 1;
    }
    if (planted == 0)
        score->right = found->status == OJB_STATUS_NOT_IN_RANGE;
    else
        score->right = score->wrong == 0 && named >= planted;
    score->denied = planted > 0 && found->status == OJB_STATUS_NOT_IN_RANGE;
    score->unanswered = named == 0 && found->status != OJB_STATUS_NOT_IN_RANGE;
}

Score hunt_in(const World *world, unsigned seed, OjbCauses *found)
{
    const guint32 seeds[] = {SEED, seed, world->commits, (guint32)(world->bad_rate * 1e6)};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
    g_autoptr(GHashTable) products = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) questions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    Hunt hunt = {
        world,
        random,
        seed,
        .products = products,
        .questions = questions,
        .costs = {world->build > 0 ? world->build : 20, world->run > 0 ? world->run : 5, 1, 1}};
    const OjbChain chain = {.length = world->commits, .needs_build = true};
    const OjbProblem problem = {&chain,
                                1,
                                .base_prior = GOOD_END_PRIOR,
                                .confidence =
                                    world->confidence > 0 ? world->confidence : CONFIDENCE,
                                .reproduce_runs = REPRODUCE_RUNS,
                                .nominates = true,
                                .ladder = world->reported,
                                .one_good_run = world->reported};
    const OjbLab lab = {search_line, hold_trial, .data = &hunt, .seed = g_rand_int(random),
                        .published_only = world->conflicts == 1};

    plant(&hunt);
    ojb_causes_find(&problem, &lab, true, found);
    judge(&hunt, found, &hunt.spent);
    return hunt.spent;
}

Score hunts_in(const World *world, unsigned hunts)
{
    Score mean = {0};
    double squares = 0;

    for (unsigned seed = 0; seed < hunts; seed++) {
        OjbCauses found;
        const Score score = hunt_in(world, seed, &found);

        mean.right += score.right / hunts;
        mean.wrong += score.wrong / hunts;
        mean.denied += score.denied / hunts;
        mean.unanswered += score.unanswered / hunts;
        mean.builds += score.builds / hunts;
        mean.runs += score.runs / hunts;
        mean.minutes += score.minutes / hunts;
        squares += score.minutes * score.minutes / hunts;
    }
    mean.error = sqrt(MAX(squares - mean.minutes * mean.minutes, 0) / hunts);
    return mean;
}
