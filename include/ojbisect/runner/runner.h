#pragma once

/*
 * The one loop of the product: ask what to try, build it, run it, record it. Every question is
 * first answered from the runs stored under its name, so asking the same questions again after a
 * kill is all that resuming takes. A name must therefore fix what its points mean.
 */

#include "ojbisect/base/observer.h"
#include "ojbisect/builds/cache.h"
#include "ojbisect/git/history.h"
#include "ojbisect/runner/evidence.h"
#include "ojbisect/runner/policy.h"
#include "ojbisect/verdict/judge.h"

typedef struct OjbRunner OjbRunner;

/* The session is claimed. It, the symptom to hunt (or NULL) and the observer must outlive it. */
OjbRunner *ojb_runner_new(OjbSession *session, const OjbSymptom *hunted,
                          const OjbObserver *observer, GError **error);
/* Stores the time spent. */
void ojb_runner_free(OjbRunner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbRunner, ojb_runner_free)

OjbSession *ojb_runner_session(const OjbRunner *runner);
const OjbObserver *ojb_runner_observer(const OjbRunner *runner);
/* Clones nothing until it is used. */
OjbHistory *ojb_runner_history(const OjbRunner *runner);
OjbJudge *ojb_runner_judge(const OjbRunner *runner);
/* Says it once in a session, and keeps it for the result. */
G_GNUC_PRINTF(2, 3) void ojb_runner_warn(OjbRunner *runner, const char *format, ...);

/*
 * From now on only one failure counts, and result->focus says which. It is learned from the runs of
 * `bad`, and from runs with OjbRunSpec.shows_failure. Either candidate may be NULL.
 */
void ojb_runner_keep_to_failure(OjbRunner *runner, const OjbCandidate *bad,
                                const OjbCandidate *good);

/* Every run gets test.options, the settings of test.use, and the one in result->setting. */
void ojb_session_add_settings(const OjbSession *session, OjbRunSpec *spec);
OjbSetting *ojb_setting_of_recipe(const OjbSettingRecipe *written);
/* A setting that applies both of these. `first` may be NULL. */
OjbSetting *ojb_setting_join(const OjbSetting *first, const OjbSetting *second);
void ojb_setting_apply(const OjbSetting *setting, OjbRunSpec *spec);

/* Gives each point its run specification. */
typedef struct {
    const char *name; /* "STAGE" or "STAGE:DETAIL" */
    /* Fills in a zeroed specification. It is asked once for a point, each time the loop runs. */
    bool (*describe)(void *data, const OjbPoint *point, OjbRunSpec *spec, GError **error);
    /*
     * May be NULL. It reads what a run left in run->dir and run->log, and may overrule the judge.
     * An error stops the question, and the run is then not recorded.
     */
    bool (*review)(void *data, const OjbPoint *point, const OjbRun *run, OjbRunVerdict *verdict,
                   GError **error);
    void *data;
    /* NULL, or the point that must work: if it cannot be built or run, that is a machine error. */
    const OjbPoint *required;
    bool skippable;   /* a person can skip its candidates */
    bool skips_early; /* many of its points are expected not to work: see OjbSkipRule */
} OjbQuestion;

/* Tells a new policy the question's stored records, and runs what it asks for until it is done. */
OJB_MUST_CHECK bool ojb_runner_follow(OjbRunner *runner, const OjbQuestion *question,
                                      const OjbPolicy *policy, bool *out_of_budget, GError **error);

/*
 * For a stage that is about to give up on what it could not build or test. If nothing has worked
 * since, this repeats something that did, and it is a machine error if that fails now.
 */
OJB_MUST_CHECK bool ojb_runner_rule_out_outage(OjbRunner *runner, bool *out_of_budget,
                                               GError **error);

/*
 * Adds the stored evidence to a search that has none, and drives it to its end. *status is the
 * search's, or OUT_OF_BUDGET.
 */
OJB_MUST_CHECK bool ojb_runner_search(OjbRunner *runner, const OjbQuestion *question,
                                      OjbSearch *search, OjbStatus *status, GError **error);
/*
 * Adds a finished question's runs to known_bad and known_good of `next`, on the assumption that
 * the search's leader is right, so that the next question starts from what is known of the rates.
 */
OJB_MUST_CHECK bool ojb_runner_carry_rates(OjbRunner *runner, const char *question,
                                           OjbSearch *search, OjbProblem *next, GError **error);

/* When to stop running one point. Stored runs count. */
typedef struct {
    OjbPoint point;
    unsigned runs;     /* that were evidence; 0 only builds it */
    unsigned failures; /* or as soon as it has failed this often; 0: never */
    bool count_others; /* other failures count as runs too, and never skip the point */
} OjbSampling;

typedef struct {
    OjbTally tally;
    unsigned others;
    bool untestable; /* it does not build, or was skipped */
    bool out_of_budget;
} OjbSample;

OJB_MUST_CHECK bool ojb_runner_sample(OjbRunner *runner, const OjbQuestion *question,
                                      const OjbSampling *sampling, OjbSample *sample,
                                      GError **error);

/* The build's entry in the cache, in use until it is freed. *product is NULL if it has none. */
OJB_MUST_CHECK bool ojb_runner_product(OjbRunner *runner, const OjbRunSpec *spec,
                                       OjbProduct **product, GError **error);
/*
 * If the test uses sources, every product that is a folder gets those of the commits in this one's
 * `release` file. Only the first call counts, and the first such product makes it by itself.
 */
OJB_MUST_CHECK bool ojb_runner_take_tests_of(OjbRunner *runner, const char *product,
                                             GError **error);
/* The variables that the test gets, as "NAME=value", except those that differ from run to run. */
GStrv ojb_runner_environment(OjbRunner *runner, const OjbRunSpec *spec, GError **error);
