/*
 * Slowdowns add up, so a cut between the ends finds at most the step that crosses it. The search
 * nominates that one, the scores of clean builds give its size, and the search goes on without it
 * at a new cut until little is left. If no cut finds a large step, the score creeps.
 */

#include "slowdown.h"

#include "../checks.h"
#include "conclusion.h"
#include "scores.h"
#include "variants.h"

/* The share of the whole change that makes a step worth naming. Builds differ a little anyway. */
#define NOTABLE 0.15
/* A creep is called after so many searches, once builds were seen to score halfway. */
#define SEARCHES_FOR_CREEP 3

/* Where the searches put the cut, as a share of the change that is left. */
static const double heights[] = {0.5, 0.25, 0.75, 0.4, 0.6};

typedef struct {
    OjbHunter *hunter;
    OjbLabWork work; /* its causes are the steps so far */
    OjbGap steps[OJB_MAX_CAUSES];
    OjbLine line;
    OjbGap whole;
    OjbGap rest;    /* between the ends of the line */
    bool halfway;   /* a build of the line scores well between its ends */
    double largest; /* of the line's steps that were too small */
} Slowdown;

static OjbVariant at(const Slowdown *slowdown, OjbPoint point)
{
    return ojb_line_variant(&slowdown->line, &point);
}

static bool measure(Slowdown *slowdown, OjbVariant with, OjbVariant without, OjbGap *gap,
                    GError **error)
{
    if (!ojb_gap_measure(slowdown->hunter, with, without, NOTABLE * slowdown->whole.size, gap,
                         error))
        return false;
    slowdown->work.found.stopped = gap->kind == OJB_GAP_UNFINISHED;
    return true;
}

static bool measure_rest(Slowdown *slowdown, GError **error)
{
    return measure(slowdown, at(slowdown, ojb_timeline_end(slowdown->hunter->timeline)),
                   (OjbVariant){0}, &slowdown->rest, error);
}

/* The interventions come first. The neighbours count only where neither of those can be built. */
static bool measure_step(Slowdown *slowdown, OjbCause *cause, OjbGap *gap, GError **error)
{
    const OjbVariant end = at(slowdown, ojb_timeline_end(slowdown->hunter->timeline));
    const OjbVariant own = at(slowdown, cause->failing);
    const OjbVariant good_end = {0};
    const struct {
        OjbBasis basis;
        OjbVariant with;
        OjbVariant without;
    } ways[] = {
        {OJB_BASIS_REMOVED, end, ojb_variant_without(end, cause->suspect)},
        {OJB_BASIS_APPLIED, ojb_variant_with(good_end, cause->suspect), good_end},
        {OJB_BASIS_NEIGHBOURS, own, ojb_variant_without(own, cause->suspect)},
    };
    bool removable = false;

    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        if (ways[i].basis == OJB_BASIS_NEIGHBOURS && removable)
            break;
        if (!measure(slowdown, ways[i].with, ways[i].without, gap, error))
            return false;
        cause->basis = ways[i].basis;
        if (gap->kind == OJB_GAP_LARGE || gap->kind == OJB_GAP_UNFINISHED)
            break;
        removable |= gap->kind == OJB_GAP_SMALL && ways[i].basis == OJB_BASIS_REMOVED;
        if (gap->kind == OJB_GAP_SMALL)
            slowdown->largest = MAX(slowdown->largest, gap->size);
    }
    if (removable && gap->kind == OJB_GAP_UNTESTABLE)
        gap->kind = OJB_GAP_SMALL;
    return true;
}

static double level_at(const OjbGap *gap, double height)
{
    const double good = gap->scores[OJB_SIDE_WITHOUT].median;

    return good + height * (gap->scores[OJB_SIDE_WITH].median - good);
}

static bool look_for_halfway(Slowdown *slowdown, const OjbCause *nominee, GError **error)
{
    OjbGap gap;

    if (slowdown->halfway)
        return true;
    if (!measure(slowdown, at(slowdown, nominee->failing), (OjbVariant){0}, &gap, error))
        return false;
    slowdown->halfway = gap.kind == OJB_GAP_LARGE && gap.size < (1 - NOTABLE) * slowdown->rest.size;
    return true;
}

/* The first search uses the hunt's cut and its cheap builds. *nominee is set if *status is FOUND.
 */
static bool nominate(Slowdown *slowdown, unsigned attempt, OjbCause *nominee, OjbStatus *status,
                     GError **error)
{
    OjbHunter *hunter = slowdown->hunter;
    const bool first = attempt == 0 && slowdown->line.n_removed == 0;
    const OjbCut cut = {level_at(&slowdown->rest, heights[attempt]),
                        hunter->result->metric->high_is_bad};
    g_autofree char *detail = first ? NULL : g_strdup_printf(":cut %g", heights[attempt]);

    slowdown->line.clean |= attempt > 0;
    if (!first)
        ojb_judge_set_cut(ojb_runner_judge(hunter->runner), cut);
    const bool searched =
        ojb_lab_nominate(hunter, &slowdown->line, detail, &slowdown->work, nominee, status, error);
    ojb_metric_restore(hunter);
    slowdown->work.found.stopped = slowdown->work.stop != OJB_LAB_ENDED;
    return searched;
}

static void add_step(Slowdown *slowdown, OjbCause cause, const OjbGap *gap)
{
    OjbCauses *found = &slowdown->work.found;
    unsigned index = found->n_causes++;

    cause.suspect.probability = slowdown->hunter->recipe->search.confidence;
    cause.proof = (OjbProof){gap->pair, {gap->tallies[0], gap->tallies[1]}};
    for (; index > 0 &&
           ojb_point_depth(&found->causes[index - 1].failing) > ojb_point_depth(&cause.failing);
         index--) {
        found->causes[index] = found->causes[index - 1];
        slowdown->steps[index] = slowdown->steps[index - 1];
    }
    found->causes[index] = cause;
    slowdown->steps[index] = *gap;
    slowdown->line.removed[slowdown->line.n_removed++] = cause.suspect;
}

/* *status is FOUND if a step was added. */
static bool find_step(Slowdown *slowdown, OjbStatus *status, GError **error)
{
    const OjbCauses *found = &slowdown->work.found;

    slowdown->halfway = false;
    slowdown->largest = 0;
    for (unsigned attempt = 0; attempt < G_N_ELEMENTS(heights) && !found->stopped; attempt++) {
        OjbCause nominee;
        OjbGap gap;

        if (attempt >= SEARCHES_FOR_CREEP && slowdown->halfway)
            break;
        if (!nominate(slowdown, attempt, &nominee, status, error))
            return false;
        if (*status == OJB_STATUS_AMBIGUOUS)
            return true;
        if (*status != OJB_STATUS_FOUND)
            continue;
        if (!measure_step(slowdown, &nominee, &gap, error))
            return false;
        if (gap.kind == OJB_GAP_LARGE) {
            add_step(slowdown, nominee, &gap);
            return true;
        }
        if (!found->stopped && !look_for_halfway(slowdown, &nominee, error))
            return false;
    }
    *status = OJB_STATUS_INCONCLUSIVE;
    return true;
}

static bool find_steps(Slowdown *slowdown, OjbStatus *status, GError **error)
{
    const OjbCauses *found = &slowdown->work.found;

    *status = OJB_STATUS_FOUND;
    while (*status == OJB_STATUS_FOUND && slowdown->rest.kind == OJB_GAP_LARGE &&
           found->n_causes < OJB_MAX_CAUSES) {
        if (!find_step(slowdown, status, error))
            return false;
        if (*status == OJB_STATUS_FOUND && !measure_rest(slowdown, error))
            return false;
    }
    return true;
}

static char *side_phrase(const OjbHunter *hunter, const OjbGap *gap, OjbSide side,
                         const OjbSuspect *subject)
{
    const OjbSpread *scores = &gap->scores[side];
    g_autofree char *build = ojb_variant_phrase(hunter->timeline, &gap->pair.sides[side], subject);

    return g_strdup_printf("%s scored %g (the middle half of %u runs: %g to %g)", build,
                           scores->median, scores->count, scores->low, scores->high);
}

static char *gap_phrase(const OjbHunter *hunter, const OjbGap *gap, const OjbSuspect *subject)
{
    g_autofree char *with = side_phrase(hunter, gap, OJB_SIDE_WITH, subject);
    g_autofree char *without = side_phrase(hunter, gap, OJB_SIDE_WITHOUT, subject);

    return g_strdup_printf("In clean builds, run in turns, %s, and %s.", with, without);
}

static void store_scores(OjbProofSide *side, const OjbSpread *scores)
{
    side->score = scores->median;
    side->score_low = scores->low;
    side->score_high = scores->high;
}

static void store_step(const Slowdown *slowdown, unsigned index)
{
    const OjbGap *gap = &slowdown->steps[index];
    const OjbCause *cause = &slowdown->work.found.causes[index];
    OjbCulprit *culprit = slowdown->hunter->result->culprits->pdata[index];
    g_autofree char *scores = gap_phrase(slowdown->hunter, gap, &cause->suspect);

    culprit->step = gap->scores[OJB_SIDE_WITH].median - gap->scores[OJB_SIDE_WITHOUT].median;
    store_scores(culprit->proof->failing, &gap->scores[OJB_SIDE_WITH]);
    store_scores(culprit->proof->passing, &gap->scores[OJB_SIDE_WITHOUT]);
    g_free(culprit->notes[OJB_STAGE_CONFIRM]);
    culprit->notes[OJB_STAGE_CONFIRM] = g_strdup_printf(
        "%s That is a step of %+g, which is %.0f%% of the change between the ends.%s", scores,
        culprit->step, 100 * gap->size / slowdown->whole.size,
        cause->basis == OJB_BASIS_NEIGHBOURS ? " The answer rests on these two builds." : "");
}

static void store_no_step(const Slowdown *slowdown)
{
    OjbResult *result = slowdown->hunter->result;
    g_autofree char *ends = gap_phrase(slowdown->hunter, &slowdown->whole, NULL);
    g_autofree char *why = NULL;

    if (slowdown->whole.kind == OJB_GAP_SMALL)
        why = g_strdup_printf("The scores of the two ends do not differ. %s", ends);
    else if (slowdown->halfway)
        why = g_strdup_printf("The score creeps gradually over many commits: those at which it "
                              "crosses the searched levels add at most %g each. %s",
                              slowdown->largest, ends);
    else
        why = g_strdup_printf("Clean builds bore out none of the suspected commits. %s", ends);
    ojb_result_overrule(result,
                        slowdown->whole.kind == OJB_GAP_SMALL ? OJB_STATUS_NOT_REPRODUCED
                                                              : OJB_STATUS_INCONCLUSIVE,
                        why);
    result->metric->creeps = slowdown->halfway;
    result->decided = slowdown->hunter->recipe->search.confidence;
}

static void warn_of_rest(const Slowdown *slowdown)
{
    double rest = slowdown->whole.size;

    for (unsigned i = 0; i < slowdown->work.found.n_causes; i++)
        rest -= slowdown->steps[i].size;
    if (slowdown->rest.kind != OJB_GAP_UNTESTABLE)
        rest = slowdown->rest.kind == OJB_GAP_LARGE ? slowdown->rest.size : 0;
    if (rest < NOTABLE * slowdown->whole.size)
        return;
    slowdown->hunter->result->metric->creeps =
        slowdown->halfway && slowdown->rest.kind == OJB_GAP_LARGE;
    ojb_runner_warn(slowdown->hunter->runner, "another %.0f%% of the change in the score %s",
                    100 * rest / slowdown->whole.size,
                    slowdown->hunter->result->metric->creeps
                        ? "creeps in gradually, over many commits"
                        : "comes from other commits, which were not found");
}

static void store(Slowdown *slowdown, OjbStatus last)
{
    OjbCauses *found = &slowdown->work.found;

    if (found->n_causes > 0)
        found->status = OJB_STATUS_FOUND;
    else if (!found->stopped)
        found->status = last == OJB_STATUS_AMBIGUOUS ? last : OJB_STATUS_INCONCLUSIVE;
    ojb_conclusion_store(slowdown->hunter, &slowdown->work);
    for (unsigned i = 0; i < found->n_causes; i++)
        store_step(slowdown, i);
    if (found->status == OJB_STATUS_INCONCLUSIVE)
        store_no_step(slowdown);
    else if (found->status == OJB_STATUS_FOUND && !found->stopped)
        warn_of_rest(slowdown);
}

bool ojb_slowdown_inquire(OjbHunter *hunter, GError **error)
{
    g_autofree Slowdown *slowdown = g_new(Slowdown, 1);
    OjbStatus last = OJB_STATUS_RUNNING;

    do {
        *slowdown = (Slowdown){hunter, {.confirm = true, .on_timeline = true}};
        if (!measure_rest(slowdown, error))
            return false;
        if (slowdown->rest.kind == OJB_GAP_UNTESTABLE)
            return ojb_fail_machine(error, "cannot build the two ends from clean and measure them; "
                                           "see 'ojbisect log'");
        slowdown->whole = slowdown->rest;
        if (!find_steps(slowdown, &last, error))
            return false;
    } while (slowdown->work.stop == OJB_LAB_STARTS_AGAIN);
    store(slowdown, last);
    return true;
}
