#include "internal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/builds/format_1.h"
#include "ojbisect/builds/key.h"

#define FULL_BYTES (16U << 20)
/* After so many failed builds in a row, one that worked before is tried. */
#define BUILDS_TO_DOUBT 3U

bool ojb_health_can_run_again(const OjbHealth *health)
{
    return health->worked.candidate || health->worked.product;
}

bool ojb_health_doubts_builds(const OjbHealth *health)
{
    return health->built && health->failed_builds >= BUILDS_TO_DOUBT
                                                         << MIN(health->false_alarms, 8);
}

bool ojb_health_in_doubt(const OjbHealth *health)
{
    return !health->checking &&
           (ojb_health_doubts_builds(health) ||
            (ojb_health_can_run_again(health) && health->unusable_runs >= OJB_MAX_STREAK));
}

void ojb_mean_add(OjbMean *mean, double value)
{
    mean->mean += (value - mean->mean) / ++mean->count;
}

bool ojb_runner_keeps_folder(OjbRunner *runner, const OjbRun *run)
{
    const char *candidate = run->candidate ? run->candidate : "";
    const unsigned kept = GPOINTER_TO_UINT(g_hash_table_lookup(runner->kept, candidate));
    const unsigned limit = runner->recipe->storage.keep_failures;
    /* At most one folder of another failure is kept, so that there is room for the hunted one. */
    const bool keeps = run->outcome == OJB_OUTCOME_FAIL
                           ? kept < limit
                           : run->outcome == OJB_OUTCOME_OTHER && kept == 0 && limit > 1;

    if (keeps)
        g_hash_table_insert(runner->kept, g_strdup(candidate), GUINT_TO_POINTER(kept + 1));
    return keeps;
}

static bool recall_earlier_work(OjbRunner *runner, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(runner->session, NULL, error);

    if (!records)
        return false;
    for (unsigned i = 0; i < records->builds->len; i++) {
        const OjbBuildRecord *build = &g_array_index(records->builds, OjbBuildRecord, i);

        if (build->outcome == OJB_BUILT && build->executed)
            ojb_mean_add(&runner->build_seconds, build->seconds);
    }
    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbRun *run = &g_array_index(records->runs, OjbRun, i);

        ojb_runner_keeps_folder(runner, run);
        ojb_progress_recall_run(runner, run);
        if (run->outcome != OJB_OUTCOME_ERROR)
            ojb_mean_add(&runner->run_seconds, run->seconds);
    }
    runner->swept = records->jobs->len == 0;
    return !runner->session->lock || ojb_cache_migrate(runner->session, records, error);
}

OjbRunner *ojb_runner_new(OjbSession *session, const OjbSymptom *hunted,
                          const OjbObserver *observer, GError **error)
{
    const char *state = ojb_store_folder(session->store);
    g_autoptr(OjbRunner) runner = g_new(OjbRunner, 1);

    *runner = (OjbRunner){
        .session = session,
        .recipe = session->recipe,
        .observer = observer,
        .history = ojb_history_open(session->recipe, state, observer),
        .judge = ojb_judge_new(&session->recipe->test, hunted, error),
        .cache = ojb_path_cache(state),
        .test_dirs = ojb_path_test_dirs(session->dir),
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .tallies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .began = (double)g_get_real_time() / 1e6,
        .identity = g_strdup_printf("%u-%" G_GINT64_FORMAT, session->id, session->started),
        .clock_base = ojb_clock() - session->spent,
    };
    return runner->judge && recall_earlier_work(runner, error) ? g_steal_pointer(&runner) : NULL;
}

void ojb_runner_free(OjbRunner *runner)
{
    if (!runner)
        return;
    g_autoptr(GError) error = NULL;
    /* Test material stays for a resume, and for jobs that a farm may still be running. */
    if (!ojb_runner_over_budget(runner) && !ojb_signals_caught() && runner->swept)
        ojb_test_dirs_drop(runner);
    if (!ojb_session_save_spent(runner->session, &error) ||
        (runner->recipe_key && !ojb_runner_prune(runner, runner->recipe->storage.cache, &error)))
        ojb_observer_note(runner->observer, OJB_NOTE_WARNING, "%s", error->message);
    ojb_history_free(runner->history);
    ojb_judge_free(runner->judge);
    g_hash_table_unref(runner->sources);
    g_hash_table_unref(runner->kept);
    g_hash_table_unref(runner->tallies);
    g_free(runner->bad_end);
    g_free(runner->good_end);
    ojb_candidate_free(runner->health.built);
    ojb_run_spec_clear(&runner->health.worked);
    json_decref(runner->prices);
    ojb_candidate_free(runner->last_built);
    g_free(runner->identity);
    g_clear_pointer(&runner->released, ojb_candidate_free);
    g_free(runner->cache);
    g_free(runner->recipe_key);
    g_free(runner->test_dirs);
    g_free(runner);
}

OjbSession *ojb_runner_session(const OjbRunner *runner)
{
    return runner->session;
}

const OjbObserver *ojb_runner_observer(const OjbRunner *runner)
{
    return runner->observer;
}

OjbHistory *ojb_runner_history(const OjbRunner *runner)
{
    return runner->history;
}

OjbJudge *ojb_runner_judge(const OjbRunner *runner)
{
    return runner->judge;
}

void ojb_runner_warn(OjbRunner *runner, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *sentence = g_strdup_vprintf(format, args);
    va_end(args);
    if (ojb_result_warn(runner->session->result, sentence))
        ojb_observer_note(runner->observer, OJB_NOTE_WARNING, "%s", sentence);
}

bool ojb_runner_over_budget(OjbRunner *runner)
{
    OjbSession *session = runner->session;
    const double budget = runner->recipe->search.budget;

    session->spent = ojb_clock() - runner->clock_base;
    return budget > 0 && session->spent - session->budget_from >= budget;
}

bool ojb_runner_disk_is_full(const OjbRunner *runner)
{
    return ojb_disk_free(runner->session->dir) < MIN(runner->recipe->storage.min_free, FULL_BYTES);
}

bool ojb_runner_prune(OjbRunner *runner, uint64_t limit, GError **error)
{
    g_autoptr(GPtrArray) evicted = ojb_cache_prune(runner->cache, limit, false, error);

    return evicted != NULL;
}

char *ojb_runner_key(OjbRunner *runner, const OjbRunSpec *spec, GError **error)
{
    if (!runner->recipe_key)
        runner->recipe_key = ojb_key_of_recipe(runner->recipe, error);
    if (!runner->recipe_key)
        return NULL;
    return spec->key ? g_strdup(spec->key)
                     : ojb_key_of_build(runner->recipe, runner->recipe_key, spec->candidate,
                                        spec->clean ? runner->identity : NULL);
}

static bool acquire(OjbRunner *runner, const OjbRunSpec *spec, OjbProduct **product, GError **error)
{
    g_autofree char *key = ojb_runner_key(runner, spec, error);

    return key && ojb_cache_acquire(runner->cache, key, product, error);
}

bool ojb_runner_product(OjbRunner *runner, const OjbRunSpec *spec, OjbProduct **product,
                        GError **error)
{
    *product = NULL;
    /*
     * A product folder that the user named may be a cache entry, and must then be locked like one.
     */
    if (spec->product) {
        g_autofree char *entry = g_path_get_dirname(spec->product);
        g_autofree char *folder = g_path_get_dirname(entry);
        g_autofree char *key = g_path_get_basename(entry);

        return strcmp(folder, runner->cache) != 0 ||
               ojb_cache_acquire(runner->cache, key, product, error);
    }
    if (spec->key)
        return acquire(runner, spec, product, error);

    /* Only this session's clean builds count: nobody can tell what has changed since another's. */
    if (!acquire(runner, &(OjbRunSpec){spec->candidate, .clean = true}, product, error))
        return false;
    if (!*product && !acquire(runner, &(OjbRunSpec){spec->candidate}, product, error))
        return false;
    if (*product && spec->clean && g_strcmp0((*product)->clean_in, runner->identity) != 0)
        g_clear_pointer(product, ojb_product_free);
    return true;
}

typedef struct {
    OjbSuspect leader; /* at position 0 if the good end most likely fails too */
    OjbProblem *next;
} Carrying;

static void carry(const OjbPoint *point, OjbTally tally, void *data)
{
    const Carrying *carrying = data;
    const bool bad = point->at[carrying->leader.chain] >= carrying->leader.position;

    ojb_tally_add(bad ? &carrying->next->known_bad : &carrying->next->known_good, tally);
}

bool ojb_runner_carry_rates(OjbRunner *runner, const char *question, OjbSearch *search,
                            OjbProblem *next, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(runner->session, question, error);
    g_autoptr(GArray) suspects = ojb_search_suspects(search);
    Carrying carrying = {.next = next};

    if (!records)
        return false;
    if (suspects->len > 0 &&
        g_array_index(suspects, OjbSuspect, 0).probability > ojb_search_base_probability(search))
        carrying.leader = g_array_index(suspects, OjbSuspect, 0);
    ojb_evidence_each(records, carry, &carrying);
    return true;
}
