#include "turns.h"

#include "ojbisect/provoke/experiments.h"

typedef struct {
    const OjbTurns *turns;
    OjbBuildState *builds;
    OjbTurn turn; /* `runs` counts down, and 0 has the rule asked again */
} Taker;

static OjbPoint point_of(const OjbTurns *turns, unsigned side)
{
    return turns->points ? turns->points[side] : (OjbPoint){{side}};
}

/* NULL for the other points of the question. */
static OjbSideCount *side_at(const Taker *taker, const OjbPoint *point)
{
    for (unsigned i = 0; i < taker->turns->count; i++) {
        const OjbPoint own = point_of(taker->turns, i);

        if (ojb_point_equal(&own, point))
            return &taker->turns->sides[i];
    }
    return NULL;
}

static bool is_done(void *self)
{
    Taker *taker = self;
    const OjbTurns *turns = taker->turns;

    if (!taker->turn.done && taker->turn.runs == 0) {
        taker->turn = turns->rule(turns->sides, turns->count, turns->data);
        taker->turn.runs = MAX(taker->turn.runs, 1);
    }
    return taker->turn.done;
}

static OjbAction next(void *self, bool can_run, bool can_build)
{
    const Taker *taker = self;

    if (is_done(self))
        return (OjbAction){OJB_ACTION_DONE};
    const OjbPoint point = point_of(taker->turns, taker->turn.side);
    const OjbBuildState build = taker->builds[taker->turn.side];
    if (build == OJB_BUILD_UNTRIED && can_build)
        return (OjbAction){OJB_ACTION_BUILD, point, 1};
    if (build == OJB_BUILD_READY && can_run)
        return (OjbAction){OJB_ACTION_RUN, point, taker->turn.runs};
    return (OjbAction){OJB_ACTION_WAIT};
}

static void add_run(void *self, const OjbPoint *point, const OjbRun *run)
{
    Taker *taker = self;
    OjbSideCount *side = side_at(taker, point);

    if (!side || run->trouble == OJB_TROUBLE_LOST)
        return;
    ojb_tally_add(&side->tally, ojb_tally_of(run->outcome));
    side->others += run->outcome == OJB_OUTCOME_OTHER;
    side->errors += run->outcome == OJB_OUTCOME_ERROR;
    side->seconds += run->seconds;
    if (run->outcome != OJB_OUTCOME_PASS || taker->turn.runs == 1)
        taker->turn.runs = 0;
}

static void add_pending(void *self, const OjbPoint *point, int runs)
{
    Taker *taker = self;
    OjbSideCount *side = side_at(taker, point);

    if (!side)
        return;
    side->pending = (unsigned)((int)side->pending + runs);
    if (runs > 0)
        taker->turn.runs -= MIN(taker->turn.runs, (unsigned)runs);
}

static void skip(void *self, const OjbPoint *point)
{
    Taker *taker = self;
    OjbSideCount *side = side_at(taker, point);

    if (side)
        side->untestable = true;
    taker->turn.runs = 0;
}

static void set_build(void *self, const OjbPoint *point, OjbBuildState state)
{
    const Taker *taker = self;
    const OjbSideCount *side = side_at(taker, point);

    if (state == OJB_BUILD_BROKEN)
        skip(self, point);
    else if (side)
        taker->builds[side - taker->turns->sides] = state;
}

bool ojb_turns_take(OjbRunner *runner, const OjbQuestion *question, const OjbTurns *turns,
                    bool *out_of_budget, GError **error)
{
    static const OjbPolicyMethods methods = {next, is_done, add_run, add_pending, skip, set_build};
    g_autofree OjbBuildState *builds = g_new0(OjbBuildState, turns->count);
    const OjbPolicy policy = {&methods, &(Taker){turns, builds}, turns->counts_others,
                              turns->takes_more_runs};

    return ojb_runner_follow(runner, question, &policy, out_of_budget, error);
}

bool ojb_describe_as_given(void *data, const OjbPoint *point G_GNUC_UNUSED, OjbRunSpec *spec,
                           GError **error G_GNUC_UNUSED)
{
    *spec = ojb_run_spec_copy(data);
    return true;
}

bool ojb_reproduce(OjbRunner *runner, const char *name, const OjbRunSpec *build, unsigned failures,
                   OjbSample *sample, GError **error)
{
    const OjbSampling sampling = {.runs = ojb_runner_session(runner)->recipe->search.reproduce_runs,
                                  .failures = failures};
    OjbRunSpec shown = *build;
    const OjbQuestion question = {name, ojb_describe_as_given, .data = &shown,
                                  .required = &sampling.point};

    shown.shows_failure = true;
    return ojb_runner_sample(runner, &question, &sampling, sample, error);
}
