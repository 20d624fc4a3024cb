/* Finds one cause after another, until the bad end passes without them. */

#include "inquiry.h"

#include "internal.h"

#define MOST_NOMINATIONS 24
/* Nominees that may be given up at the first sign against them. */
#define MOST_DOUBTS 8
/* The log of the likelihood ratio by which builds that used to pass must now fail. */
#define CHANGE 6.0
/* If no run passes any more, every earlier pass counts, and less will do. */
#define STEADY_CHANGE 3.5
/* A bad end that fails this much less often without a cause is not searched for another. */
#define NEGLIGIBLE 0.15

/* Whether the product that passed most often in the first search now fails like the good end. */
static bool fails_everywhere_now(OjbInquiry *inquiry)
{
    OjbTally now = inquiry->ends.tallies[OJB_SIDE_WITHOUT];
    const OjbMark *calmest = NULL;
    OjbTally before = {0};

    ojb_tally_add(&now, inquiry->ends.tallies[OJB_SIDE_WITH]);
    for (unsigned i = 0; inquiry->first && i < inquiry->first->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(inquiry->first, i);

        if (mark->tally.passes == 0 || (mark->tally.failures > 0 && now.passes > 0))
            continue;
        before.passes += mark->tally.passes;
        if (!calmest || mark->tally.passes > calmest->tally.passes)
            calmest = mark;
    }
    if (!calmest || ojb_tallies_contrast(before, now) < (now.passes ? CHANGE : STEADY_CHANGE))
        return false;
    const OjbTrialPair pair = {{{calmest->point}, {inquiry->line.origin}},
                               .as_searched[OJB_SIDE_WITHOUT] = true};
    return ojb_inquiry_try(inquiry, &pair, OJB_RIGOUR_USUAL) != OJB_TRIAL_DIFFER;
}

/* Whether the product that failed most often in the first search still does, unlike a clean one. */
static bool fails_only_as_searched(OjbInquiry *inquiry)
{
    const OjbMark *worst = NULL;

    for (unsigned i = 0; inquiry->first && i < inquiry->first->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(inquiry->first, i);

        if (mark->tally.failures > (worst ? worst->tally.failures : 0))
            worst = mark;
    }
    if (!worst)
        return false;
    const OjbTrialPair pair = {{{inquiry->end}, {worst->point}},
                               .as_searched[OJB_SIDE_WITH] = true};
    if (ojb_inquiry_try(inquiry, &pair, OJB_RIGOUR_USUAL) != OJB_TRIAL_DIFFER)
        return false;
    inquiry->ends = inquiry->last;
    return true;
}

/* RUNNING if the ends differ, so that the search has to go on. */
static OjbStatus check_ends(OjbInquiry *inquiry, OjbStatus believed, OjbEnding *ending)
{
    const bool knew = inquiry->ends_differ;
    const OjbTrialOutcome outcome = ojb_inquiry_try_ends(inquiry, OJB_RIGOUR_THOROUGH);

    switch (outcome) {
    case OJB_TRIAL_DIFFER:
        inquiry->silences += believed != OJB_STATUS_NOT_IN_RANGE;
        ojb_examine_search(inquiry, knew || believed == OJB_STATUS_INCONCLUSIVE);
        return OJB_STATUS_RUNNING;
    case OJB_TRIAL_REVERSED:
    case OJB_TRIAL_ALIKE:
        *ending = fails_everywhere_now(inquiry) ? OJB_ENDING_EVERYWHERE : OJB_ENDING_ENDS_ALIKE;
        return *ending == OJB_ENDING_EVERYWHERE ? OJB_STATUS_INCONCLUSIVE : OJB_STATUS_NOT_IN_RANGE;
    case OJB_TRIAL_SILENT:
        *ending = fails_only_as_searched(inquiry) ? OJB_ENDING_NOT_CLEAN : OJB_ENDING_GONE;
        return OJB_STATUS_INCONCLUSIVE;
    case OJB_TRIAL_UNTESTABLE:
        /* The search has to be sure by itself. */
        if (!inquiry->nominates)
            return believed == OJB_STATUS_FOUND ? OJB_STATUS_INCONCLUSIVE : believed;
        inquiry->nominates = false;
        return OJB_STATUS_RUNNING;
    default:
        return OJB_STATUS_RUNNING;
    }
}

static unsigned count_of(const OjbSuspect *suspects, unsigned count, OjbSuspect suspect)
{
    unsigned equal = 0;

    for (unsigned i = 0; i < count; i++)
        equal += ojb_suspect_equal(suspects[i], suspect);
    return equal;
}

static bool needs_ends(OjbInquiry *inquiry, OjbStatus status)
{
    return status == OJB_STATUS_NOT_IN_RANGE ||
           (status == OJB_STATUS_INCONCLUSIVE &&
            ojb_search_misfit(inquiry->search) == OJB_MISFIT_STOPPED);
}

/* One cause on the present line. *proven is false if it still lacks an intervention that agrees. */
static OjbStatus find_cause(OjbInquiry *inquiry, bool confirm, OjbCause *cause, bool *proven,
                            OjbEnding *ending)
{
    OjbSuspect nominees[MOST_NOMINATIONS];

    *proven = true;
    inquiry->nominates = confirm && inquiry->problem->nominates;
    for (unsigned round = 0; round < MOST_NOMINATIONS && !inquiry->stopped; round++) {
        const OjbStatus believed = ojb_inquiry_search(inquiry);
        OjbExamined examined = OJB_EXAMINED_CHECK_ENDS;

        nominees[round] = (OjbSuspect){0};
        if (believed != OJB_STATUS_FOUND && !needs_ends(inquiry, believed))
            return believed;
        if (believed == OJB_STATUS_FOUND) {
            *cause = ojb_inquiry_leader(inquiry);
            if (!confirm)
                return believed;
            const unsigned before = count_of(nominees, round, cause->suspect);
            nominees[round] = cause->suspect;
            /* Until its own build fails, it is worth a trial but no announcement. */
            if (before == 0 && ojb_inquiry_saw_fail(inquiry, cause->suspect))
                ojb_inquiry_tell(inquiry, &(OjbInquiryEvent){OJB_EVENT_NOMINATED, cause->suspect});
            examined = ojb_examine(
                inquiry, cause, inquiry->nominates && before < 2 && inquiry->doubts < MOST_DOUBTS);
        }
        if (inquiry->stopped)
            break;
        *proven = examined != OJB_EXAMINED_UNPROVEN;
        if (examined == OJB_EXAMINED_UPHELD || examined == OJB_EXAMINED_UNPROVEN ||
            (examined == OJB_EXAMINED_UNTESTABLE && !inquiry->nominates))
            return OJB_STATUS_FOUND;
        if (examined == OJB_EXAMINED_UNTESTABLE)
            inquiry->nominates = false;
        const OjbStatus status = examined == OJB_EXAMINED_CHECK_ENDS
                                     ? check_ends(inquiry, believed, ending)
                                     : OJB_STATUS_RUNNING;
        if (status != OJB_STATUS_RUNNING && !inquiry->stopped)
            return status;
    }
    if (inquiry->stopped)
        return OJB_STATUS_RUNNING;
    *ending = OJB_ENDING_REFUTED;
    return OJB_STATUS_INCONCLUSIVE;
}

static bool has_cured(const OjbCause *cause)
{
    const OjbTally *tallies = cause->proof.tallies;
    const OjbTally with = tallies[OJB_SIDE_WITH];
    const OjbTally without = tallies[OJB_SIDE_WITHOUT];

    if (cause->basis != OJB_BASIS_BOTH && cause->basis != OJB_BASIS_REMOVED)
        return false;
    return without.failures < 2 || (double)without.failures * ojb_tally_runs(with) <
                                       NEGLIGIBLE * with.failures * ojb_tally_runs(without);
}

static OjbTrialOutcome try_line(OjbInquiry *inquiry, const OjbCause *cause)
{
    const OjbVariant rest = ojb_inquiry_variant(inquiry, &inquiry->end);
    const OjbVariant good_end = ojb_inquiry_variant(inquiry, &inquiry->line.origin);

    ojb_inquiry_start_line(inquiry, cause);
    return ojb_variant_equal(&rest, &good_end) ? OJB_TRIAL_SILENT
                                               : ojb_inquiry_try_ends(inquiry, OJB_RIGOUR_GLANCE);
}

/* Takes the cause off the line. DIFFER says that the bad end then fails more than the good end. */
static OjbTrialOutcome take_off(OjbInquiry *inquiry, const OjbCause *cause)
{
    const unsigned index = inquiry->line.n_removed++;

    inquiry->line.removed[index] = cause->suspect;
    OjbTrialOutcome outcome = try_line(inquiry, cause);
    if (outcome == OJB_TRIAL_UNTESTABLE) {
        inquiry->line.forced[index] = true;
        outcome = try_line(inquiry, cause);
    }
    if (outcome == OJB_TRIAL_DIFFER)
        ojb_inquiry_tell(inquiry, &(OjbInquiryEvent){OJB_EVENT_ANOTHER, cause->suspect});
    return outcome;
}

/* Takes a cause off in the way that has worked for the line. */
static OjbVariant without_cause(const OjbInquiry *inquiry, OjbVariant variant, OjbSuspect cause)
{
    return ojb_line_forces(&inquiry->line, cause) ? ojb_variant_purged(variant, cause)
                                                  : ojb_variant_without(variant, cause);
}

/* Whether the bad end fails with this cause alone among them, and passes with none. */
static OjbTrialOutcome try_alone(OjbInquiry *inquiry, const OjbCauses *found, unsigned index)
{
    OjbVariant alone = {inquiry->end};

    for (unsigned i = 0; i < found->n_causes; i++) {
        if (i != index && !found->causes[i].superseded)
            alone = without_cause(inquiry, alone, found->causes[i].suspect);
    }
    const OjbTrialPair pair =
        ojb_trial_pair(alone, without_cause(inquiry, alone, found->causes[index].suspect));
    inquiry->carried_bad = found->causes[index].bad;
    g_clear_pointer(&inquiry->search, ojb_search_free);
    return ojb_inquiry_try(inquiry, &pair, OJB_RIGOUR_USUAL);
}

/* The last cause was proven against the bad end. Each of the others has yet to matter there. */
static void keep_what_matters(OjbInquiry *inquiry, OjbCauses *found, const bool *proven,
                              const OjbSurvey *surveys, bool complete)
{
    bool keep[OJB_MAX_CAUSES];
    unsigned kept = 0;

    for (unsigned i = 0; i < found->n_causes; i++) {
        OjbCause *cause = &found->causes[i];

        keep[i] = proven[i];
        if (!complete || cause->superseded || i + 1 == found->n_causes)
            continue;
        const OjbTrialOutcome outcome = try_alone(inquiry, found, i);
        cause->superseded = outcome == OJB_TRIAL_SILENT || outcome == OJB_TRIAL_ALIKE ||
                            outcome == OJB_TRIAL_REVERSED;
        if (outcome == OJB_TRIAL_UNTESTABLE) {
            const OjbLine line = inquiry->line;

            cause->superseded = ojb_survey_finds_mending(inquiry, cause, &surveys[i]);
            inquiry->line = line;
        }
        if (outcome == OJB_TRIAL_DIFFER && !proven[i]) {
            keep[i] = true;
            cause->basis = OJB_BASIS_REMOVED;
            cause->proof = inquiry->last;
        }
    }
    for (unsigned i = 0; i < found->n_causes; i++) {
        if (keep[i])
            found->causes[kept++] = found->causes[i];
    }
    found->n_causes = kept;
}

static int by_age(const void *a, const void *b)
{
    const unsigned first = ojb_point_depth(&((const OjbCause *)a)->failing);
    const unsigned second = ojb_point_depth(&((const OjbCause *)b)->failing);

    return (first > second) - (first < second);
}

unsigned ojb_causes_count_named(const OjbCauses *found)
{
    unsigned count = 0;

    for (unsigned i = 0; i < found->n_causes; i++)
        count += !found->causes[i].superseded;
    return count;
}

/* `last` is the status of the last search for a cause, or RUNNING if one more was due. */
static void sum_up(OjbCauses *found, OjbStatus last)
{
    if (ojb_causes_count_named(found) > 0) {
        found->status = OJB_STATUS_FOUND;
        found->ending = last == OJB_STATUS_FOUND || last == OJB_STATUS_NOT_IN_RANGE
                            ? OJB_ENDING_PLAIN
                            : OJB_ENDING_MORE_CAUSES;
    } else if (found->stopped) {
        found->status = OJB_STATUS_RUNNING;
    } else if (last == OJB_STATUS_FOUND || last == OJB_STATUS_RUNNING) {
        found->status = OJB_STATUS_INCONCLUSIVE;
        found->ending = OJB_ENDING_REFUTED;
    } else {
        found->status = last;
    }
}

/* RUNNING if the search has to go on for another cause. */
static OjbStatus look_beyond(OjbInquiry *inquiry, OjbCauses *found, bool *proven, OjbSurvey *survey)
{
    OjbCause *cause = &found->causes[found->n_causes - 1];

    cause->superseded = ojb_mending_skip(inquiry, cause);
    /* It is not yet known that the cause lasts to the bad end. */
    *proven &= !inquiry->stopped;
    if (cause->superseded)
        return OJB_STATUS_RUNNING;
    if (*proven && has_cured(cause))
        return OJB_STATUS_FOUND;

    *survey = ojb_survey_plan(inquiry, cause);
    const OjbTrialOutcome without = take_off(inquiry, cause);
    if (without == OJB_TRIAL_UNTESTABLE) {
        cause->superseded = ojb_survey_finds_mending(inquiry, cause, survey);
        *proven &= !inquiry->stopped;
        return cause->superseded ? OJB_STATUS_RUNNING : OJB_STATUS_FOUND;
    }
    if (without != OJB_TRIAL_DIFFER)
        return OJB_STATUS_FOUND;
    /* Its parent's build may only have hidden the other cause. */
    *proven &= cause->basis != OJB_BASIS_NEIGHBOURS;
    return OJB_STATUS_RUNNING;
}

/* The search without the last cause may end with no answer. It needs none if that was mended. */
static bool stuck_behind_mended(OjbInquiry *inquiry, OjbCauses *found, OjbStatus status,
                                const OjbSurvey *surveys)
{
    if (found->n_causes == 0 ||
        (status != OJB_STATUS_AMBIGUOUS && status != OJB_STATUS_INCONCLUSIVE))
        return false;
    OjbCause *last = &found->causes[found->n_causes - 1];
    if (last->superseded || !ojb_survey_finds_mending(inquiry, last, &surveys[found->n_causes - 1]))
        return false;
    last->superseded = true;
    found->ending = OJB_ENDING_PLAIN;
    return true;
}

/* Whether the searches and their trials have only contradicted each other. */
static bool is_stuck(const OjbCauses *found, bool had_cause)
{
    if (found->status != OJB_STATUS_INCONCLUSIVE && found->status != OJB_STATUS_AMBIGUOUS)
        return false;
    return found->ending == OJB_ENDING_REFUTED || (had_cause && found->ending == OJB_ENDING_PLAIN);
}

void ojb_causes_find(const OjbProblem *problem, const OjbLab *lab, bool confirm, OjbCauses *found)
{
    g_auto(OjbInquiry) inquiry;
    bool proven[OJB_MAX_CAUSES] = {0};
    OjbSurvey surveys[OJB_MAX_CAUSES] = {0};
    OjbStatus status = OJB_STATUS_RUNNING;

    ojb_inquiry_init(&inquiry, problem, lab);
    *found = (OjbCauses){0};
    while (status == OJB_STATUS_RUNNING && found->n_causes < OJB_MAX_CAUSES) {
        OjbCause *cause = &found->causes[found->n_causes];
        bool *sound = &proven[found->n_causes];

        status = find_cause(&inquiry, confirm, cause, sound, &found->ending);
        if (stuck_behind_mended(&inquiry, found, status, surveys)) {
            status = OJB_STATUS_RUNNING;
            continue;
        }
        if (status != OJB_STATUS_FOUND)
            break;
        found->n_causes++;
        if (cause->basis != OJB_BASIS_SEARCH)
            status = look_beyond(&inquiry, found, sound, &surveys[found->n_causes - 1]);
    }
    /* The build that seemed mended fails after all. */
    if (status == OJB_STATUS_NOT_IN_RANGE && found->n_causes > 0 &&
        found->causes[found->n_causes - 1].superseded) {
        found->causes[found->n_causes - 1].superseded = false;
        status = OJB_STATUS_FOUND;
    }
    const bool had_cause = found->n_causes > 0;

    /* So many causes are a sign of builds that hide the failure, and the review starts afresh. */
    if (status == OJB_STATUS_RUNNING && found->n_causes == OJB_MAX_CAUSES)
        found->n_causes = 0;
    keep_what_matters(&inquiry, found, proven, surveys, status == OJB_STATUS_FOUND);
    found->stopped = inquiry.stopped;
    found->ends = inquiry.ends;
    sum_up(found, status);
    if (found->status == OJB_STATUS_FOUND || (confirm && is_stuck(found, had_cause)))
        ojb_review(&inquiry, found);
    qsort(found->causes, found->n_causes, sizeof *found->causes, by_age);
}

OjbStatus ojb_causes_nominate(const OjbProblem *problem, const OjbLab *lab, const OjbLine *line,
                              OjbCause *nominee)
{
    g_auto(OjbInquiry) inquiry;

    ojb_inquiry_init(&inquiry, problem, lab);
    inquiry.line = *line;
    inquiry.nominates = problem->nominates;
    const OjbStatus status = ojb_inquiry_search(&inquiry);
    if (status == OJB_STATUS_FOUND)
        *nominee = ojb_inquiry_leader(&inquiry);
    return status;
}
