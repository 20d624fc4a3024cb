/* A pass and its cases. A case is one report, and what became of it. */

#include "bot.h"

const char *const ojb_source_names[] = {"github", "jenkins", "folder", NULL};
const char *const ojb_case_status_names[] = {"unfinished",  "found",  "doubtful", "no-answer",
                                             "passed-over", "failed", NULL};

void ojb_bot_problem(OjbBot *bot, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *sentence = g_strdup_vprintf(format, args);
    va_end(args);
    ojb_observer_note(bot->observer, OJB_NOTE_WARNING, "%s", sentence);
    g_ptr_array_add(bot->pass->problems, sentence);
}

OjbCase *ojb_case_add(OjbTriageRun *pass, OjbSource source, const char *name, const char *url)
{
    OjbCase *item = g_new0(OjbCase, 1);

    item->source = source;
    item->name = g_utf8_make_valid(name, -1);
    item->url = url && *url ? g_strdup(url) : NULL;
    g_ptr_array_add(pass->cases, item);
    return item;
}

OjbCase *ojb_case_find(const OjbTriageRun *pass, OjbSource source, const char *name)
{
    for (unsigned i = 0; i < pass->cases->len; i++) {
        OjbCase *item = g_ptr_array_index(pass->cases, i);

        if (item->source == source && strcmp(item->name, name) == 0)
            return item;
    }
    return NULL;
}

void ojb_case_set_status(OjbCase *item, OjbCaseStatus status, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *detail = g_strdup_vprintf(format, args);
    va_end(args);
    g_free(item->detail);
    item->detail = detail;
    item->status = status;
}

void ojb_case_set_error(OjbCase *item, const GError *error)
{
    const bool bad_report = g_error_matches(error, OJB_ERROR, OJB_ERROR_USAGE);

    ojb_case_set_status(item, bad_report ? OJB_CASE_PASSED_OVER : OJB_CASE_FAILED, "%s",
                        error->message);
}

json_t *ojb_case_nights_to_json(const OjbCaseNights *nights)
{
    if (!nights->job)
        return json_null();
    return json_pack("{so sI sI sI}", "job", ojb_json_text(nights->job), "good",
                     (json_int_t)nights->good, "last_pass", (json_int_t)nights->last_pass,
                     "first_failure", (json_int_t)nights->first_failure);
}

char *ojb_case_key(const OjbCase *item)
{
    return g_strconcat(ojb_source_names[item->source], "/", item->name, NULL);
}

bool ojb_case_restore_hunt(const OjbBot *bot, OjbCase *item, const json_t *memory, GError **error)
{
    const char *name = ojb_json_get_text(memory, "hunt");
    g_autoptr(json_t) hunt = ojb_bot_recall(bot, OJB_MEMORY_HUNT, name, error);

    item->session = ojb_json_get_count(hunt, "session");
    item->hunt = item->session ? g_strdup(name) : NULL;
    return hunt != NULL;
}

static void case_free(void *data)
{
    OjbCase *item = data;

    g_free(item->name);
    g_free(item->url);
    g_clear_pointer(&item->report, ojb_issue_free);
    g_free(item->nights.job);
    g_free(item->hunt);
    g_free(item->detail);
    json_decref(item->culprit);
    g_free(item);
}

OjbTriageRun *ojb_triage_run_new(void)
{
    OjbTriageRun *pass = g_new0(OjbTriageRun, 1);

    pass->cases = g_ptr_array_new_with_free_func(case_free);
    pass->problems = g_ptr_array_new_with_free_func(g_free);
    return pass;
}

void ojb_triage_run_free(OjbTriageRun *pass)
{
    if (!pass)
        return;
    g_ptr_array_unref(pass->cases);
    g_ptr_array_unref(pass->problems);
    g_free(pass->digest);
    g_free(pass);
}
