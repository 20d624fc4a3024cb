/* A cause that a later commit has mended is only a note: the failure came back after that. */

#include "inquiry.h"

#include "internal.h"

/* A build is tried again if one with the fault would pass so often only with this chance. */
#define TOO_MANY_PASSES 0.01

typedef enum {
    LATER_UNKNOWN,
    LATER_FAILS,
    LATER_PASSES
} Later;

/* Sets a build that holds the cause against the one that proved it. */
static Later try_later(OjbInquiry *inquiry, const OjbCause *cause, const OjbVariant *later)
{
    const OjbVariant end = ojb_inquiry_variant(inquiry, &inquiry->end);
    const OjbTrialPair pair = ojb_trial_pair(cause->proof.pair.sides[OJB_SIDE_WITH], *later);

    if (ojb_variant_equal(later, &end) || !ojb_variant_holds(later, cause->suspect) ||
        ojb_variant_equal(later, &pair.sides[OJB_SIDE_WITH]))
        return LATER_UNKNOWN;
    /* Most later builds have the fault, and one failure shows that far sooner than a trial. */
    const OjbTrialPair alone = ojb_trial_pair(*later, *later);
    if (cause->good.failures == 0 &&
        ojb_inquiry_try(inquiry, &alone, OJB_RIGOUR_PROBE) == OJB_TRIAL_ALIKE)
        return LATER_FAILS;
    const OjbTrialOutcome outcome = ojb_inquiry_try(inquiry, &pair, OJB_RIGOUR_VETO);
    if (outcome == OJB_TRIAL_UNTESTABLE)
        return LATER_UNKNOWN;
    /* A build that only fails less often still has the fault. */
    if (cause->good.failures == 0 && ojb_inquiry_has_failed(inquiry, later))
        return LATER_FAILS;
    return outcome == OJB_TRIAL_DIFFER ? LATER_PASSES : LATER_FAILS;
}

/*
 * One build may only hide the failure. After a true mending, a slightly different one passes too.
 */
static bool passes_in_another_build(OjbInquiry *inquiry, const OjbCause *cause,
                                    const OjbPoint *point)
{
    const unsigned chain = cause->suspect.chain;
    const OjbVariant first = ojb_inquiry_variant(inquiry, point);
    /* A commit from before the cause is neither its mending nor its return. */
    const OjbSuspect older = {chain, cause->suspect.position - 1};
    Later all = LATER_UNKNOWN;

    if (older.position > 0 && ojb_variant_holds(&first, older)) {
        const OjbVariant other = ojb_variant_without(first, older);

        all = try_later(inquiry, cause, &other);
    }
    if (all != LATER_UNKNOWN)
        return all == LATER_PASSES;

    /* Either neighbour may be the commit that mends it or brings it back. */
    const OjbSuspect own = {chain, point->at[chain]};
    const OjbSuspect last = {chain, inquiry->end.at[chain]};
    const OjbVariant others[] = {
        ojb_variant_without(first, own),
        ojb_variant_with(first, (OjbSuspect){chain, MIN(own.position + 1, last.position)}),
        ojb_variant_with(first, last),
    };
    const size_t count = own.position < last.position ? G_N_ELEMENTS(others) : 1;
    for (size_t i = 0; i < count && all != LATER_PASSES; i++) {
        const Later later = try_later(inquiry, cause, &others[i]);

        all = MAX(all, later);
    }
    return all != LATER_FAILS;
}

/* `suggested` says that the history, too, points at a mending there. */
static bool starts_again_at(OjbInquiry *inquiry, const OjbCause *cause, const OjbPoint *point,
                            bool suggested)
{
    const OjbVariant later = ojb_inquiry_variant(inquiry, point);

    if (try_later(inquiry, cause, &later) != LATER_PASSES)
        return false;
    if (!suggested && !passes_in_another_build(inquiry, cause, point))
        return false;
    ojb_inquiry_tell(inquiry, &(OjbInquiryEvent){OJB_EVENT_MENDED, cause->suspect, later});
    inquiry->line.origin = *point;
    ojb_inquiry_start_line(inquiry, cause);
    return true;
}

/* The points at which the search saw too many passes for a build with the fault. */
static GArray *points_that_passed(const OjbInquiry *inquiry, const OjbCause *cause)
{
    const OjbTally with = cause->proof.tallies[OJB_SIDE_WITH];
    const double pass_rate = (double)with.passes / MAX(ojb_tally_runs(with), 1);
    GArray *points = g_array_new(FALSE, FALSE, sizeof(OjbPoint));

    for (unsigned i = 0; i < inquiry->search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(inquiry->search, i);
        const OjbPoint point = ojb_line_whole_point(&inquiry->line, mark->point);

        if (mark->tally.failures == 0 && point.at[cause->suspect.chain] > cause->suspect.position &&
            (mark->verdict < 0 || pow(pass_rate, mark->tally.passes) < TOO_MANY_PASSES))
            g_array_append_val(points, point);
    }
    return points;
}

bool ojb_mending_skip(OjbInquiry *inquiry, const OjbCause *cause)
{
    const OjbLab *lab = inquiry->lab;
    g_autoptr(GArray) passed = points_that_passed(inquiry, cause);
    OjbMendings mendings = {0};

    inquiry->stopped |= lab->mendings && !lab->mendings(lab->data, cause, &mendings);
    for (unsigned i = 0; i < passed->len; i++) {
        if (starts_again_at(inquiry, cause, &g_array_index(passed, OjbPoint, i), false))
            return true;
    }
    for (unsigned i = 0; i < mendings.count; i++) {
        const OjbPoint point = ojb_inquiry_point_of(inquiry, mendings.commits[i]);

        if (starts_again_at(inquiry, cause, &point, true))
            return true;
    }
    return false;
}

OjbSurvey ojb_survey_plan(const OjbInquiry *inquiry, const OjbCause *cause)
{
    OjbSurvey survey = {inquiry->line};
    OjbSuspect later = cause->suspect;
    const unsigned last = inquiry->end.at[later.chain];
    const unsigned stride = 1 + (last - later.position) / (OJB_MOST_SURVEYED + 2);

    while ((later.position += stride) < last && survey.count < OJB_MOST_SURVEYED) {
        if (!ojb_inquiry_saw_fail(inquiry, later))
            survey.points[survey.count++] = ojb_inquiry_point_of(inquiry, later);
    }
    return survey;
}

bool ojb_survey_finds_mending(OjbInquiry *inquiry, const OjbCause *cause, const OjbSurvey *survey)
{
    const OjbLine line = inquiry->line;

    inquiry->line = survey->line;
    ojb_inquiry_start_line(inquiry, cause);
    for (unsigned i = 0; i < survey->count; i++) {
        if (starts_again_at(inquiry, cause, &survey->points[i], false))
            return true;
    }
    inquiry->line = line;
    return false;
}
