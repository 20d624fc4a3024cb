/*
 * The merged timeline runs from left to right, with a slot for each step. A lane for each component
 * shows its commits, and below the lanes each candidate has a row, at the edge between the steps it
 * has taken and the rest. Across is in percent and down in pixels, so that text keeps its size.
 */

#include "html.h"

#include "ojbisect/base/secrets.h"
#include "ojbisect/base/text.h"

enum {
    BAR = 44, /* the height of a bar for a probability of 1 */
    LANE = 84,
    ROW = 19,
    MAX_ROWS = 60,
    CLOSE_UP = 14, /* steps, with room to name each */
    CROWDED = 24,  /* more steps than this get a close-up too */
};

static const double MARGIN = 3;

typedef struct {
    GString *out;
    OjbDoc *texts;
    const OjbSummary *summary;
    const GArray *steps; /* of OjbBlamed */
    unsigned from;       /* the steps shown are those from here, up to but without `to` */
    unsigned to;
} Chart;

typedef struct {
    const OjbTested *tested;
    unsigned depth; /* where it is drawn */
    bool aside;     /* it pairs commits that the timeline does not */
} Placed;

/* Where the timeline has taken so many steps. */
static double across(const Chart *chart, double depth)
{
    return MARGIN + (100 - 2 * MARGIN) * (depth - chart->from) / (chart->to - chart->from);
}

static const char *plain(const Chart *chart, const char *text)
{
    return ojb_doc_keep(chart->texts, ojb_secrets_plain(text));
}

static unsigned lane_floor(const Chart *chart, const OjbCommitChain *chain)
{
    return (unsigned)(chain - chart->summary->timeline->chains + 1) * LANE - 20;
}

static bool is_leader(const Chart *chart, const OjbBlamed *step)
{
    return step->step == ojb_summary_suspect(chart->summary, 0).step;
}

static void draw_text(const Chart *chart, const char *style, double x, unsigned y, const char *text)
{
    ojb_html_append(chart->out,
                    "<text class=\"%s\" x=\"%.2f%%\" y=\"%u\" text-anchor=\"middle\">%s</text>",
                    style, x, y, text);
}

static void label_step(const Chart *chart, const OjbBlamed *step, double middle, unsigned top)
{
    const bool roomy = chart->to - chart->from <= CLOSE_UP;
    const unsigned number = step->step->pull_request;

    if (step->probability >= 0.01 && (roomy || is_leader(chart, step)))
        draw_text(chart, "suspect", middle, top - 4,
                  ojb_doc_percent(chart->texts, step->probability));
    if (roomy)
        draw_text(chart, is_leader(chart, step) ? "name" : "muted", middle,
                  lane_floor(chart, step->chain) + 15,
                  number ? ojb_doc_format(chart->texts, "#%u", number)
                         : ojb_doc_format(chart->texts, "%.7s", step->step->commit));
}

static void draw_step(const Chart *chart, unsigned index)
{
    const OjbBlamed *step = &g_array_index(chart->steps, OjbBlamed, index);
    const double slot = across(chart, index + 1) - across(chart, index);
    const double middle = across(chart, index + 0.5);
    const bool likely = step->probability >= 0.001;
    /* However many commits there are, a likely one stays wide enough to see. */
    const double width = MAX(MIN(0.7 * slot, 3), step->probability >= 0.01 ? 0.3 : 0);
    const unsigned height = 3 + (unsigned)(step->probability * (BAR - 3));
    const unsigned floor = lane_floor(chart, step->chain);

    ojb_html_append(chart->out,
                    "<rect class=\"%s\" x=\"%.3f%%\" y=\"%u\" width=\"%.3f%%\" height=\"%u\"/>"
                    "<rect class=\"hover\" x=\"%.3f%%\" y=\"%u\" width=\"%.3f%%\" height=\"%d\">"
                    "<title>%s %.10s %s</title></rect>\n",
                    likely ? "suspect" : "muted", middle - width / 2, floor - height, width, height,
                    across(chart, index), floor - BAR, slot, BAR,
                    ojb_doc_percent(chart->texts, step->probability), step->step->commit,
                    plain(chart, step->step->subject));
    label_step(chart, step, middle, floor - height);
}

static void draw_lanes(const Chart *chart)
{
    const OjbTimeline *timeline = chart->summary->timeline;

    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];
        const unsigned floor = lane_floor(chart, chain);

        ojb_html_append(chart->out,
                        "<line x2=\"100%%\" y1=\"%u\" y2=\"%u\"/>"
                        "<text class=\"name\" y=\"%u\">%s</text>\n",
                        floor, floor, floor - BAR + 14, plain(chart, chain->component));
    }
    for (unsigned i = chart->from; i < chart->to; i++)
        draw_step(chart, i);
}

typedef struct {
    const char *style;
    bool hollow; /* it did not fail, for readers who cannot tell the colours apart */
    const char *text;
} Mark;

static Mark mark_of(OjbDoc *texts, const OjbTested *tested)
{
    const bool failed = tested->tally.failures > 0;

    if (ojb_tally_runs(tested->tally))
        return (Mark){failed ? "bad" : "good", !failed, ojb_phrase_tally(texts, tested->tally)};
    if (tested->called_bad > tested->called_good)
        return (Mark){"bad", false, "called bad"};
    if (tested->called_good > tested->called_bad)
        return (Mark){"good", true, "called good"};
    if (ojb_tested_is_broken(tested))
        return (Mark){"broken", true, "does not build"};
    return (Mark){"muted", true, tested->skipped ? "skipped" : "no evidence"};
}

static void draw_candidate(const Chart *chart, const Placed *placed, unsigned y)
{
    const OjbTested *tested = placed->tested;
    g_autoptr(OjbCandidate) candidate =
        ojb_timeline_candidate(chart->summary->timeline, &tested->point);
    g_autofree char *label = ojb_candidate_label(candidate);
    const Mark mark = mark_of(chart->texts, tested);
    const double x = across(chart, placed->depth);
    /* Away from the culprit, where there is room. */
    const bool leftwards = x > (mark.hollow ? 30 : placed->aside ? 70 : 88);

    ojb_html_append(
        chart->out,
        "<text class=\"muted\" y=\"%u\">%u</text>"
        "<line x1=\"%g%%\" x2=\"100%%\" y1=\"%u\" y2=\"%u\" stroke-dasharray=\"1 3\"/>"
        "<g class=\"candidate %s\"><title>%s</title>"
        "<circle class=\"%s\" cx=\"%.3f%%\" cy=\"%u\" r=\"%d\"/>"
        "<text x=\"%.3f%%\" dx=\"%d\" y=\"%u\" text-anchor=\"%s\">%s%s</text></g>\n",
        y + 4, tested->visit, MARGIN, y + ROW / 2, y + ROW / 2, mark.style, plain(chart, label),
        mark.hollow ? "hollow" : "solid", x, y, mark.hollow ? 4 : 5, x, leftwards ? -10 : 10, y + 4,
        leftwards ? "end" : "start", mark.text, placed->aside ? ", off the timeline" : "");
}

static int by_visit(const void *a, const void *b)
{
    return (int)((const Placed *)a)->tested->visit - (int)((const Placed *)b)->tested->visit;
}

/* A candidate off the timeline goes by the leader's component, to be on its true side of it. */
static Placed place(const OjbSummary *summary, const OjbTested *tested)
{
    const OjbTimeline *timeline = summary->timeline;
    const unsigned chain = g_array_index(summary->suspects, OjbSuspect, 0).chain;
    const unsigned at = tested->point.at[chain];
    const unsigned wanted = ojb_point_depth(&tested->point);
    OjbPoint reached = {0};
    unsigned depth = 0;

    while (depth < timeline->length) {
        const bool own = timeline->order[depth] == chain;

        if (reached.at[chain] == at && (own || depth >= wanted))
            break;
        reached.at[timeline->order[depth++]]++;
    }
    return (Placed){tested, depth, !ojb_point_equal(&reached, &tested->point)};
}

/*
 * The candidates to draw, as Placed. If there are too many, the last are kept, which lie nearest to
 * the answer.
 */
static GArray *candidates_in(const Chart *chart)
{
    const GArray *all = chart->summary->tested;
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(Placed));

    for (unsigned i = 0; i < all->len; i++) {
        const OjbTested *tested = &g_array_index(all, OjbTested, i);

        if (tested->visit + MAX_ROWS <= all->len)
            continue;
        const Placed placed = place(chart->summary, tested);
        if (placed.depth >= chart->from && placed.depth <= chart->to)
            g_array_append_val(shown, placed);
    }
    g_array_sort(shown, by_visit);
    return shown;
}

static unsigned leader_index(const Chart *chart)
{
    unsigned index = 0;

    while (!is_leader(chart, &g_array_index(chart->steps, OjbBlamed, index)))
        index++;
    return index;
}

static void draw_band(const Chart *chart, unsigned height)
{
    const unsigned leader = leader_index(chart);
    const double width = MAX(across(chart, leader + 1) - across(chart, leader), 0.5);

    ojb_html_append(chart->out,
                    "<rect class=\"band\" x=\"%.3f%%\" width=\"%.3f%%\" height=\"%u\"/>\n",
                    across(chart, leader + 0.5) - width / 2, width, height);
}

static void draw(const Chart *chart, const char *caption)
{
    g_autoptr(GArray) candidates = candidates_in(chart);
    const unsigned top = chart->summary->timeline->n_chains * LANE + 14;
    const unsigned height = top + candidates->len * ROW;

    ojb_html_append(chart->out,
                    "<figure><figcaption>%s</figcaption><div class=\"scroll\">\n"
                    "<svg class=\"chart\" height=\"%u\" role=\"img\" aria-label=\"%s\">\n",
                    caption, height,
                    "A picture of the tables 'Every commit' and 'Builds of the search'");
    if (chart->summary->culprit)
        draw_band(chart, height);
    draw_lanes(chart);
    for (unsigned i = 0; i < candidates->len; i++)
        draw_candidate(chart, &g_array_index(candidates, Placed, i), top + i * ROW);
    g_string_append(chart->out, "</svg></div></figure>\n");
}

void ojb_html_append_charts(GString *out, const OjbSummary *summary)
{
    const OjbTimeline *timeline = summary->timeline;
    g_autoptr(OjbDoc) texts = ojb_doc_new(0);
    g_autoptr(GArray) steps = ojb_summary_steps(summary);
    Chart chart = {out, texts, summary, steps, 0, steps->len};

    g_string_append(out, "<h2>Timeline</h2>\n");
    draw(&chart,
         ojb_doc_format(
             texts,
             "%s from the %s (left) to the %s. A bar is the probability that a commit is to blame. "
             "Below are the builds in the order tested, with failures/runs.",
             ojb_doc_count(texts, steps->len, "commit"), ojb_phrase_end(timeline, false),
             ojb_phrase_end(timeline, true)));
    if (steps->len <= CROWDED || ojb_summary_suspect(summary, 0).probability < 1.0 / CLOSE_UP)
        return;
    chart.to = CLAMP(leader_index(&chart) + CLOSE_UP / 2, CLOSE_UP, steps->len);
    chart.from = chart.to - CLOSE_UP;
    draw(&chart, ojb_doc_format(texts, "Close-up of commits %u to %u.", chart.from + 1, chart.to));
}
