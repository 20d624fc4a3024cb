#include "ojbisect/render/summary.h"

#include "counts.h"

#include <math.h>

static OjbEvent build_event(const OjbBuildRecord *build)
{
    return (OjbEvent){build,           NULL,         NULL,
                      build->question, build->point, build->candidate,
                      build->host,     build->ended};
}

static OjbEvent run_event(const OjbRun *run)
{
    return (OjbEvent){NULL,           run,       NULL,      run->question, run->point,
                      run->candidate, run->host, run->ended};
}

static OjbEvent entry_event(const OjbManualResult *entry)
{
    return (OjbEvent){
        NULL,        NULL,        entry, entry->question, entry->point, entry->candidate,
        entry->host, entry->ended};
}

static int by_time(const void *a, const void *b)
{
    const double first = ((const OjbEvent *)a)->ended;
    const double second = ((const OjbEvent *)b)->ended;

    return (first > second) - (first < second);
}

static GArray *merge_events(const OjbRecords *records)
{
    GArray *events = g_array_new(FALSE, FALSE, sizeof(OjbEvent));

    for (unsigned i = 0; i < records->builds->len; i++) {
        const OjbEvent event = build_event(&g_array_index(records->builds, OjbBuildRecord, i));
        g_array_append_val(events, event);
    }
    for (unsigned i = 0; i < records->runs->len; i++) {
        const OjbEvent event = run_event(&g_array_index(records->runs, OjbRun, i));
        g_array_append_val(events, event);
    }
    for (unsigned i = 0; i < records->entries->len; i++) {
        const OjbEvent event = entry_event(&g_array_index(records->entries, OjbManualResult, i));
        g_array_append_val(events, event);
    }
    /* The sort is stable, so on a tie a build precedes its runs. */
    g_array_sort(events, by_time);
    return events;
}

OjbSummary *ojb_summary_new(const OjbSession *session, OjbRecords *records, const char *question)
{
    OjbSummary *summary = g_new(OjbSummary, 1);
    const OjbResult *result = session->result;

    *summary = (OjbSummary){
        .session = session,
        .records = records,
        .result = ojb_struct_copy(result),
        .status = ojb_result_status(result),
        .confidence = result->narrow ? result->narrow->confidence
                      : result->swap ? result->swap->confidence
                                     : NAN,
        .busy = ojb_session_is_busy(session),
        .events = merge_events(records),
        .timeline = session->request->timeline,
        .manual = session->request->manual,
        .suspects = g_array_new(FALSE, FALSE, sizeof(OjbSuspect)),
    };
    ojb_count_totals(summary);
    summary->hosts = ojb_count_hosts(summary->events);
    summary->symptoms = ojb_count_symptoms(records->runs);
    summary->tested = ojb_count_tested(summary->events, question);
    return summary;
}

void ojb_summary_free(OjbSummary *summary)
{
    if (!summary)
        return;
    g_array_unref(summary->events);
    g_array_unref(summary->hosts);
    g_array_unref(summary->symptoms);
    g_array_unref(summary->suspects);
    g_array_unref(summary->tested);
    ojb_struct_free(summary->result);
    ojb_records_free(summary->records);
    g_free(summary);
}

/* Where the shortlist lies on each line: above `low`, up to `high`. Both are 0 on other lines. */
typedef struct {
    OjbPoint low;
    OjbPoint high;
} Extent;

static Extent shortlist_extent(const OjbSummary *summary)
{
    Extent extent = {0};

    for (unsigned i = 0; i < summary->shortlist; i++) {
        const OjbSuspect *suspect = &g_array_index(summary->suspects, OjbSuspect, i);
        unsigned *low = &extent.low.at[suspect->chain];
        unsigned *high = &extent.high.at[suspect->chain];

        *low = *high ? MIN(*low, suspect->position - 1) : suspect->position - 1;
        *high = MAX(*high, suspect->position);
    }
    return extent;
}

/* How many steps a point lies beyond the extent on that side, or -1 if it is not on that side. */
static long gap(const Extent *extent, const OjbPoint *point, bool after)
{
    long total = 0;

    for (unsigned c = 0; c < OJB_MAX_CHAINS; c++) {
        const long at = point->at[c];
        const long beyond = after ? at - extent->high.at[c] : extent->low.at[c] - at;

        if (extent->high.at[c] == 0)
            continue;
        if (beyond < 0)
            return -1;
        total += beyond;
    }
    return total;
}

/* The nearest on the suspects' own lines, and among those the one most like `anchor`. */
static const OjbTested *nearest(const OjbSummary *summary, const Extent *extent, bool after,
                                const OjbPoint *anchor)
{
    const OjbTested *best = NULL;
    long least = G_MAXLONG;

    for (unsigned i = 0; i < summary->tested->len; i++) {
        const OjbTested *tested = &g_array_index(summary->tested, OjbTested, i);
        const long beyond = gap(extent, &tested->point, after);
        const unsigned failed = tested->tally.failures + tested->called_bad;
        const long span = (long)summary->timeline->length + 1;

        if (beyond < 0 || failed + tested->tally.passes + tested->called_good == 0)
            continue;
        /* A candidate that never failed shows nothing of the failing side. */
        const long rank = (after && !failed ? span : 0) + beyond;
        const long score = rank * span + ojb_point_distance(&tested->point, anchor);
        if (score < least) {
            least = score;
            best = tested;
        }
    }
    return best;
}

static int by_position(const void *a, const void *b, void *chain)
{
    return (int)((const OjbTested *)a)->point.at[GPOINTER_TO_UINT(chain)] -
           (int)((const OjbTested *)b)->point.at[GPOINTER_TO_UINT(chain)];
}

void ojb_summary_bracket(OjbSummary *summary)
{
    if (summary->shortlist == 0)
        return;
    const Extent extent = shortlist_extent(summary);
    const OjbSuspect *leader = &g_array_index(summary->suspects, OjbSuspect, 0);
    const OjbPoint own = ojb_timeline_point_of(summary->timeline, leader->chain, leader->position);

    /* So that candidates off the timeline, too, are listed on their side of the leader. */
    g_array_sort_with_data(summary->tested, by_position, GUINT_TO_POINTER(leader->chain));
    summary->after = nearest(summary, &extent, true, &own);
    summary->before =
        nearest(summary, &extent, false, summary->after ? &summary->after->point : &own);
}

void ojb_summary_bounds(const OjbSummary *summary, OjbPoint *low, OjbPoint *high)
{
    *low = summary->before ? summary->before->point : (OjbPoint){0};
    *high = summary->after ? summary->after->point : (OjbPoint){0};
    for (unsigned c = 0; !summary->after && c < summary->timeline->n_chains; c++)
        high->at[c] = summary->timeline->chains[c].length;
}

OjbBlamed ojb_summary_suspect(const OjbSummary *summary, unsigned rank)
{
    const OjbSuspect *suspect = &g_array_index(summary->suspects, OjbSuspect, rank);
    const OjbCommitChain *chain = &summary->timeline->chains[suspect->chain];

    return (OjbBlamed){chain, &chain->steps[suspect->position - 1], suspect->probability};
}

GArray *ojb_summary_steps(const OjbSummary *summary)
{
    const OjbTimeline *timeline = summary->timeline;
    GArray *steps = g_array_sized_new(FALSE, FALSE, sizeof(OjbBlamed), timeline->length);
    g_autofree OjbBlamed *by_line = g_new0(OjbBlamed, timeline->length);
    unsigned first[OJB_MAX_CHAINS] = {0};

    for (unsigned c = 1; c < timeline->n_chains; c++)
        first[c] = first[c - 1] + timeline->chains[c - 1].length;
    for (unsigned i = 0; i < summary->suspects->len; i++) {
        const OjbSuspect *suspect = &g_array_index(summary->suspects, OjbSuspect, i);

        by_line[first[suspect->chain] + suspect->position - 1] = ojb_summary_suspect(summary, i);
    }
    for (unsigned i = 0; i < timeline->length; i++)
        g_array_append_vals(steps, &by_line[first[timeline->order[i]]++], 1);
    return steps;
}

int ojb_summary_line_of(const OjbSummary *summary, const char *component)
{
    for (unsigned i = 0; i < summary->timeline->n_chains; i++) {
        if (strcmp(summary->timeline->chains[i].component, component) == 0)
            return (int)i;
    }
    return -1;
}

bool ojb_tested_is_broken(const OjbTested *tested)
{
    return tested->build && tested->build->outcome == OJB_BUILT_BROKEN;
}
