/* The policy that runs one point a number of times. It ignores the question's other points. */

#include "ojbisect/runner/runner.h"

typedef struct {
    const OjbSampling *sampling;
    OjbSample *sample;
    int pending;
    OjbBuildState build;
} Sampler;

static unsigned runs_lacking(const Sampler *sampler)
{
    const OjbSampling *sampling = sampler->sampling;
    const OjbSample *sample = sampler->sample;
    const unsigned done = sample->tally.passes + sample->tally.failures +
                          (sampling->count_others ? sample->others : 0);

    if (sampling->failures > 0 && sample->tally.failures >= sampling->failures)
        return 0;
    return sampling->runs - MIN(done, sampling->runs);
}

static bool is_done(void *self)
{
    const Sampler *sampler = self;

    return sampler->sample->untestable ||
           (sampler->sampling->runs > 0 ? runs_lacking(sampler) == 0
                                        : sampler->build == OJB_BUILD_READY);
}

static OjbAction next(void *self, bool can_run, bool can_build)
{
    const Sampler *sampler = self;
    const OjbPoint point = sampler->sampling->point;
    const gint64 wanted = (gint64)runs_lacking(sampler) - sampler->pending;

    if (is_done(self))
        return (OjbAction){OJB_ACTION_DONE};
    if (sampler->build == OJB_BUILD_UNTRIED && can_build)
        return (OjbAction){OJB_ACTION_BUILD, point, 1};
    if (sampler->build == OJB_BUILD_READY && can_run && wanted > 0)
        return (OjbAction){OJB_ACTION_RUN, point, (unsigned)wanted};
    return (OjbAction){OJB_ACTION_WAIT};
}

static void add_run(void *self, const OjbPoint *point, const OjbRun *run)
{
    const Sampler *sampler = self;

    if (!ojb_point_equal(point, &sampler->sampling->point))
        return;
    ojb_tally_add(&sampler->sample->tally, ojb_tally_of(run->outcome));
    sampler->sample->others += run->outcome == OJB_OUTCOME_OTHER;
}

static void add_pending(void *self, const OjbPoint *point, int runs)
{
    Sampler *sampler = self;

    if (ojb_point_equal(point, &sampler->sampling->point))
        sampler->pending += runs;
}

static void skip(void *self, const OjbPoint *point)
{
    const Sampler *sampler = self;

    sampler->sample->untestable |= ojb_point_equal(point, &sampler->sampling->point);
}

static void set_build(void *self, const OjbPoint *point, OjbBuildState state)
{
    Sampler *sampler = self;

    if (state == OJB_BUILD_BROKEN)
        skip(self, point);
    else if (ojb_point_equal(point, &sampler->sampling->point))
        sampler->build = state;
}

bool ojb_runner_sample(OjbRunner *runner, const OjbQuestion *question, const OjbSampling *sampling,
                       OjbSample *sample, GError **error)
{
    static const OjbPolicyMethods methods = {next, is_done, add_run, add_pending, skip, set_build};
    const OjbPolicy policy = {&methods, &(Sampler){sampling, sample}, sampling->count_others};

    *sample = (OjbSample){0};
    return ojb_runner_follow(runner, question, &policy, &sample->out_of_budget, error);
}
