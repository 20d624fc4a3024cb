#include "ojbisect/cli/result.h"

#include "ojbisect/base/text.h"
#include "ojbisect/cli/output.h"
#include "ojbisect/hunt/summary.h"
#include "ojbisect/net/http.h"
#include "ojbisect/render/render.h"

static char *lasting_value(const OjbPair *option)
{
    if (!g_str_has_suffix(option->name, "report") || strcmp(option->value, "-") == 0)
        return g_strdup(option->value);
    /* A password or a signed query in an address is not for a report's readers. */
    return ojb_url_is_http(option->value) ? ojb_url_label(option->value)
                                          : g_canonicalize_filename(option->value, NULL);
}

void ojb_cli_note_options(const OjbCli *cli, OjbSession *session)
{
    static const char *const repeated[] = {"recipe", "build",       "test",       "var",  "fail-on",
                                           "report", "good-report", "bad-report", "jobs", "rate",
                                           "skip",   "path",        NULL};

    for (unsigned i = 0; i < cli->options->len; i++) {
        const OjbPair *option = cli->options->pdata[i];
        g_autofree char *value = lasting_value(option);

        if (ojb_text_index(option->name, repeated) >= 0)
            ojb_session_request_add_option(session->request, option->name, value);
    }
    if (ojb_cli_value(cli, "symptom")) {
        ojb_symptom_free(session->request->symptom);
        session->request->symptom = ojb_cli_symptom(cli);
    }
}

OjbSummary *ojb_cli_summary(const OjbCli *cli, OjbSession *session, GError **error)
{
    OjbSummary *summary = ojb_summary_make(session, error);

    if (summary)
        summary->state = ojb_cli_value(cli, "state");
    return summary;
}

void ojb_opened_clear(OjbOpened *opened)
{
    g_clear_pointer(&opened->session, ojb_session_free);
    g_clear_pointer(&opened->store, ojb_store_free);
}

bool ojb_cli_create_hunt(const OjbCli *cli, const OjbRequest *request, OjbOpened *opened,
                         GError **error)
{
    opened->store = ojb_cli_store(cli, OJB_STORE_CREATE, error);
    g_autoptr(OjbTimeline) timeline = opened->store ? ojb_cli_timeline(cli, request, error) : NULL;

    if (timeline)
        opened->session = ojb_hunt_create(opened->store, request->recipe, timeline,
                                          request->symptom, request->until, error);
    if (opened->session)
        ojb_cli_note_options(cli, opened->session);
    return opened->session != NULL;
}

bool ojb_cli_open(const OjbCli *cli, OjbOpened *opened, GError **error)
{
    unsigned id = 0;

    if (!ojb_cli_session_id(cli, &id, error))
        return false;
    opened->store = ojb_cli_store(cli, OJB_STORE_EXISTING, error);
    opened->session = opened->store ? ojb_session_open(opened->store, id, error) : NULL;
    return opened->session != NULL;
}

OjbExit ojb_cli_exit_of(OjbStatus status)
{
    return status == OJB_STATUS_FOUND || status == OJB_STATUS_RUNNING ? OJB_EXIT_OK
                                                                      : OJB_EXIT_NO_ANSWER;
}

bool ojb_cli_print_result(OjbCli *cli, OjbSession *session, GError **error)
{
    g_autoptr(OjbSummary) summary = ojb_cli_summary(cli, session, error);

    if (!summary)
        return false;
    if (cli->json) {
        g_autoptr(json_t) result = ojb_render_json(summary);
        ojb_print_json(result);
    } else {
        g_autofree char *text = ojb_render_result(summary);
        ojb_print("%s", text);
    }
    cli->exit = ojb_cli_exit_of(summary->status);
    return true;
}
