/*
 * Slowdowns add up, so a cut between two scores finds at most the step that crosses it. The search
 * nominates that one, the scores of clean builds give its size, and the search goes on without it
 * at a new cut until little is left. If no cut finds a step that stands out, the score creeps.
 */

#include "steps.h"

#include "../checks.h"
#include "mendings.h"
#include "variants.h"

/* Less than this share of the whole change is never named. Builds differ a little anyway. */
#define SMALLEST 0.06
/* Runs are spent on telling whether this share of a change is there. */
#define NOTABLE 0.15
/* A step stands out if it is so many times its stretch's mean, or else has this share of it. */
#define TIMES_THE_MEAN 2.0
#define LARGE_SHARE 0.3
/*
 * After this many searches without a large step, the change counts as gradual, if some builds score
 * halfway.
 */
#define SEARCHES_FOR_CREEP 3

/* Where the searches put the cut, as a share of the stretch's change. */
static const double heights[] = {0.5, 0.25, 0.75, 0.4, 0.6};

typedef struct {
    OjbHunter *hunter;
    OjbSteps *steps;
    bool distrusts; /* a search on cheap builds has misled */
} Finder;

/* A part of the range, from the line's origin on. */
typedef struct {
    OjbLine line;
    OjbPoint end;
    OjbGap gap; /* between its two ends */
} Stretch;

typedef struct {
    OjbCause cause;
    OjbGap gap;
    bool removable; /* it can be taken off the end of its stretch */
} Step;

static bool search_stretch(Finder *finder, Stretch stretch, GError **error);

static bool has_stopped(const Finder *finder)
{
    return finder->steps->work.found.stopped;
}

static OjbVariant at(const Stretch *stretch, OjbPoint point)
{
    OjbLine line = stretch->line;

    line.origin = (OjbPoint){0};
    return ojb_line_variant(&line, &point);
}

static bool measure(Finder *finder, OjbVariant with, OjbVariant without, OjbGapScale scale,
                    OjbGap *gap, GError **error)
{
    if (!ojb_gap_measure(finder->hunter, with, without, scale, gap, error))
        return false;
    finder->steps->work.found.stopped |= gap->kind == OJB_GAP_UNFINISHED;
    return true;
}

static OjbGapScale scale_of_step(const Finder *finder, const Stretch *stretch)
{
    const unsigned commits = ojb_point_distance(&stretch->line.origin, &stretch->end);
    const double share = CLAMP(TIMES_THE_MEAN / commits, NOTABLE, LARGE_SHARE);
    const double least = MAX(share * stretch->gap.size, SMALLEST * finder->steps->whole.size);

    return (OjbGapScale){least, least};
}

/* The interventions come first. The neighbours count only where the commit cannot be taken off. */
static bool measure_step(Finder *finder, const Stretch *stretch, Step *step, GError **error)
{
    const OjbSuspect suspect = step->cause.suspect;
    const OjbVariant start = at(stretch, stretch->line.origin);
    const OjbVariant end = at(stretch, stretch->end);
    const OjbVariant own = at(stretch, step->cause.failing);
    const OjbGapScale scale = scale_of_step(finder, stretch);
    OjbGap *gap = &step->gap;

    step->cause.basis = OJB_BASIS_REMOVED;
    if (!measure(finder, end, ojb_variant_without(end, suspect), scale, gap, error))
        return false;
    step->removable = gap->kind != OJB_GAP_UNTESTABLE;
    if (gap->kind == OJB_GAP_LARGE || has_stopped(finder))
        return true;
    if (step->removable)
        finder->steps->largest = MAX(finder->steps->largest, gap->size);

    step->cause.basis = OJB_BASIS_APPLIED;
    step->cause.superseded = step->removable;
    if (!measure(finder, ojb_variant_with(start, suspect), start, scale, gap, error))
        return false;
    if (gap->kind == OJB_GAP_LARGE || has_stopped(finder) || step->removable)
        return true;

    step->cause.basis = OJB_BASIS_NEIGHBOURS;
    if (!measure(finder, own, ojb_variant_without(own, suspect), scale, gap, error))
        return false;
    if (gap->kind == OJB_GAP_SMALL)
        finder->steps->largest = MAX(finder->steps->largest, gap->size);
    return true;
}

static char *detail_of(const Stretch *stretch, unsigned attempt)
{
    g_autofree char *end = ojb_point_text(&stretch->end);

    return g_strdup_printf(":cut %g of the way to %s", heights[attempt], end);
}

/* A search may have failed because the machine's speed has drifted, so the next measures anew. */
static bool choose_cut(Finder *finder, const Stretch *stretch, unsigned attempt, OjbCut *cut,
                       GError **error)
{
    const OjbVariant *ends = stretch->gap.pair.sides;
    OjbGap gap = stretch->gap;

    if (attempt > 0 && !measure(finder, ends[OJB_SIDE_WITH], ends[OJB_SIDE_WITHOUT],
                                (OjbGapScale){0, stretch->gap.size, attempt}, &gap, error))
        return false;
    const OjbSpread *scores = gap.kind == OJB_GAP_LARGE ? gap.scores : stretch->gap.scores;
    const double low = scores[OJB_SIDE_WITHOUT].median;

    *cut = (OjbCut){low + heights[attempt] * (scores[OJB_SIDE_WITH].median - low),
                    finder->hunter->result->metric->high_is_bad};
    return true;
}

/* The first search of all uses the hunt's own cut. *nominee is set if *status is FOUND. */
static bool nominate(Finder *finder, const Stretch *stretch, unsigned attempt, OjbCause *nominee,
                     OjbStatus *status, GError **error)
{
    OjbHunter *hunter = finder->hunter;
    OjbLabWork *work = &finder->steps->work;
    const bool first = attempt == 0 && work->found.n_causes == 0;
    g_autofree char *detail = first ? NULL : detail_of(stretch, attempt);
    OjbLine line = stretch->line;
    OjbCut cut;

    if (!choose_cut(finder, stretch, attempt, &cut, error))
        return false;
    *status = OJB_STATUS_RUNNING;
    if (has_stopped(finder))
        return true;
    finder->distrusts |= attempt > 0;
    line.clean = finder->distrusts;
    if (!first)
        ojb_judge_set_cut(ojb_runner_judge(hunter->runner), cut);
    const bool searched = ojb_lab_nominate(hunter, &line, detail, work, nominee, status, error);
    ojb_metric_restore(hunter);
    work->found.stopped = work->stop != OJB_LAB_ENDED;
    return searched;
}

/* Whether it lies in the stretch, and has not been dealt with. */
static bool is_news(const Finder *finder, const Stretch *stretch, OjbSuspect suspect)
{
    const OjbCauses *found = &finder->steps->work.found;

    for (unsigned i = 0; i < found->n_causes; i++) {
        if (ojb_suspect_equal(found->causes[i].suspect, suspect))
            return false;
    }
    return suspect.position <= stretch->end.at[suspect.chain];
}

static bool scores_halfway(Finder *finder, const Stretch *stretch, OjbPoint point, bool *halfway,
                           GError **error)
{
    const double margin = NOTABLE * stretch->gap.size;
    OjbGap gap;

    if (!measure(finder, at(stretch, point), at(stretch, stretch->line.origin),
                 (OjbGapScale){margin, margin}, &gap, error))
        return false;
    *halfway = gap.kind == OJB_GAP_LARGE && gap.size < stretch->gap.size - margin;
    return true;
}

/*
 * Leaves step->gap other than LARGE if there is none, and then accounts for the stretch's change.
 */
static bool find_step(Finder *finder, const Stretch *stretch, Step *step, GError **error)
{
    OjbSteps *steps = finder->steps;
    OjbStatus status = OJB_STATUS_RUNNING;
    bool halfway = false;

    for (unsigned attempt = 0; attempt < (halfway ? SEARCHES_FOR_CREEP : G_N_ELEMENTS(heights)) &&
                               status != OJB_STATUS_AMBIGUOUS && !has_stopped(finder);
         attempt++) {
        *step = (Step){0};
        if (!nominate(finder, stretch, attempt, &step->cause, &status, error))
            return false;
        if (status != OJB_STATUS_FOUND || !is_news(finder, stretch, step->cause.suspect))
            continue;
        for (unsigned c = 0; c < OJB_MAX_CHAINS; c++)
            step->cause.failing.at[c] = MIN(step->cause.failing.at[c], stretch->end.at[c]);
        if (!measure_step(finder, stretch, step, error))
            return false;
        if (step->gap.kind == OJB_GAP_LARGE || has_stopped(finder))
            return true;
        if (!halfway && !scores_halfway(finder, stretch, step->cause.failing, &halfway, error))
            return false;
    }
    steps->ambiguous |= status == OJB_STATUS_AMBIGUOUS;
    *(halfway ? &steps->crept : &steps->unexplained) += stretch->gap.size;
    return true;
}

/* If a later build in the stretch has lost the step again, it is superseded, and *split is that. */
static bool look_for_mending(Finder *finder, const Stretch *stretch, Step *step, OjbPoint *split,
                             GError **error)
{
    const OjbGapScale most = {step->gap.size / 2, step->gap.size / 2};
    OjbMendings mendings;

    if (!ojb_mendings_find(finder->hunter, &step->cause, &mendings, error))
        return false;
    for (unsigned i = 0; i < mendings.count && !step->cause.superseded && !has_stopped(finder);
         i++) {
        const OjbPoint point = ojb_timeline_point_of(
            finder->hunter->timeline, mendings.commits[i].chain, mendings.commits[i].position);
        OjbGap gap;

        if (!ojb_point_is_before(&step->cause.failing, &point) ||
            !ojb_point_is_before(&point, &stretch->end))
            continue;
        if (!measure(finder, at(stretch, step->cause.failing), at(stretch, point), most, &gap,
                     error))
            return false;
        if (gap.kind != OJB_GAP_LARGE)
            continue;
        step->cause.superseded = true;
        *split = point;
    }
    return true;
}

static void add_step(Finder *finder, const Step *step)
{
    OjbSteps *steps = finder->steps;
    OjbCauses *found = &steps->work.found;
    const unsigned depth = ojb_point_depth(&step->cause.failing);
    unsigned index = found->n_causes++;

    for (; index > 0 && ojb_point_depth(&found->causes[index - 1].failing) > depth; index--) {
        found->causes[index] = found->causes[index - 1];
        steps->gaps[index] = steps->gaps[index - 1];
    }
    steps->gaps[index] = step->gap;
    found->causes[index] = step->cause;
    found->causes[index].suspect.probability = finder->hunter->recipe->search.confidence;
    found->causes[index].proof =
        (OjbProof){step->gap.pair, {step->gap.tallies[0], step->gap.tallies[1]}};
}

/* Searches the stretch up to one point, and from another on. */
static bool search_around(Finder *finder, Stretch stretch, OjbPoint up_to, OjbPoint from,
                          GError **error)
{
    if (!search_stretch(finder, (Stretch){stretch.line, up_to}, error))
        return false;
    stretch.line.origin = from;
    return search_stretch(finder, stretch, error);
}

static bool go_on_from(Finder *finder, Stretch stretch, Step *step, GError **error)
{
    OjbPoint mended = {0};
    OjbPoint parent = step->cause.failing;

    if (!look_for_mending(finder, &stretch, step, &mended, error))
        return false;
    if (has_stopped(finder))
        return true;
    add_step(finder, step);
    if (ojb_point_depth(&mended) > 0)
        return search_around(finder, stretch, mended, mended, error);
    parent.at[step->cause.suspect.chain]--;
    if (!step->removable)
        return search_around(finder, stretch, parent, step->cause.failing, error);
    stretch.line.removed[stretch.line.n_removed++] = step->cause.suspect;
    return search_stretch(finder, stretch, error);
}

static bool search_stretch(Finder *finder, Stretch stretch, GError **error)
{
    OjbSteps *steps = finder->steps;
    const OjbVariant start = at(&stretch, stretch.line.origin);
    const OjbVariant end = at(&stretch, stretch.end);
    const OjbGapScale scale = {SMALLEST * steps->whole.size, NOTABLE * steps->whole.size};
    Step step = {0};

    if (has_stopped(finder) || ojb_variant_equal(&start, &end))
        return true;
    if (!measure(finder, end, start, scale, &stretch.gap, error))
        return false;
    if (steps->work.found.n_causes == 0)
        steps->whole = stretch.gap;
    if (stretch.gap.kind != OJB_GAP_LARGE)
        return true;
    if (steps->work.found.n_causes == OJB_MAX_CAUSES) {
        steps->unexplained += stretch.gap.size;
        return true;
    }
    if (!find_step(finder, &stretch, &step, error))
        return false;
    return step.gap.kind != OJB_GAP_LARGE || go_on_from(finder, stretch, &step, error);
}

bool ojb_steps_find(OjbHunter *hunter, OjbSteps *steps, GError **error)
{
    do {
        *steps = (OjbSteps){{.confirm = true, .on_timeline = true}};
        if (!search_stretch(&(Finder){hunter, steps},
                            (Stretch){.end = ojb_timeline_end(hunter->timeline)}, error))
            return false;
    } while (steps->work.stop == OJB_LAB_STARTS_AGAIN);
    return true;
}
