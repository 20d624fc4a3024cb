#include "ojbisect/cli/output.h"
#include "ojbisect/cli/result.h"
#include "ojbisect/render/render.h"

static bool run(OjbCli *cli, GError **error)
{
    g_auto(OjbOpened) opened = {0};
    g_autoptr(OjbSummary) summary =
        ojb_cli_open(cli, &opened, error) ? ojb_cli_summary(cli, opened.session, error) : NULL;

    if (!summary)
        return false;
    if (cli->json) {
        g_autoptr(json_t) events = ojb_render_log_json(summary);
        ojb_print_json(events);
    } else {
        g_autofree char *text = ojb_render_log(summary);
        ojb_print("%s", text);
    }
    return true;
}

const OjbCommand ojb_command_log = {
    .name = "log",
    .usage = "[SESSION]",
    .summary = "list a session's builds, runs and manual results in order",
    .examples = "ojbisect log\nojbisect log 3 --json\n",
    .max_words = 1,
    .run = run,
};
