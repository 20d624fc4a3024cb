#include "ojbisect/hunt/manual.h"

#include "../details.h"
#include "choice.h"

#include "ojbisect/base/text.h"
#include "ojbisect/git/workspace.h"

bool ojb_manual_start(OjbSession *session, GError **error)
{
    session->request->manual = true;
    return ojb_session_save(session, error);
}

static char *label_of(const OjbHunt *hunt, const OjbManualResult *entry)
{
    g_autoptr(OjbCandidate) candidate = ojb_candidate_parse(entry->candidate, NULL);

    return candidate ? ojb_timeline_label(hunt->timeline, candidate) : g_strdup(entry->candidate);
}

static char *asked_text_of(const OjbManualStep *task)
{
    g_autofree char *point = ojb_point_text(&task->point);
    g_autofree char *candidate = ojb_candidate_text(task->candidate);

    return ojb_manual_asked_text(task->question, point, candidate);
}

/* Leaves task->candidate NULL if the search is over. */
static bool choose(const OjbHunt *hunt, OjbManualStep *task, GError **error)
{
    g_autoptr(GArray) steps = ojb_manual_choose(hunt, 1, error);

    if (steps && steps->len > 0) {
        *task = g_array_index(steps, OjbManualStep, 0);
        g_array_index(steps, OjbManualStep, 0) = (OjbManualStep){0};
    }
    return steps != NULL;
}

static bool describe(void *data, const OjbPoint *point G_GNUC_UNUSED, OjbRunSpec *subject,
                     GError **error G_GNUC_UNUSED)
{
    const OjbManualStep *task = data;

    subject->candidate = ojb_candidate_copy(task->candidate);
    subject->clean = task->clean;
    return true;
}

/* Leaves task->product NULL if the candidate does not build. */
static bool build_task(const OjbHunt *hunt, const OjbObserver *observer, OjbManualStep *task,
                       GError **error)
{
    const OjbPoint end = ojb_timeline_end(hunt->timeline);
    const OjbQuestion question = {task->question ? task->question : OJB_COMMIT_QUESTION, describe,
                                  .data = task, .required = task->question ? NULL : &end};
    const OjbRunSpec subject = {.candidate = task->candidate, .clean = task->clean};
    g_autoptr(OjbRunner) runner = ojb_runner_new(hunt->session, hunt->symptom, observer, error);
    g_autoptr(OjbProduct) product = NULL;
    OjbSample sample = {0};

    if (!runner ||
        !ojb_runner_sample(runner, &question, &(OjbSampling){task->point}, &sample, error) ||
        !ojb_runner_product(runner, &subject, &product, error))
        return false;
    if (product)
        task->product = g_strdup(product->path);
    else if (sample.out_of_budget)
        return ojb_fail_usage(error, "the session's budget is used up; build the candidate "
                                     "yourself, or go on with 'ojbisect resume --budget TIME'");
    else if (!sample.untestable)
        return ojb_fail_machine(error, "the product has left the cache; raise storage.cache");
    return true;
}

static bool choose_built(const OjbHunt *hunt, const OjbObserver *observer, OjbManualStep *task,
                         GError **error)
{
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (!ojb_recipe_can_build(hunt->session->recipe))
        return ojb_fail_usage(error, "--build needs a build command, and the session's recipe has "
                                     "none; give one to 'ojbisect start' with --build CMD");
    while (!task->product) {
        ojb_task_clear(task);
        if (!choose(hunt, task, error))
            return false;
        if (!task->candidate)
            return true;
        if (!g_hash_table_add(tried, asked_text_of(task)))
            return ojb_fail_machine(error, "cannot build the candidate; see 'ojbisect log'");
        if (!build_task(hunt, observer, task, error))
            return false;
    }
    return true;
}

static bool check_out(const OjbSession *session, const OjbObserver *observer, OjbManualStep *task,
                      GError **error)
{
    g_autoptr(OjbHistory) history =
        ojb_history_open(session->recipe, ojb_store_folder(session->store), observer);
    g_autofree char *conflict = NULL;

    task->workspace = ojb_path_manual_workspace(session->dir);
    if (!ojb_workspace_checkout(history, task->workspace, task->candidate, OJB_SOURCES_ALL,
                                &conflict, error))
        return false;
    if (conflict)
        ojb_observer_note(observer, OJB_NOTE_WARNING,
                          "%s; fix it in the workspace, or run 'ojbisect skip'", conflict);
    return true;
}

/* Choosing may have changed the culprit or its inner commit, whose author the result shows. */
static bool save(const OjbHunt *hunt, GError **error)
{
    ojb_details_describe_culprits(hunt->session, NULL);
    return ojb_session_save(hunt->session, error);
}

bool ojb_manual_next(const OjbHunt *hunt, OjbPreparation preparation, const OjbObserver *observer,
                     OjbManualStep *task, GError **error)
{
    const bool build = preparation & OJB_PREPARE_BUILD;

    hunt->session->request->names_only = preparation == 0;
    if (!(build ? choose_built(hunt, observer, task, error) : choose(hunt, task, error)))
        return false;
    if (!task->candidate)
        return save(hunt, error);
    if ((preparation & OJB_PREPARE_CHECKOUT) && !check_out(hunt->session, observer, task, error))
        return false;
    g_autofree char *point = asked_text_of(task);
    /* The budget limits the machine's time, not a person's. */
    hunt->session->result->out_of_budget = false;
    ojb_member_add_text(&hunt->session->request->asked, point);
    return save(hunt, error);
}

GArray *ojb_manual_offer(const OjbHunt *hunt, unsigned count, GError **error)
{
    hunt->session->request->names_only = true;
    g_autoptr(GArray) steps = ojb_manual_choose(hunt, count, error);

    if (!steps)
        return NULL;
    if (steps->len > 0) {
        g_autofree char *first = asked_text_of(&g_array_index(steps, OjbManualStep, 0));

        hunt->session->result->out_of_budget = false;
        ojb_member_add_text(&hunt->session->request->asked,
                            steps->len > 1 ? OJB_ASKED_SEVERAL : first);
    }
    return save(hunt, error) ? g_steal_pointer(&steps) : NULL;
}

static bool reconsider(const OjbHunt *hunt, GError **error)
{
    if (!ojb_manual_reconsider(hunt, error))
        return false;
    return save(hunt, error);
}

static OjbManualResult last_entry(const OjbRecords *records)
{
    return g_array_index(records->entries, OjbManualResult, records->entries->len - 1);
}

/* Tells the user what the last command recorded or took back. */
static void tell(const OjbHunt *hunt, const OjbRecords *records, const char *verb,
                 const OjbObserver *observer)
{
    const OjbManualResult last = last_entry(records);
    g_autofree char *label = label_of(hunt, &last);
    unsigned failures = 0;
    unsigned runs = 0;
    unsigned count = 0;

    for (unsigned i = 0; i < records->entries->len; i++) {
        const OjbManualResult *entry = &g_array_index(records->entries, OjbManualResult, i);

        count += entry->batch == last.batch;
        failures += entry->batch == last.batch ? entry->tally.failures : 0;
        runs += entry->batch == last.batch ? entry->tally.failures + entry->tally.passes : 0;
    }
    if (last.kind == OJB_ENTRY_RUNS)
        ojb_observer_note(observer, OJB_NOTE_STEP, "%s %u failure%s in %u run%s for %s", verb,
                          failures, ojb_text_plural(failures), runs, ojb_text_plural(runs), label);
    else if (count > 1)
        ojb_observer_note(observer, OJB_NOTE_STEP, "%s '%s' for %u candidates", verb,
                          ojb_entry_kind_names[last.kind], count);
    else
        ojb_observer_note(observer, OJB_NOTE_STEP, "%s '%s' for %s", verb,
                          ojb_entry_kind_names[last.kind], label);
}

/*
 * Unlike `git bisect good`, a verdict does not check out the next candidate, so people may give two
 * for the same one.
 */
static void warn_of_contradiction(const OjbRecords *records, const OjbObserver *observer)
{
    const OjbManualResult last = last_entry(records);
    const OjbEntryKind opposite = last.kind == OJB_ENTRY_GOOD ? OJB_ENTRY_BAD : OJB_ENTRY_GOOD;

    if (last.kind != OJB_ENTRY_GOOD && last.kind != OJB_ENTRY_BAD)
        return;
    for (unsigned i = 0; i < records->entries->len; i++) {
        const OjbManualResult *entry = &g_array_index(records->entries, OjbManualResult, i);

        if (entry->kind != opposite || strcmp(entry->point, last.point) != 0 ||
            strcmp(entry->question, last.question) != 0)
            continue;
        ojb_observer_note(observer, OJB_NOTE_WARNING,
                          "this candidate was called %s before; if you meant another, run "
                          "'ojbisect undo' and then 'ojbisect next'",
                          ojb_entry_kind_names[opposite]);
        return;
    }
}

/* Stores each of the entries for each of the places, in one batch. */
static bool store_entries(const OjbHunt *hunt, const OjbManualPlace *places, unsigned n_places,
                          const OjbManualResult *given, unsigned count, GError **error)
{
    const OjbPoint end = ojb_timeline_end(hunt->timeline);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(OjbManualResult));

    for (const OjbManualPlace *place = places; place < places + n_places; place++) {
        const char *question = place->question ? place->question : ojb_hunt_question(hunt->session);

        if (given->kind == OJB_ENTRY_SKIP && !place->question &&
            ojb_point_equal(&place->point, &end))
            return ojb_fail_usage(error,
                                  "cannot skip the failing end of the range: run 'ojbisect bad' if "
                                  "it is known to fail, or start again with another end");

        char *point = ojb_point_text(&place->point);
        char *candidate = ojb_candidate_text(place->candidate);
        g_ptr_array_add(texts, point);
        g_ptr_array_add(texts, candidate);
        for (unsigned i = 0; i < count; i++) {
            const OjbManualResult entry = {question,      point,          candidate,
                                           given[i].kind, given[i].tally, given[i].host};

            g_array_append_val(entries, entry);
        }
    }
    return ojb_records_add_entries(hunt->session, (const OjbManualResult *)entries->data,
                                   entries->len, error);
}

static bool is_recorded(const OjbSessionRequest *request, const char *digest)
{
    for (unsigned i = 0; i < request->logs->len; i++) {
        if (g_strcmp0(((const OjbRecordedLog *)request->logs->pdata[i])->digest, digest) == 0)
            return true;
    }
    return false;
}

/* Follows up the batch that was just stored. */
static bool take_in(const OjbHunt *hunt, const char *digest, const OjbObserver *observer,
                    GError **error)
{
    OjbSessionRequest *request = hunt->session->request;
    g_autoptr(OjbRecords) records = ojb_records_load(hunt->session, NULL, error);

    if (!records)
        return false;
    if (digest) {
        OjbRecordedLog *log = ojb_struct_append(&ojb_recorded_log_type, &request->logs);

        *log = (OjbRecordedLog){g_strdup(digest), last_entry(records).batch};
    }
    tell(hunt, records, "recorded", observer);
    warn_of_contradiction(records, observer);
    return reconsider(hunt, error);
}

bool ojb_manual_add(const OjbHunt *hunt, const OjbManualPlace *place,
                    const OjbManualResult *entries, unsigned count, const char *digest,
                    const OjbObserver *observer, GError **error)
{
    if (is_recorded(hunt->session->request, digest))
        return ojb_fail_usage(error, "this log is recorded already, and its runs count only once");
    return store_entries(hunt, place, 1, entries, count, error) &&
           take_in(hunt, digest, observer, error);
}

bool ojb_manual_add_verdicts(const OjbHunt *hunt, const GArray *places, OjbEntryKind kind,
                             const OjbObserver *observer, GError **error)
{
    return store_entries(hunt, (const OjbManualPlace *)places->data, places->len,
                         &(OjbManualResult){.kind = kind}, 1, error) &&
           take_in(hunt, NULL, observer, error);
}

static void forget_log(const OjbSession *session, unsigned batch)
{
    GPtrArray *logs = session->request->logs;

    for (unsigned i = logs->len; i-- > 0;) {
        if (((const OjbRecordedLog *)logs->pdata[i])->batch == batch)
            g_ptr_array_remove_index(logs, i);
    }
}

/* Drops what was asked after that point, if it was asked at all. True if that changes the last. */
static bool rewind_to(const OjbSession *session, const char *point)
{
    GStrv asked = session->request->asked;
    const unsigned count = g_strv_length(asked);
    unsigned kept = count;

    if (count > 0 && strcmp(asked[count - 1], OJB_ASKED_SEVERAL) == 0)
        return false;
    while (kept > 0 && strcmp(asked[kept - 1], point) != 0)
        kept--;
    for (unsigned i = kept; kept > 0 && i < count; i++)
        g_clear_pointer(&asked[i], g_free);
    return kept > 0 && kept < count;
}

bool ojb_manual_undo(const OjbHunt *hunt, const OjbObserver *observer, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(hunt->session, NULL, error);

    if (!records)
        return false;
    if (records->entries->len == 0)
        return ojb_fail_usage(error,
                              "nothing to undo: session %u has no result that was entered "
                              "by hand",
                              hunt->session->id);
    const OjbManualResult last = last_entry(records);
    if (!ojb_records_remove_batch(hunt->session, last.batch, error))
        return false;
    forget_log(hunt->session, last.batch);
    tell(hunt, records, "took back", observer);
    const bool first = strcmp(last.question, OJB_COMMIT_QUESTION) == 0;
    g_autofree char *asked =
        ojb_manual_asked_text(first ? NULL : last.question, last.point, last.candidate);
    if (rewind_to(hunt->session, asked))
        ojb_observer_note(observer, OJB_NOTE_WARNING,
                          "the next result without --at is recorded for that candidate again; run "
                          "'ojbisect next' to check it out");
    return reconsider(hunt, error);
}
