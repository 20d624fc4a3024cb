/* What happened in which order: within a session, and the sessions themselves. */

#include "sections.h"

#include "ojbisect/base/observer.h"

#include <math.h>

/* The members that records of all kinds are shown by. */
typedef struct {
    const char *kind;
    const char *outcome;
    const char *note;
    const char *variant;
    const char *log;
    double seconds;
} Fields;

static Fields fields_of(const OjbEvent *event)
{
    const OjbBuildRecord *build = event->build;
    const OjbRun *run = event->run;

    if (build)
        return (Fields){"build",    ojb_built_names[build->outcome],       build->note, NULL,
                        build->log, build->executed ? build->seconds : NAN};
    if (run)
        return (Fields){"run",
                        ojb_outcome_names[run->outcome],
                        run->note ? run->note : run->signature,
                        run->variant,
                        run->log,
                        run->seconds};
    return (Fields){"entry", ojb_entry_kind_names[event->entry->kind], .seconds = NAN};
}

static char *format_time(GTimeZone *zone, double time, const char *format)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc((gint64)time);
    g_autoptr(GDateTime) shifted = utc ? g_date_time_to_timezone(utc, zone) : NULL;

    return shifted ? g_date_time_format(shifted, format) : NULL;
}

static json_t *time_json(double time)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autofree char *text = format_time(utc, time, "%FT%TZ");

    return ojb_json_text(text);
}

void ojb_put_stage(OjbDoc *doc, const OjbEvent *event)
{
    g_autofree char *stage = g_strndup(event->question, strcspn(event->question, ":"));

    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_stage_purpose(stage));
}

void ojb_put_subject(OjbDoc *doc, const OjbSummary *summary, const OjbEvent *event)
{
    g_autoptr(OjbCandidate) candidate =
        event->candidate ? ojb_candidate_parse(event->candidate, NULL) : NULL;
    g_autoptr(GString) label = g_string_new(NULL);
    const char *variant = fields_of(event).variant;

    for (unsigned i = 0; candidate && i < candidate->count; i++) {
        const OjbPin *pin = &candidate->pins[i];

        if (!summary->timeline || ojb_summary_line_of(summary, pin->component) >= 0)
            g_string_append_printf(label, "%s%s %.10s", label->len ? ", " : "", pin->component,
                                   pin->commit);
    }
    /* A commit that was made for a trial exists nowhere else, so its description says more. */
    if (variant && g_str_has_prefix(event->question, ojb_stage_names[OJB_STAGE_CONFIRM]))
        g_string_truncate(label, 0);
    if (variant)
        g_string_append_printf(label, "%s%s", label->len ? ", " : "", variant);
    ojb_doc_put(doc, OJB_SPAN_QUOTE, label->str);
}

static void put_seconds(OjbDoc *doc, double seconds)
{
    ojb_doc_put(doc, OJB_SPAN_TEXT, isnan(seconds) ? NULL : ojb_phrase_duration(doc, seconds));
}

static const char *outcome_of(OjbDoc *doc, const OjbEvent *event)
{
    if (event->entry && event->entry->kind == OJB_ENTRY_RUNS)
        return ojb_doc_format(doc, "%s failed", ojb_phrase_tally(doc, event->entry->tally));
    return fields_of(event).outcome;
}

char *ojb_render_log(const OjbSummary *summary)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(G_MAXUINT);
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();

    if (summary->events->len == 0)
        return g_strdup_printf("Session %u has no builds, runs or entries.\n",
                               summary->session->id);
    ojb_doc_table(doc, "Ended|Purpose|What|Build|Outcome|Took|Host|Log|Note");
    for (unsigned i = 0; i < summary->events->len && ojb_doc_table_row(doc); i++) {
        const OjbEvent *event = &g_array_index(summary->events, OjbEvent, i);
        const Fields fields = fields_of(event);
        g_autofree char *ended = format_time(zone, event->ended, "%F %T");

        ojb_doc_put(doc, OJB_SPAN_TEXT, ended);
        ojb_put_stage(doc, event);
        ojb_doc_put(doc, OJB_SPAN_TEXT, fields.kind);
        ojb_put_subject(doc, summary, event);
        ojb_doc_put(doc, OJB_SPAN_TEXT, outcome_of(doc, event));
        put_seconds(doc, fields.seconds);
        ojb_doc_put(doc, OJB_SPAN_QUOTE, event->host);
        ojb_doc_put(doc, OJB_SPAN_PATH, fields.log);
        ojb_doc_put(doc, OJB_SPAN_QUOTE, fields.note);
    }
    return ojb_doc_to_text(doc);
}

static json_t *event_json(const OjbEvent *event)
{
    const Fields fields = fields_of(event);
    g_autoptr(OjbCandidate) candidate =
        event->candidate ? ojb_candidate_parse(event->candidate, NULL) : NULL;
    json_t *object =
        json_pack("{ss so so so? ss so so so so}", "kind", fields.kind, "ended",
                  time_json(event->ended), "question", ojb_json_text(event->question), "candidate",
                  candidate ? ojb_candidate_to_json(candidate) : NULL, "outcome", fields.outcome,
                  "seconds", ojb_json_number(fields.seconds), "host", ojb_json_text(event->host),
                  "log", ojb_json_text(fields.log), "note", ojb_json_text(fields.note));

    if (event->run) {
        json_object_set_new(object, "signature", ojb_json_text(event->run->signature));
        json_object_set_new(object, "variant", ojb_json_text(fields.variant));
        json_object_set_new(object, "score", ojb_json_number(event->run->score));
    } else if (event->entry) {
        json_object_set_new(object, "failures", json_integer(event->entry->tally.failures));
        json_object_set_new(object, "runs", json_integer(ojb_tally_runs(event->entry->tally)));
    } else {
        json_object_set_new(object, "executed", json_boolean(event->build->executed));
    }
    return object;
}

json_t *ojb_render_log_json(const OjbSummary *summary)
{
    json_t *events = json_array();

    for (unsigned i = 0; i < summary->events->len; i++)
        json_array_append_new(events, event_json(&g_array_index(summary->events, OjbEvent, i)));
    return json_pack("{sisIso}", "format", 1, "session", (json_int_t)summary->session->id, "events",
                     events);
}

/* A build, an entry, or the runs of one subject from one of those to the next. */
typedef struct {
    const OjbEvent *first;
    unsigned count;
    OjbTally tally;
    double seconds;
    const char *log; /* of the first failure, if there is one */
} Group;

static void group_add(Group *group, const OjbEvent *event)
{
    const OjbTally tally = ojb_event_tally(event);

    if (group->count++ == 0 || (tally.failures && !group->tally.failures))
        group->log = fields_of(event).log;
    ojb_tally_add(&group->tally, tally);
    group->seconds += fields_of(event).seconds;
}

/* The search often goes back and forth between two builds, which is not worth a row each time. */
static GPtrArray *groups_of(const GArray *events)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (unsigned i = 0; i < events->len; i++) {
        const OjbEvent *event = &g_array_index(events, OjbEvent, i);
        g_autofree char *subject = ojb_event_subject(event);

        if (!event->run)
            g_hash_table_remove_all(open);
        Group *group = g_hash_table_lookup(open, subject);
        if (!group) {
            group = g_new0(Group, 1);
            group->first = event;
            g_ptr_array_add(groups, group);
            if (event->run)
                g_hash_table_insert(open, g_steal_pointer(&subject), group);
        }
        group_add(group, event);
    }
    return groups;
}

static void put_group(OjbDoc *doc, const OjbSummary *summary, const Group *group)
{
    const OjbEvent *first = group->first;
    const OjbTally tally = group->tally;

    ojb_put_stage(doc, first);
    ojb_doc_put(doc, OJB_SPAN_TEXT,
                first->run ? ojb_doc_count(doc, group->count, "run") : fields_of(first).kind);
    ojb_put_subject(doc, summary, first);
    ojb_doc_cell(doc);
    if (ojb_tally_runs(tally))
        ojb_doc_toned(doc, tally.failures ? OJB_TONE_BAD : OJB_TONE_GOOD,
                      ojb_doc_format(doc, "%s failed", ojb_phrase_tally(doc, tally)));
    else
        ojb_doc_add(doc, OJB_SPAN_TEXT, fields_of(first).outcome);
    put_seconds(doc, group->seconds);
    ojb_doc_put(doc, OJB_SPAN_PATH, group->log);
}

void ojb_section_order(OjbDoc *doc, const OjbSummary *summary)
{
    g_autoptr(GPtrArray) groups = groups_of(summary->events);

    ojb_doc_table(doc, "Purpose|What|Build|Outcome|Took|Log");
    for (unsigned i = 0; i < groups->len; i++) {
        if (ojb_doc_table_row(doc))
            put_group(doc, summary, groups->pdata[i]);
    }
}

json_t *ojb_render_listing_json(const OjbSummary *summary)
{
    const OjbSession *session = summary->session;
    g_autoptr(json_t) result = ojb_render_json(summary);
    json_t *listing = json_pack("{soso}", "started", time_json((double)session->started), "title",
                                ojb_json_text(session->title));
    static const char *const shared[] = {"session", "kind",   "status", "headline",
                                         "culprit", "builds", "runs",   "busy"};

    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        json_object_set(listing, shared[i], json_object_get(result, shared[i]));
    return listing;
}

static void start_listing_row(OjbDoc *doc, unsigned id)
{
    if (doc->blocks->len == 0)
        ojb_doc_table(doc, "Session|Started|Kind|Status|About|Result");
    ojb_doc_table_row(doc);
    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_format(doc, "%u", id));
}

void ojb_render_listing_row(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbSession *session = summary->session;
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    g_autofree char *started = format_time(zone, (double)session->started, "%F %R");

    start_listing_row(doc, session->id);
    ojb_doc_put(doc, OJB_SPAN_TEXT, started);
    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_session_kind_names[session->kind]);
    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_status_names[summary->status]);
    ojb_doc_put(doc, OJB_SPAN_QUOTE, session->title);
    ojb_doc_put(doc, OJB_SPAN_QUOTE, ojb_phrase_headline(doc, summary));
}

void ojb_render_unreadable_row(OjbDoc *doc, unsigned id, const char *why)
{
    const char *const cells[] = {NULL, NULL, "unreadable", NULL, why};

    start_listing_row(doc, id);
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        ojb_doc_put(doc, OJB_SPAN_QUOTE, cells[i]);
}
