#include "notify.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/base/secrets.h"
#include "ojbisect/render/render.h"

/* The hunt waits for the command, but not for what that leaves running in the background. */
static const char wrapper[] = "exec timeout -k 5 60 /bin/sh -c \"$1\" >\"$2\" 2>&1";

enum {
    TIMED_OUT = 124
};

static bool write_result(const OjbSummary *summary, const char *path, GError **error)
{
    g_autoptr(json_t) json = ojb_render_json(summary);
    g_autofree char *text = ojb_json_dump(json);
    g_autofree char *hidden = ojb_secrets_hide(text);

    return ojb_file_write(path, hidden, error);
}

static bool call(const OjbSummary *summary, OjbNotifyEvent event, const GError *cause,
                 GError **error)
{
    static const char *const events[] = {"culprit", "ended", "stopped"};
    const OjbSession *session = summary->session;
    g_autofree char *json = g_build_filename(session->dir, "result.json", NULL);
    g_autofree char *log = g_build_filename(session->dir, "notify.log", NULL);
    g_autofree char *page = ojb_path_page(session->dir);
    g_autofree char *text = ojb_render_result(summary);
    g_autofree char *headline = ojb_render_headline(summary);
    g_autofree char *why = ojb_secrets_plain(cause ? cause->message : "");
    g_auto(OjbProcessResult) ended = {0};
    g_autoptr(GPtrArray) variables = g_ptr_array_new_null_terminated(0, g_free, TRUE);

    g_ptr_array_add(variables, g_strconcat("OJB_EVENT=", events[event], NULL));
    g_ptr_array_add(variables, g_strdup_printf("OJB_SESSION=%u", session->id));
    g_ptr_array_add(variables, g_strconcat("OJB_STATUS=", ojb_status_names[summary->status], NULL));
    g_ptr_array_add(variables, g_strconcat("OJB_HEADLINE=", headline, NULL));
    g_ptr_array_add(variables, g_strconcat("OJB_ERROR=", why, NULL));
    g_ptr_array_add(variables, g_strconcat("OJB_RESULT=", json, NULL));
    g_ptr_array_add(variables, g_strconcat("OJB_PAGE=", page, NULL));
    g_ptr_array_add(variables, g_strconcat("OJB_RECIPE_DIR=", session->recipe->dir, NULL));
    g_ptr_array_add(variables,
                    g_strconcat("OJBISECT_STATE=", ojb_store_folder(session->store), NULL));
    const OjbProcess process = {
        .argv = OJB_ARGV("/bin/sh", "-c", wrapper, "notify", session->recipe->notify.run, log),
        .cwd = session->recipe->dir,
        .env = (const char *const *)variables->pdata,
        .input = text,
        .finish = true,
    };
    if (!write_result(summary, json, error) || !ojb_process_run(&process, &ended, error))
        return false;
    if (ended.status == TIMED_OUT)
        return ojb_fail_machine(error, "it took more than a minute; see %s", log);
    return ended.status == 0 ||
           ojb_fail_machine(error, "it ended with status %d; see %s", ended.status, log);
}

void ojb_notify(const OjbSummary *summary, OjbNotifyEvent event, const GError *cause,
                const OjbObserver *observer)
{
    g_autoptr(GError) error = NULL;

    if (summary->session->recipe->notify.run && !call(summary, event, cause, &error))
        ojb_observer_note(observer, OJB_NOTE_WARNING, "notify.run failed: %s", error->message);
}
