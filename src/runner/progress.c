/* What the user is told while the loop works. */

#include "internal.h"

#include "ojbisect/base/signals.h"

#include <math.h>

#define SHOW_SECONDS 0.1

/* The runs of one build in one question. */
typedef struct {
    OjbTally tally;
    unsigned others;
} Counts;

static Counts *counts_of(const OjbRunner *runner, const char *question, const char *spec)
{
    g_autofree char *key = g_strconcat(question, "\n", spec, NULL);
    Counts *counts = g_hash_table_lookup(runner->tallies, key);

    if (!counts) {
        counts = g_new0(Counts, 1);
        g_hash_table_insert(runner->tallies, g_steal_pointer(&key), counts);
    }
    return counts;
}

static const Counts *count_run(const OjbRunner *runner, const OjbRun *run)
{
    Counts *counts = counts_of(runner, run->question, run->spec);

    ojb_tally_add(&counts->tally, ojb_tally_of(run->outcome));
    counts->others += run->outcome == OJB_OUTCOME_OTHER;
    return counts;
}

void ojb_progress_recall_run(OjbRunner *runner, const OjbRun *run)
{
    count_run(runner, run);
}

/* Returns NULL for a run that tells nothing new. */
static char *news_of(const OjbRun *run, const Counts *counts)
{
    const unsigned runs = ojb_tally_runs(counts->tally);
    const bool counted = run->outcome == OJB_OUTCOME_PASS || run->outcome == OJB_OUTCOME_FAIL;
    const bool has_symptom =
        run->signature && strcmp(run->signature, ojb_symptom_kind_names[OJB_SYMPTOM_UNKNOWN]) != 0;
    g_autofree char *symptom =
        has_symptom ? g_strdup_printf(" (%s)", run->signature) : g_strdup("");

    if (counted && isfinite(run->score))
        return runs == 1 ? g_strdup_printf("the first run scored %g", run->score) : NULL;
    if (run->outcome == OJB_OUTCOME_PASS && runs == 1)
        return g_strdup("the first run passed");
    if (run->outcome == OJB_OUTCOME_FAIL && runs == 1)
        return g_strconcat("the first run failed", symptom, NULL);
    if (run->outcome == OJB_OUTCOME_FAIL && counts->tally.failures == 1)
        return g_strdup_printf("run %u was the first to fail%s", runs, symptom);
    if (run->outcome == OJB_OUTCOME_OTHER && counts->others == 1)
        return g_strconcat("a run failed in a different way", symptom, NULL);
    return NULL;
}

void ojb_progress_tell_run(OjbLoop *loop, const OjbPointState *state, const OjbRun *run)
{
    g_autofree char *news = news_of(run, count_run(loop->runner, run));

    /* A search over methods or files tries too many variants of one build to name each. */
    if (news && !loop->question->skips_early)
        ojb_observer_note(loop->runner->observer, OJB_NOTE_STEP, "%s: %s", state->label, news);
}

static char *describe_step(const OjbLoop *loop, OjbTally *tally)
{
    static const char *const verbs[] = {"building", "preparing the test of", "testing"};

    if (loop->tasks->len == 0)
        return g_strdup("waiting to try again");
    /* While the oldest job has not started, probably none has. */
    g_autofree char *delay = ojb_job_get_delay(((const OjbTask *)loop->tasks->pdata[0])->job);
    if (delay)
        return g_strconcat("waiting: ", delay, NULL);
    const OjbTask *newest = loop->tasks->pdata[loop->tasks->len - 1];
    if (newest->kind == OJB_TASK_RUN && !loop->runner->recipe->test.metric)
        *tally = counts_of(loop->runner, loop->question->name, newest->state->spec_hash)->tally;
    return g_strconcat(verbs[newest->kind], " ", newest->state->label, NULL);
}

void ojb_progress_show(OjbLoop *loop)
{
    const OjbRunner *runner = loop->runner;
    const OjbPolicy *policy = loop->policy;

    if (!runner->observer || !runner->observer->progress ||
        ojb_clock() < loop->shown_at + SHOW_SECONDS)
        return;
    OjbProgress progress = {loop->stage, .spent = runner->session->spent, .expected = NAN};
    g_autofree char *step = describe_step(loop, &progress.tally);
    progress.step = step;
    if (policy->methods->show)
        policy->methods->show(policy->self, &progress);
    /* Until one run has been timed, there is nothing to base an estimate on. */
    if (runner->run_seconds.count == 0 && runner->recipe->test.cost == 0)
        progress.expected = NAN;
    runner->observer->progress(&progress, runner->observer->data);
    loop->shown_at = ojb_clock();
}
