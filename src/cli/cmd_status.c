#include "ojbisect/cli/result.h"

static bool run(OjbCli *cli, GError **error)
{
    g_auto(OjbOpened) opened = {0};

    return ojb_cli_open(cli, &opened, error) && ojb_cli_print_result(cli, opened.session, error);
}

const OjbCommand ojb_command_status = {
    .name = "status",
    .usage = "[SESSION]",
    .summary = "show where a session stands, also while it runs",
    .examples = "ojbisect status\nojbisect status 3 --json\n",
    .max_words = 1,
    .run = run,
};
