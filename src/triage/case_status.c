/* The status of a case, from the result of its hunt. */

#include "bot.h"

#include "ojbisect/base/text.h"
#include "ojbisect/base/units.h"
#include "ojbisect/hunt/summary.h"
#include "ojbisect/render/render.h"

bool ojb_bot_hunt_is_over(const OjbSummary *summary)
{
    return ojb_result_has_ended(summary->result) && !summary->stages_left;
}

bool ojb_bot_is_unfinished(const OjbBot *bot, unsigned id)
{
    g_autoptr(OjbSession) session = id ? ojb_session_open(bot->store, id, NULL) : NULL;
    g_autoptr(OjbSummary) summary = session ? ojb_summary_make(session, NULL) : NULL;

    return summary && !ojb_bot_hunt_is_over(summary);
}

static void name_culprit(OjbCase *item, const OjbSummary *summary)
{
    const OjbCulprit *culprit = summary->culprit;
    const OjbNamedCommit *named = &culprit->named;
    g_autofree char *confidence = ojb_percent_format(summary->confidence);

    if (culprit->revert == OJB_REVERT_STILL_FAILS) {
        ojb_case_set_status(
            item, OJB_CASE_DOUBTFUL,
            "the search points at %s %.10s, but the test still fails with it reverted",
            named->component, named->commit);
        return;
    }
    item->culprit = ojb_struct_print(&ojb_culprit_type, culprit);
    ojb_case_set_status(item, OJB_CASE_FOUND, "%s %.10s \"%s\", with %s confidence; %s",
                        named->component, named->commit, named->subject, confidence,
                        culprit->revert == OJB_REVERT_FIXES ? "reverting it fixes the failure"
                                                            : "a revert could not be tested");
}

void ojb_case_set_result(OjbCase *item, const OjbSummary *summary)
{
    g_autofree char *headline = ojb_render_headline(summary);
    g_autofree char *work = g_strdup_printf("%u build%s and %u run%s", summary->builds,
                                            ojb_text_plural(summary->builds), summary->runs,
                                            ojb_text_plural(summary->runs));

    if (summary->culprit &&
        ojb_result_stage_has_ended(summary->result, summary->culprit, OJB_STAGE_REVERT))
        name_culprit(item, summary);
    else if (ojb_bot_hunt_is_over(summary))
        ojb_case_set_status(item, OJB_CASE_NO_ANSWER, "%s, after %s", headline, work);
    else
        ojb_case_set_status(item, OJB_CASE_UNFINISHED,
                            "%s so far; the hunt goes on in the next pass", work);
}
