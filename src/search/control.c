/*
 * A flaky failure may show less often in one build by chance of layout. So where that is cheap, or
 * where nothing else backs the answer, a build without the cause is run by itself as well.
 */

#include "inquiry.h"

/* A trial may show a failure to be rare that the search took for a common one. */
#define RARE_AFTER_ALL 0.04

static bool passes(OjbInquiry *inquiry, OjbCause *cause, OjbVariant build, OjbRigour rigour)
{
    const OjbTrialPair alone = ojb_trial_pair(build, build);

    ojb_inquiry_start_line(inquiry, cause);
    inquiry->carried_bad = cause->bad;
    if (ojb_inquiry_try(inquiry, &alone, rigour) != OJB_TRIAL_SILENT)
        return false;
    for (OjbSide side = 0; side < 2; side++)
        ojb_tally_add(&cause->good, inquiry->last.tallies[side]);
    return true;
}

bool ojb_control_passes(OjbInquiry *inquiry, OjbCause *cause)
{
    const bool rare = cause->bad.failures < RARE_AFTER_ALL * ojb_tally_runs(cause->bad);

    if (cause->bad.passes == 0 || cause->proof.called[OJB_SIDE_WITHOUT] != 0)
        return true;
    if (inquiry->lab->published_only)
        return passes(inquiry, cause, cause->proof.pair.sides[OJB_SIDE_WITHOUT], OJB_RIGOUR_PROBE);
    if (inquiry->owes_control || (rare && inquiry->problem->nominates))
        return passes(inquiry, cause, (OjbVariant){0}, OJB_RIGOUR_CONTROL);
    return true;
}
