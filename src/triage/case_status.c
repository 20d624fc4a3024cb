/* The status of a case, from the result of its hunt. */

#include "bot.h"

#include "ojbisect/base/text.h"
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

static void name_culprits(OjbCase *item, const OjbSummary *summary)
{
    const GPtrArray *culprits = summary->result->culprits;
    g_autoptr(GString) names = g_string_new(NULL);

    for (unsigned i = 0; i < culprits->len; i++) {
        const OjbCulprit *culprit = culprits->pdata[i];
        const OjbNamedCommit *named = &culprit->named;

        if (culprit->confirmed)
            g_string_append_printf(names, "%s%s %.10s \"%s\"", names->len ? ", and " : "",
                                   named->component, named->commit, named->subject);
    }
    item->culprit = ojb_struct_print(&ojb_culprit_type, summary->culprit);
    ojb_case_set_status(item, OJB_CASE_FOUND, "%s, confirmed", names->str);
}

void ojb_case_set_result(OjbCase *item, const OjbSummary *summary)
{
    g_autofree char *headline = ojb_render_headline(summary);
    g_autofree char *work = g_strdup_printf("%u build%s and %u run%s", summary->builds,
                                            ojb_text_plural(summary->builds), summary->runs,
                                            ojb_text_plural(summary->runs));
    const bool over = ojb_bot_hunt_is_over(summary);

    if (summary->culprit && summary->culprit->confirmed && !summary->result->confirming)
        name_culprits(item, summary);
    else if (summary->culprit && over)
        ojb_case_set_status(item, OJB_CASE_DOUBTFUL,
                            "one commit stands out after %s, but no experiment could confirm it",
                            work);
    else if (over)
        ojb_case_set_status(item, OJB_CASE_NO_ANSWER, "%s, after %s", headline, work);
    else
        ojb_case_set_status(item, OJB_CASE_UNFINISHED,
                            "%s so far; the hunt goes on in the next pass", work);
}
