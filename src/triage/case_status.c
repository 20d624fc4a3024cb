/* The status of a case, from the result of its hunt. */

#include "bot.h"

#include "ojbisect/base/text.h"
#include "ojbisect/base/units.h"
#include "ojbisect/render/render.h"

bool ojb_bot_hunt_is_over(const OjbSummary *summary)
{
    return summary->status != OJB_STATUS_RUNNING && summary->status != OJB_STATUS_OUT_OF_BUDGET &&
           !summary->stages_left;
}

static void name_culprit(OjbCase *item, const OjbSummary *summary, const json_t *revert)
{
    const OjbBlamed culprit = ojb_summary_suspect(summary, 0);
    const char *verdict = ojb_json_get_text(revert, "result");
    g_autofree char *confidence = ojb_percent_format(summary->confidence);

    if (g_strcmp0(verdict, "still-fails") == 0) {
        ojb_case_set_status(
            item, OJB_CASE_DOUBTFUL,
            "the search points at %s %.10s, but the test still fails with it reverted",
            culprit.chain->component, culprit.step->commit);
        return;
    }
    g_autoptr(json_t) result = ojb_render_json(summary);
    item->culprit = json_incref(json_object_get(result, "culprit"));
    ojb_case_set_status(item, OJB_CASE_FOUND, "%s %.10s \"%s\", with %s confidence; %s",
                        culprit.chain->component, culprit.step->commit, culprit.step->subject,
                        confidence,
                        g_strcmp0(verdict, "fixes") == 0 ? "reverting it fixes the failure"
                                                         : "a revert could not be tested");
}

void ojb_case_set_result(OjbCase *item, const OjbSummary *summary)
{
    const json_t *revert = ojb_summary_finding(summary, "revert");
    g_autofree char *headline = ojb_render_headline(summary);
    g_autofree char *work = g_strdup_printf("%u build%s and %u run%s", summary->builds,
                                            ojb_text_plural(summary->builds), summary->runs,
                                            ojb_text_plural(summary->runs));

    if (ojb_summary_has_culprit(summary) && revert)
        name_culprit(item, summary, revert);
    else if (ojb_bot_hunt_is_over(summary))
        ojb_case_set_status(item, OJB_CASE_NO_ANSWER, "%s, after %s", headline, work);
    else
        ojb_case_set_status(item, OJB_CASE_UNFINISHED,
                            "%s so far; the hunt goes on in the next pass", work);
}
