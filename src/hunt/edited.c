/* Runs from before an edit may still guide the search, but no trial mixes them with later ones. */

#include "edited.h"

#include "ojbisect/provoke/provoke.h"
#include "ojbisect/runner/edits.h"
#include "ojbisect/store/revision.h"

/* Only the first search has trials and a search of clean builds to correct it. */
static bool forget_later_searches(OjbSession *session, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(session, NULL, error);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; records && i < records->runs->len; i++) {
        const char *question = g_array_index(records->runs, OjbRun, i).question;

        if (g_str_has_prefix(question, OJB_COMMIT_QUESTION ":") &&
            g_hash_table_add(seen, (void *)question) &&
            !ojb_records_set_aside(session, question, NULL, NULL, OJB_EDITED_QUESTION, error))
            return false;
    }
    return records != NULL;
}

/* Scores may have another scale now, and without trials nothing would correct the search. */
static bool must_start_again(const OjbHunter *hunter)
{
    return hunter->recipe->test.metric || hunter->session->request->until < OJB_STAGE_CONFIRM;
}

static bool set_aside(OjbHunter *hunter, OjbReach reach, GError **error)
{
    OjbResult *result = hunter->result;
    const bool again = must_start_again(hunter);

    ojb_runner_warn(hunter->runner, "%s changed during the hunt. The runs from before %s",
                    ojb_edits_phrase(reach),
                    again ? "no longer count" : "still guide the search, but confirm nothing");
    result->lapsed = true;
    if (!again)
        return forget_later_searches(hunter->session, error);
    g_clear_pointer(&result->metric, ojb_struct_free);
    return ojb_set_search_aside(hunter->session, error);
}

bool ojb_edited_take_up(OjbHunter *hunter, GError **error)
{
    const OjbCulprit *culprit = ojb_result_culprit(hunter->result);
    const OjbReach reach = ojb_edits_reach(hunter->session);

    if (reach)
        ojb_available_builds_refresh(hunter->available);
    if (reach && culprit && culprit->confirmed && !hunter->result->confirming) {
        ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_WARNING,
                          "%s changed since the culprit was confirmed. To hunt again as they are "
                          "now, resume with --recipe",
                          ojb_edits_phrase(reach));
        return true;
    }
    if (reach && !set_aside(hunter, reach, error))
        return false;
    ojb_edits_accept(hunter->session);
    return true;
}
