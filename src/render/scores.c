/* The scores of a slowdown, build by build. */

#include "sections.h"

#include <math.h>

/* The scores of one build in one stage. */
typedef struct {
    const OjbEvent *first;
    GArray *scores; /* of double, sorted once all are in */
} Series;

static void series_free(void *series)
{
    g_array_unref(((Series *)series)->scores);
    g_free(series);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The builds of the search come first, from the good end to the bad end. */
static int by_place(const void *a, const void *b)
{
    const OjbEvent *first = (*(Series *const *)a)->first;
    const OjbEvent *second = (*(Series *const *)b)->first;
    const OjbPoint points[] = {ojb_point_parse(first->point), ojb_point_parse(second->point)};
    const int order = strcmp(first->question, second->question);

    return order ? order : (int)ojb_point_depth(&points[0]) - (int)ojb_point_depth(&points[1]);
}

static GPtrArray *series_of(const GArray *events)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(series_free);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (unsigned i = 0; i < events->len; i++) {
        const OjbEvent *event = &g_array_index(events, OjbEvent, i);

        if (!event->run || !isfinite(event->run->score))
            continue;
        g_autofree char *subject = ojb_event_subject(event);
        Series *series = g_hash_table_lookup(known, subject);
        if (!series) {
            series = g_new(Series, 1);
            *series = (Series){event, g_array_new(FALSE, FALSE, sizeof(double))};
            g_ptr_array_add(all, series);
            g_hash_table_insert(known, g_steal_pointer(&subject), series);
        }
        g_array_append_val(series->scores, event->run->score);
    }
    g_ptr_array_sort(all, by_place);
    return all;
}

/* The least score, the median and the greatest. */
static OjbInterval spread_of(const Series *series)
{
    const double *scores = (const double *)series->scores->data;
    const unsigned count = series->scores->len;

    g_array_sort(series->scores, by_value);
    return (OjbInterval){.low = scores[0],
                         .mean = (scores[(count - 1) / 2] + scores[count / 2]) / 2,
                         .high = scores[count - 1]};
}

void ojb_section_scores(OjbDoc *doc, const OjbSummary *summary)
{
    g_autoptr(GPtrArray) all = series_of(summary->events);
    const OjbMetricResult *metric = summary->result->metric;
    double least = INFINITY;
    double most = -INFINITY;

    if (all->len == 0)
        return;
    for (unsigned i = 0; i < all->len; i++) {
        const OjbInterval spread = spread_of(all->pdata[i]);

        least = MIN(least, spread.low);
        most = MAX(most, spread.high);
    }
    const double width = most > least ? most - least : 1;
    ojb_doc_heading(doc, "Scores");
    ojb_say_line(doc, metric ? metric->note : NULL);
    ojb_doc_table(doc, "Purpose|Build|Runs|Median (lowest to highest)");
    for (unsigned i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        const OjbInterval spread = spread_of(series);
        const bool slow = metric && (spread.mean > metric->cut) == metric->high_is_bad;

        if (!ojb_doc_table_row(doc))
            continue;
        ojb_put_stage(doc, series->first);
        ojb_put_subject(doc, summary, series->first);
        ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_format(doc, "%u", series->scores->len));
        ojb_doc_cell(doc);
        ojb_doc_meter(doc,
                      !metric ? OJB_TONE_MUTED
                      : slow  ? OJB_TONE_BAD
                              : OJB_TONE_GOOD,
                      (OjbInterval){.low = (spread.low - least) / width,
                                    .mean = (spread.mean - least) / width,
                                    .high = (spread.high - least) / width});
        ojb_doc_text(doc, "%g (%g to %g)", spread.mean, spread.low, spread.high);
    }
}
