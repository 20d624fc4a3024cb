/* Gives up a setting that has led to another failure than the reported one. */

#include "ojbisect/provoke/provoke.h"

#include "ojbisect/store/revision.h"

#define MOST_DROPPED 2

bool ojb_set_search_aside(OjbSession *session, GError **error)
{
    g_autoptr(OjbRecords) records = ojb_records_load(session, NULL, error);
    g_autoptr(GHashTable) moved = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; records && i < records->runs->len; i++) {
        const char *question = g_array_index(records->runs, OjbRun, i).question;
        g_autofree char *other = g_strconcat("dropped:", question, NULL);

        if (g_str_has_prefix(question, "provoke:") || g_str_has_prefix(question, "dropped:") ||
            g_str_has_prefix(question, OJB_EARLIER_RECIPE) ||
            !g_hash_table_add(moved, (char *)question))
            continue;
        if (!ojb_records_set_aside(session, question, NULL, "", other, error))
            return false;
    }
    return records != NULL;
}

bool ojb_provoke_drop(OjbRunner *runner, const OjbProvokeTask *task, const char *why,
                      GError **error)
{
    OjbSession *session = ojb_runner_session(runner);
    OjbResult *result = session->result;
    OjbProvoking *state = result->provoking;
    g_autofree char *names = g_strjoinv(" and ", result->setting->names);
    g_autofree char *note =
        g_strdup_printf("%s%sThe setting %s was dropped because %s.",
                        state->note ? state->note : "", state->note ? " " : "", names, why);

    if (task->searches && !ojb_set_search_aside(session, error))
        return false;
    ojb_observer_note(ojb_runner_observer(runner), OJB_NOTE_STEP,
                      "dropping the setting %s, because %s", names, why);
    for (char **name = result->setting->names; *name; name++)
        ojb_member_add_text(&state->dropped, *name);
    ojb_member_set_text(&state->note, note);
    g_clear_pointer(&result->setting, ojb_struct_free);
    g_clear_pointer(&state->offers, g_ptr_array_unref);
    state->as_reported = OJB_UNKNOWN;
    state->combines = true;
    state->ended = g_strv_length(state->dropped) >= MOST_DROPPED;
    return ojb_session_save(session, error) &&
           (!task->searches || ojb_records_set_aside(session, "provoke:reported", NULL, "",
                                                     task->question->name, error));
}
