/* What to do next: the test that brings the answer closer at the highest speed. */

#include "internal.h"

/* A build beside the runs delays nothing, so it may start while they still gain this much more. */
#define HEAD_START 3.0
/* The least that one more build at the same time has to add, in nats. */
#define WORTH_A_BUILDER 0.08
/* A free runner stays idle rather than gain less than this share of the best speed. */
#define WORTH_A_RUNNER 0.002
/*
 * With more untested products at hand than this, those that are about as likely to be bad are
 * weighed only once, and a product in use is kept while it is nearly the best.
 */
#define STOCK 16
#define UNTESTED 0.8
/* The runs of each point on the way to a reported bad end, as a share of the time of a build. */
#define RUNG 0.5

typedef struct {
    const OjbExperiment *option;
    double speed; /* nats a second */
} Choice;

static void consider(Choice *best, const OjbExperiment *option, double speed)
{
    if (!best->option || speed > best->speed)
        *best = (Choice){option, speed};
}

/* Where builds are what takes the time, only what narrows the suspects down counts. */
static double worth_of(const OjbSearch *search, OjbGain gain)
{
    const OjbCosts *costs = &search->costs;
    const bool builds = search->layout->any_build && !search->layout->problem.prebuilt_only;
    const double failure = costs->run / (search->belief.rate * costs->runners);

    return gain.nats + MAX(gain.proof, 0) * failure / (failure + (builds ? costs->build : 0));
}

static double speed_of(OjbSearch *search, const OjbExperiment *option, double setup)
{
    const OjbCosts *costs = &search->costs;
    const unsigned levels = setup > 0 || costs->runners > 1 ? OJB_WINDOW : 1;
    /* A broken build saves the runs. A point that has to be skipped does not. */
    const double runs_paid = option->state == OJB_BUILD_READY ? 1 : option->chance;
    double best = 0;

    for (unsigned level = 0; level < levels; level++) {
        const OjbGain gain = ojb_gain(search, &option->point, level);
        const double seconds = costs->run * MAX(gain.runs / costs->runners, 1);
        const double speed =
            option->chance * worth_of(search, gain) / (setup + runs_paid * seconds);

        if (speed <= best)
            break;
        best = speed;
    }
    return best;
}

/* The speed of one more run beside those under way. */
static double margin_of(OjbSearch *search, const OjbExperiment *option)
{
    const unsigned lowest = ojb_outlook(search)->lowest;
    const unsigned pending = ojb_search_look_up(search, &option->point).pending;
    const unsigned strides = pending >> lowest;
    const unsigned level = MIN(strides ? g_bit_storage(strides) : 0, OJB_WINDOW - 1);
    const double before = level ? worth_of(search, ojb_gain(search, &option->point, level - 1)) : 0;
    const double after = worth_of(search, ojb_gain(search, &option->point, level));
    const double runs = MAX(exp2(lowest + MAX(level, 1) - 1), pending / 2.0);

    return option->chance * MAX(after - before, 0) / runs * search->costs.runners /
           search->costs.run;
}

/* The information of the point's true state, given that of the builds begun, or also ended. */
static double novelty_of(const GArray *options, const OjbExperiment *option, bool with_ready)
{
    double below = 0;
    double above = 1;

    for (unsigned i = 0; i < options->len; i++) {
        const OjbExperiment *other = &g_array_index(options, OjbExperiment, i);

        if (other->state != OJB_BUILD_STARTED && !(with_ready && other->state == OJB_BUILD_READY))
            continue;
        if (other->mass <= option->mass)
            below = MAX(below, other->mass);
        else
            above = MIN(above, other->mass);
    }
    return above > below ? (above - below) * ojb_entropy((option->mass - below) / (above - below))
                         : 0;
}

static double urgency_of(OjbSearch *search, const OjbExperiment *option, bool beside_builds)
{
    const double whole = ojb_entropy(option->mass);
    const OjbCosts *costs = &search->costs;
    const double share = costs->build_share ? costs->build_share(&option->point, costs->data) : 1;
    const double speed = speed_of(search, option, share * costs->build);

    if (search->costs.runners == 1 || whole <= 0)
        return beside_builds ? 0 : speed;
    const double to_started = novelty_of(search->options, option, false);
    const double to_all = novelty_of(search->options, option, true);
    if (beside_builds && to_all < WORTH_A_BUILDER)
        return 0;
    return speed * MAX(to_started, HEAD_START * to_all) / whole;
}

typedef struct {
    bool runs;
    bool builds;
} Activity;

static Activity activity_of(const OjbSearch *search)
{
    Activity activity = {0};

    for (unsigned i = 0; i < search->marks->len; i++) {
        activity.runs |= ojb_mark_at(search, i)->pending > 0;
        activity.builds |= ojb_mark_at(search, i)->state == OJB_BUILD_STARTED;
    }
    return activity;
}

static OjbAction act_on(const OjbPoint *point, OjbBuildState state, unsigned runs, bool can_run,
                        bool can_build)
{
    OjbAction action = {OJB_ACTION_WAIT, *point, MAX(runs, 1)};

    if (state == OJB_BUILD_READY && can_run && runs > 0)
        action.kind = OJB_ACTION_RUN;
    if (state == OJB_BUILD_UNTRIED && can_build)
        action.kind = OJB_ACTION_BUILD;
    return action;
}

static OjbAction act_within(const OjbMark *mark, unsigned runs, unsigned limit, bool can_run,
                            bool can_build)
{
    const unsigned room = limit - MIN(limit, (unsigned)mark->pending);

    return act_on(&mark->point, mark->state, MIN(runs, room), can_run, can_build);
}

static unsigned passes_left(const OjbSearch *search, const OjbMark *end)
{
    const unsigned limit = search->reproduce_runs;

    return limit ? limit - MIN(limit, end->tally.passes) : UINT_MAX;
}

static double prior_up_to(const OjbLayout *layout, unsigned step)
{
    const OjbPoint point = ojb_layout_point(layout, step);
    double prior = 0;

    for (unsigned c = 0; c < layout->problem.n_chains; c++)
        prior += layout->reached[c][point.at[c]];
    return prior;
}

/*
 * Considers the points that a bisection would visit if it saw only passes, and finds the first that
 * still lacks runs.
 */
static bool find_rung(const OjbSearch *search, unsigned passes, OjbMark *rung)
{
    const OjbLayout *layout = search->layout;
    const double all = prior_up_to(layout, layout->length);
    double wanted = all / 2;

    for (unsigned step = 1; step < layout->length; step++) {
        const double reached = prior_up_to(layout, step);

        if (reached < wanted - 1e-9)
            continue;
        const OjbPoint point = ojb_layout_point(layout, step);
        *rung = ojb_search_look_up(search, &point);
        if (ojb_search_is_testable(search, rung) && rung->tally.passes < passes)
            return true;
        wanted = (reached + all) / 2;
    }
    return false;
}

/* A failure anywhere reproduces it, so a bad end that was seen to fail is built only if need be. */
static OjbAction reproduce(OjbSearch *search, bool can_run, bool can_build)
{
    const OjbCosts *costs = &search->costs;
    const unsigned passes = (unsigned)CLAMP(RUNG * costs->build / costs->run, 2, 1e6);
    OjbMark end;
    OjbMark rung;

    ojb_options_bad_end(search, &end);
    if (search->layout->problem.ladder && end.state == OJB_BUILD_UNTRIED && costs->builders == 1 &&
        find_rung(search, passes, &rung))
        return act_within(&rung, passes, passes - rung.tally.passes, can_run, can_build);
    const double hint = search->layout->problem.rate_hint;
    const double runs = MAX(end.tally.passes / 2.0, hint > 0 ? 0.3 / hint : 0);
    return act_within(&end, (unsigned)CLAMP(runs, search->costs.runners, 1e6),
                      passes_left(search, &end), can_run, can_build);
}

static OjbAction settle(OjbSearch *search, bool can_run, bool can_build)
{
    OjbMark mark;

    if (!ojb_fixed_due(search, &mark))
        ojb_fixed_choose(search, &mark);
    return act_within(&mark, UINT_MAX, ojb_fixed_lacking(search, &mark), can_run, can_build);
}

/* Whether an option at hand and of about the same mass was seen before. */
static bool is_double(const OjbExperiment *option, bool *seen, unsigned buckets)
{
    const double mass = CLAMP(option->mass, 1e-12, 1 - 1e-12);
    const double place = buckets / 2.0 + 8 * log(mass / (1 - mass));
    bool *bucket = &seen[(unsigned)CLAMP(place, 0, buckets - 1)];
    const bool was = *bucket;

    *bucket = true;
    return was;
}

/* Once there is a leader plans hardly change, but the last runs must not overshoot. */
static unsigned stride_of(OjbSearch *search)
{
    const OjbBelief *belief = ojb_belief(search);
    const double lead = belief->leader.probability;
    const double to_go = log((1 - lead) / search->layout->doubt);
    const unsigned stride = (lead > 0.7 && belief->rate < 0.1 ? 2U : 1U)
                            << ojb_outlook(search)->lowest;

    return (unsigned)CLAMP(2 * to_go / belief->rate, 1, stride);
}

typedef struct {
    Choice ready; /* were nothing under way */
    Choice run;   /* beside the runs under way */
    Choice build;
    Choice surest;  /* to be bad */
    double awaited; /* the best speed among the builds under way */
} Choices;

static bool is_well_stocked(const OjbSearch *search, const GArray *options)
{
    unsigned stock = 0;

    for (unsigned i = 0; i < options->len && search->layout->any_build; i++) {
        const OjbExperiment *option = &g_array_index(options, OjbExperiment, i);

        stock += option->state == OJB_BUILD_READY && !option->tested;
    }
    return stock > STOCK;
}

static Choices weigh_options(OjbSearch *search, Activity activity)
{
    const GArray *options = ojb_options(search);
    const bool well_stocked = is_well_stocked(search, options);
    bool seen[512] = {0};
    Choices best = {0};

    /* Backwards, so that a product that was just built is not taken for the double of another. */
    for (unsigned n = 0; n < options->len; n++) {
        const unsigned i = well_stocked ? options->len - 1 - n : n;
        const OjbExperiment *option = &g_array_index(options, OjbExperiment, i);
        const bool one_of_many = well_stocked && !option->tested;
        const double liking = one_of_many ? UNTESTED : 1;

        consider(&best.surest, option, option->mass + (option->state == OJB_BUILD_READY) * 0.05);
        if (option->state == OJB_BUILD_STARTED) {
            best.awaited = fmax(best.awaited, speed_of(search, option, search->costs.build));
        } else if (option->state == OJB_BUILD_UNTRIED) {
            consider(&best.build, option, liking * urgency_of(search, option, activity.builds));
        } else if (!one_of_many || !is_double(option, seen, G_N_ELEMENTS(seen))) {
            const double speed = liking * speed_of(search, option, 0);

            consider(&best.ready, option, speed);
            consider(&best.run, option, activity.runs ? liking * margin_of(search, option) : speed);
        }
    }
    return best;
}

static OjbAction explore(OjbSearch *search, Activity activity, bool can_run, bool can_build)
{
    const unsigned stride = stride_of(search);
    const Choices best = weigh_options(search, activity);
    const double fastest = MAX(MAX(best.ready.speed, best.build.speed), best.awaited);
    const bool busy = activity.runs || activity.builds;
    const OjbExperiment *chosen = NULL;

    if (ojb_hosts_need_proof(search))
        chosen = best.surest.option;
    else if (can_build && best.build.option &&
             (best.build.speed > best.ready.speed || (!busy && !best.run.option)))
        chosen = best.build.option;
    else if (!busy || best.run.speed > WORTH_A_RUNNER * fastest)
        chosen = best.run.option;
    return chosen ? act_on(&chosen->point, chosen->state, stride, can_run, can_build)
                  : (OjbAction){OJB_ACTION_WAIT, .runs = 1};
}

OjbAction ojb_search_next(OjbSearch *search, bool can_run, bool can_build)
{
    const Activity activity = activity_of(search);

    if (ojb_search_status(search) != OJB_STATUS_RUNNING)
        return (OjbAction){OJB_ACTION_DONE, .runs = 1};
    if (search->costs.runners == 1 && search->costs.builders == 1 &&
        (activity.runs || activity.builds))
        return (OjbAction){OJB_ACTION_WAIT, .runs = 1};
    if (search->layout->problem.fixed_runs > 0)
        return settle(search, can_run, can_build);
    if (!ojb_status_is_reproduced(search))
        return reproduce(search, can_run, can_build);
    OjbMark mark;
    if (ojb_contrast_lacks(search, &mark))
        return act_on(&mark.point, mark.state, 1U << ojb_outlook(search)->lowest, can_run,
                      can_build);
    return explore(search, activity, can_run, can_build);
}

/* The passes after which a bad point would have failed nineteen times in twenty. */
static unsigned sitting(OjbSearch *search)
{
    const OjbBelief *belief = ojb_belief(search);
    const OjbGrid *grid = &search->layout->grid;
    const OjbCell *cell = ojb_cell_at(belief, belief->heaviest);
    /* While the rate is all but unknown, the rarest rates must not set the length. */
    const double most = MAX(10, 6 / belief->rate);
    unsigned runs = 1;

    for (; runs < most; runs += 1 + runs / 8) {
        double passes = 0;

        for (unsigned i = 0; i < OJB_NEVER; i++)
            passes += cell->bad[i] * exp(runs * grid->log_pass[i]);
        if (passes <= 0.05)
            break;
    }
    return runs;
}

OjbAction ojb_search_advise(OjbSearch *search)
{
    g_autoptr(OjbSearch) alone = ojb_search_copy(search);

    alone->costs.runners = alone->costs.builders = 1;
    OjbAction action = ojb_search_next(alone, true, true);
    if (action.kind == OJB_ACTION_DONE || alone->layout->problem.fixed_runs > 0)
        return action;
    const OjbMark mark = ojb_search_look_up(alone, &action.point);
    action.runs = sitting(alone);
    if (!ojb_status_is_reproduced(alone))
        action.runs = MIN(action.runs, passes_left(alone, &mark));
    return action;
}
