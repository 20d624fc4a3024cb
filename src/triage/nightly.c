/*
 * Each test that has begun to fail in a nightly job, as a report. The job's own result says
 * nothing, since some test always fails.
 */

#include "nightly.h"
#include "onset.h"

#include "ojbisect/base/sha.h"
#include "ojbisect/base/signals.h"

/* A run of a test that hangs gets so many times its usual time, and at least ten minutes. */
#define HANG_FACTOR 5
#define LEAST_HANG_SECONDS 600

/* A failed run, and the one of its subtests that is meant, or NULL. */
typedef struct {
    const OjbNightRun *run;
    const char *subtest;
} Failure;

/* One test over the nights of one job. */
typedef struct {
    const OjbJenkins *jenkins;
    const GPtrArray *nights;
    const OjbNightRun *latest; /* its newest failure */
    const char *subtest;       /* or NULL */
    OjbTally *tallies;         /* for each night; other failures than that one do not count */
    double longest_pass;       /* in seconds */
} History;

static const OjbNight *night_at(const History *history, unsigned index)
{
    return history->nights->pdata[index];
}

static bool fails_alike(const OjbNightRun *run, const History *history)
{
    const OjbNightRun *latest = history->latest;

    if (!run->failure || run->hung != latest->hung || strcmp(run->test, latest->test) != 0)
        return false;
    if (history->subtest)
        return g_strv_contains((const char *const *)run->subtests, history->subtest);
    return !*run->subtests && (ojb_symptom_matches(run->failure, latest->failure) ||
                               ojb_symptom_matches(latest->failure, run->failure));
}

static bool passes(const OjbNightRun *run, const History *history)
{
    if (strcmp(run->test, history->latest->test) != 0)
        return false;
    return !run->failure || (history->subtest && *run->subtests && !fails_alike(run, history));
}

static void count_runs(History *history)
{
    for (unsigned i = 0; i < history->nights->len; i++) {
        const OjbNight *night = night_at(history, i);

        for (unsigned j = 0; night->commits && j < night->runs->len; j++) {
            const OjbNightRun *run = night->runs->pdata[j];

            history->tallies[i].failures += fails_alike(run, history);
            if (!passes(run, history))
                continue;
            history->tallies[i].passes++;
            if (run->seconds > history->longest_pass)
                history->longest_pass = run->seconds;
        }
    }
}

static const OjbNightRun *failure_on(const History *history, const OjbNight *night)
{
    for (unsigned i = 0; i < night->runs->len; i++) {
        if (fails_alike(night->runs->pdata[i], history))
            return night->runs->pdata[i];
    }
    return history->latest;
}

static bool have_same_sources(const OjbRecipe *recipe, const OjbNight *one, const OjbNight *other)
{
    for (unsigned i = 0; i < one->commits->count; i++) {
        const OjbPin *pin = &one->commits->pins[i];
        const char *commit = ojb_candidate_get(other->commits, pin->component);

        if (ojb_recipe_component(recipe, pin->component) && commit &&
            !ojb_sha_matches(commit, pin->commit))
            return false;
    }
    return true;
}

static bool good_end_failed(const OjbBot *bot, const json_t *memory)
{
    g_autoptr(json_t) hunt =
        ojb_bot_recall(bot, OJB_MEMORY_HUNT, ojb_json_get_text(memory, "hunt"), NULL);
    const unsigned id = ojb_json_get_count(hunt, "session");
    g_autoptr(OjbSession) session = id ? ojb_session_open(bot->store, id, NULL) : NULL;

    return session && ojb_result_status(session->result) == OJB_STATUS_NOT_IN_RANGE;
}

/*
 * Every night changes the estimate of a flaky test's rate, and a new good end would start a new
 * hunt. So the first choice stands until its hunt sees the good end fail.
 */
static unsigned choose_good(const OjbBot *bot, const History *history, const OjbOnset *onset,
                            const json_t *memory)
{
    const OjbNight *bad = night_at(history, onset->first_failure);
    const unsigned chosen = ojb_json_get_count(memory, "good");
    unsigned good = onset->good;

    for (unsigned i = 0; i < onset->first_failure; i++) {
        if (night_at(history, i)->number != chosen)
            continue;
        if (!good_end_failed(bot, memory))
            return i;
        good = MIN(good, ojb_onset_widen(history->tallies, onset->first_failure, i));
    }
    /* Sources that passed one night and failed another are not good. */
    while (have_same_sources(bot->recipe, night_at(history, good), bad)) {
        const unsigned earlier = ojb_onset_widen(history->tallies, onset->first_failure, good);

        if (earlier == good)
            break;
        good = earlier;
    }
    return good;
}

/* Subtests that began to fail together are one case, so all but the first get NULL. */
static OjbCase *add_case(OjbBot *bot, const History *history, unsigned number)
{
    const char *test = history->latest->test;
    g_autofree char *name =
        g_strdup_printf("%s #%u%s%s", history->jenkins->job, number, *test ? " " : "", test);
    g_autofree char *url = ojb_jenkins_build_url(history->jenkins, number);
    g_autofree char *label = ojb_url_label(url);

    if (ojb_case_find(bot->pass, OJB_SOURCE_JENKINS, name))
        return NULL;
    return ojb_case_add(bot->pass, OJB_SOURCE_JENKINS, name, label);
}

static bool read_test(OjbBot *bot, const History *history, GError **error)
{
    const OjbOnset onset = ojb_onset_find(history->tallies, history->nights->len);

    if (onset.kind == OJB_ONSET_NONE)
        return true;
    const OjbNight *bad = night_at(history, onset.first_failure);
    OjbCase *item = add_case(bot, history, bad->number);
    if (!item)
        return true;
    g_autofree char *key = ojb_case_key(item);
    g_autoptr(json_t) memory = ojb_bot_recall(bot, OJB_MEMORY_CASE, key, error);

    if (!memory)
        return false;
    if (onset.kind == OJB_ONSET_OLD) {
        /* Later nights can show that a failure is flaky, which does not end its hunt. */
        if (!ojb_case_restore_hunt(bot, item, memory, error))
            return false;
        if (!item->hunt)
            ojb_case_set_status(item, OJB_CASE_PASSED_OVER,
                                "it failed %u of its last %u runs, and the known nights do not "
                                "show when that began",
                                onset.since.failures, onset.since.failures + onset.since.passes);
        return true;
    }

    const OjbNight *good = night_at(history, choose_good(bot, history, &onset, memory));
    item->report =
        ojb_night_report(history->jenkins->job, good, bad, failure_on(history, bad), onset.since);
    item->report->subtest.value = g_strdup(history->subtest);
    item->nights = (OjbCaseNights){g_strdup(history->jenkins->job), good->number,
                                   night_at(history, onset.last_pass)->number, bad->number};
    if (history->latest->hung)
        item->timeout = MAX(HANG_FACTOR * history->longest_pass, LEAST_HANG_SECONDS);
    return true;
}

static bool names_tests(const GPtrArray *nights)
{
    for (unsigned i = 0; i < nights->len; i++) {
        const GPtrArray *runs = ((const OjbNight *)nights->pdata[i])->runs;

        if (runs->len > 0 && *((const OjbNightRun *)runs->pdata[0])->test)
            return true;
    }
    return false;
}

static void add_if_unseen(GArray *failures, GHashTable *seen, Failure failure)
{
    if (g_hash_table_add(seen, g_strjoin(" ", failure.run->test, failure.subtest, NULL)))
        g_array_append_val(failures, failure);
}

/* A job reruns the failed tests of jtreg as jdk_custom, which means other tests each night. */
static bool is_rerun(const OjbNightRun *run)
{
    return strstr(run->test, "_custom_") != NULL;
}

/* The newest Failure of each test and subtest. */
static GArray *latest_failures(const GPtrArray *nights)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GArray *failures = g_array_new(FALSE, FALSE, sizeof(Failure));
    /* In a job that runs tests, a failed build that names no test broke before it reached them. */
    const bool by_test = names_tests(nights);

    for (unsigned i = nights->len; i-- > 0;) {
        const OjbNight *night = nights->pdata[i];

        for (unsigned j = 0; night->commits && j < night->runs->len; j++) {
            const OjbNightRun *run = night->runs->pdata[j];

            if (!run->failure || (by_test && !*run->test) || is_rerun(run))
                continue;
            if (!*run->subtests)
                add_if_unseen(failures, seen, (Failure){run, NULL});
            for (char **subtest = run->subtests; *subtest; subtest++)
                add_if_unseen(failures, seen, (Failure){run, *subtest});
        }
    }
    return failures;
}

static bool read_job(OjbBot *bot, const char *job, GError **error)
{
    g_autoptr(OjbJenkins) jenkins =
        ojb_jenkins_new(bot->recipe->triage.jenkins_url, job, bot->observer);
    g_autoptr(GPtrArray) nights = ojb_nights_read(bot, jenkins, error);

    if (!nights)
        return false;
    const OjbNight *last = nights->len ? nights->pdata[nights->len - 1] : NULL;
    if (last && !last->commits && last->runs->len > 0 && names_tests(nights))
        ojb_observer_note(bot->observer, OJB_NOTE_WARNING,
                          "%s #%u does not show the commits of its JDK, so it is left out", job,
                          last->number);

    g_autoptr(GArray) failures = latest_failures(nights);
    for (unsigned i = 0; i < failures->len; i++) {
        g_autofree OjbTally *tallies = g_new0(OjbTally, nights->len);
        const Failure *failure = &g_array_index(failures, Failure, i);
        History history = {jenkins, nights, failure->run, failure->subtest, tallies};

        count_runs(&history);
        if (!read_test(bot, &history, error))
            return false;
    }
    return true;
}

bool ojb_bot_read_nightly(OjbBot *bot, GError **error)
{
    for (char **job = bot->recipe->triage.jenkins_jobs; job && *job; job++) {
        g_autoptr(GError) cause = NULL;
        const bool read = read_job(bot, *job, &cause);

        if (!ojb_signals_check(error))
            return false;
        if (!read)
            ojb_bot_problem(bot, "cannot read the Jenkins job %s: %s", *job, cause->message);
    }
    return true;
}
