/*
 * A failure whose cause lay on the machine can go away in mid-search. The belief then only lowers
 * the rate, without end. So the passes since the last failure are counted, where one could show.
 */

#include "internal.h"

#include "ojbisect/search/stats.h"

#define LEAST_SILENCE 100
#define CERTAINTY 0.9999
/* A single failure says so little of the rate that the certainty alone would wait far too long. */
#define MOST_GAPS 100.0
#define MOST_IF_COMMON 500

static bool can_fail(const OjbSearch *search, const OjbPoint *point)
{
    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(search, i);

        if (mark->tally.failures > 0 && ojb_layout_precedes(search->layout, &mark->point, point))
            return true;
    }
    return ojb_layout_same(search->layout, point, &search->layout->end);
}

static bool may_be_blind(const OjbSearch *search, const char *name)
{
    bool others_failed = false;

    for (unsigned i = 0; name && *name && i < search->hosts->len; i++) {
        const OjbHost *host = search->hosts->pdata[i];

        if (host->failures > 0 && strcmp(host->name, name) == 0)
            return false;
        others_failed |= host->failures > 0;
    }
    return others_failed;
}

static void hear_failure(OjbSearch *search, const OjbMark *failed)
{
    search->heard = (OjbTally){0};
    search->silence = 0;
    for (unsigned i = 0; i < search->marks->len; i++) {
        OjbMark *mark = ojb_mark_at(search, i);

        if (!mark->can_fail)
            mark->can_fail = ojb_layout_precedes(search->layout, &failed->point, &mark->point);
        if (mark->can_fail)
            ojb_tally_add(&search->heard, mark->tally);
    }
}

void ojb_silence_add(OjbSearch *search, OjbMark *mark, const char *host, OjbTally tally)
{
    /* Asking this for every run would make a long session slow to open. */
    if (ojb_tally_runs(mark->tally) == ojb_tally_runs(tally))
        mark->can_fail = can_fail(search, &mark->point);
    if (tally.failures > 0)
        hear_failure(search, mark);
    else if (mark->can_fail && !may_be_blind(search, host))
        search->silence += tally.passes;
}

bool ojb_silence_is_too_long(const OjbSearch *search)
{
    OjbTally heard = search->heard;

    ojb_tally_add(&heard, search->layout->problem.known_bad);
    for (unsigned i = 0; i < search->tried->len; i++) {
        if (ojb_tried_at(search, i)->tally.failures > 0)
            ojb_tally_add(&heard, ojb_tried_at(search, i)->tally);
    }
    if (search->silence < LEAST_SILENCE || heard.failures == 0)
        return false;
    const double gaps = search->silence * (double)heard.failures / ojb_tally_runs(heard);
    if (gaps >= MOST_GAPS && search->silence >= MOST_IF_COMMON)
        return true;
    /* The first test spares most searches the second, which is slow for rare failures. */
    return gaps > -log(1 - CERTAINTY) &&
           search->silence >= ojb_stats_runs_to_clear(heard, CERTAINTY);
}
