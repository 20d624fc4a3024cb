#include "counts.h"

/* An array whose rows are found by name. */
typedef struct {
    GArray *rows;
    GHashTable *places;
} Index;

static Index index_new(size_t row_size)
{
    return (Index){g_array_new(FALSE, TRUE, (unsigned)row_size),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

/* A new row is all zeros. The pointer holds until the next call. */
static void *index_row(Index *index, const char *name)
{
    size_t place = GPOINTER_TO_UINT(g_hash_table_lookup(index->places, name));

    if (place == 0) {
        place = g_array_set_size(index->rows, index->rows->len + 1)->len;
        g_hash_table_insert(index->places, g_strdup(name), GUINT_TO_POINTER(place));
    }
    return index->rows->data + (place - 1) * g_array_get_element_size(index->rows);
}

static GArray *index_finish(Index *index, GCompareFunc order)
{
    g_hash_table_unref(index->places);
    g_array_sort(index->rows, order);
    return index->rows;
}

OjbTally ojb_event_tally(const OjbEvent *event)
{
    if (event->run)
        return ojb_tally_of(event->run->outcome);
    return event->entry && event->entry->kind == OJB_ENTRY_RUNS ? event->entry->tally
                                                                : (OjbTally){0};
}

void ojb_count_totals(OjbSummary *summary)
{
    summary->runs = summary->records->runs->len;
    for (unsigned i = 0; i < summary->events->len; i++) {
        const OjbEvent *event = &g_array_index(summary->events, OjbEvent, i);
        const OjbTally tally = ojb_event_tally(event);

        ojb_tally_add(&summary->tally, tally);
        summary->builds += event->build && event->build->executed;
        summary->entered += event->entry ? ojb_tally_runs(tally) : 0;
    }
}

char *ojb_event_subject(const OjbEvent *event)
{
    return g_strconcat(event->question, "\n", event->point, NULL);
}

static GHashTable *failing_subjects(const GArray *events)
{
    GHashTable *failing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (unsigned i = 0; i < events->len; i++) {
        const OjbEvent *event = &g_array_index(events, OjbEvent, i);

        if (ojb_event_tally(event).failures)
            g_hash_table_add(failing, ojb_event_subject(event));
    }
    return failing;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const OjbHostCount *)a)->name, ((const OjbHostCount *)b)->name);
}

GArray *ojb_count_hosts(const GArray *events)
{
    g_autoptr(GHashTable) failing = failing_subjects(events);
    Index index = index_new(sizeof(OjbHostCount));

    for (unsigned i = 0; i < events->len; i++) {
        const OjbEvent *event = &g_array_index(events, OjbEvent, i);
        const OjbTally tally = ojb_event_tally(event);
        const char *name = event->host && *event->host ? event->host : "(unnamed)";

        if (!event->run && ojb_tally_runs(tally) == 0)
            continue;
        g_autofree char *subject = ojb_event_subject(event);
        OjbHostCount *host = index_row(&index, name);
        host->name = name;
        host->others += ojb_tally_runs(tally) == 0;
        ojb_tally_add(&host->tally, tally);
        if (g_hash_table_contains(failing, subject))
            ojb_tally_add(&host->exposed, tally);
    }
    return index_finish(&index, by_name);
}

static int by_outcome_and_count(const void *a, const void *b)
{
    const OjbSymptomCount *first = a;
    const OjbSymptomCount *second = b;

    if (first->outcome != second->outcome)
        return (int)first->outcome - (int)second->outcome;
    return (first->count < second->count) - (first->count > second->count);
}

static const char *signature_of(const OjbRun *run)
{
    const char *first = run->outcome == OJB_OUTCOME_ERROR ? run->note : run->signature;
    const char *second = run->outcome == OJB_OUTCOME_ERROR ? run->signature : run->note;

    return first ? first : second ? second : "unknown";
}

GArray *ojb_count_symptoms(const GArray *runs)
{
    Index index = index_new(sizeof(OjbSymptomCount));

    for (unsigned i = 0; i < runs->len; i++) {
        const OjbRun *run = &g_array_index(runs, OjbRun, i);

        if (run->outcome == OJB_OUTCOME_PASS)
            continue;
        g_autofree char *name = g_strdup_printf("%d %s", run->outcome, signature_of(run));
        OjbSymptomCount *symptom = index_row(&index, name);
        if (symptom->count++ == 0)
            *symptom = (OjbSymptomCount){run->outcome, signature_of(run), 1, run->log};
    }
    return index_finish(&index, by_outcome_and_count);
}

static void add_run(OjbTested *tested, const OjbRun *run)
{
    if (!tested->log || (run->outcome == OJB_OUTCOME_FAIL && tested->tally.failures == 0))
        tested->log = run->log;
    tested->others += run->outcome == OJB_OUTCOME_OTHER;
    tested->errors += run->outcome == OJB_OUTCOME_ERROR;
    tested->skipped |= run->trouble == OJB_TROUBLE_SKIP;
}

static void add_event(OjbTested *tested, const OjbEvent *event)
{
    if (event->run) {
        add_run(tested, event->run);
    } else if (event->entry) {
        tested->called_good += event->entry->kind == OJB_ENTRY_GOOD;
        tested->called_bad += event->entry->kind == OJB_ENTRY_BAD;
        tested->skipped |= event->entry->kind == OJB_ENTRY_SKIP;
    } else if (event->build->outcome == OJB_BUILT || event->build->outcome == OJB_BUILT_BROKEN) {
        tested->build = event->build;
    }
    ojb_tally_add(&tested->tally, ojb_event_tally(event));
}

static int by_depth(const void *a, const void *b)
{
    return (int)ojb_point_depth(&((const OjbTested *)a)->point) -
           (int)ojb_point_depth(&((const OjbTested *)b)->point);
}

GArray *ojb_count_tested(const GArray *events, const char *question)
{
    Index index = index_new(sizeof(OjbTested));

    for (unsigned i = 0; i < events->len; i++) {
        const OjbEvent *event = &g_array_index(events, OjbEvent, i);

        if (g_strcmp0(event->question, question) != 0)
            continue;
        OjbTested *tested = index_row(&index, event->point);
        if (tested->visit == 0)
            *tested = (OjbTested){ojb_point_parse(event->point), index.rows->len};
        add_event(tested, event);
    }
    return index_finish(&index, by_depth);
}
