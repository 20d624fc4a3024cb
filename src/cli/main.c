#include "ojbisect/base/signals.h"
#include "ojbisect/cli/output.h"

#include <errno.h>
#include <stdio.h>

static bool run(OjbCli *cli, char **args, GError **error)
{
    if (!args[0] ||
        ((!strcmp(args[0], "--help") || !strcmp(args[0], "-h") || !strcmp(args[0], "help")) &&
         !args[1])) {
        ojb_print_help(NULL);
        cli->exit = args[0] ? OJB_EXIT_OK : OJB_EXIT_USAGE;
        return true;
    }
    if (strcmp(args[0], "--version") == 0) {
        ojb_print("ojbisect %s\n", OJB_VERSION);
        return true;
    }
    if (!ojb_cli_parse(cli, args, error))
        return false;
    if (ojb_cli_value(cli, "help")) {
        ojb_print_help(cli->command);
        return true;
    }
    cli->observer = ojb_display_start(cli->quiet);
    return cli->command->run(cli, error);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_auto(OjbCli) cli = {0};
    g_autoptr(GError) error = NULL;

    ojb_signals_catch();
    if (run(&cli, argv + 1, &error)) {
        ojb_display_clear();
        if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE)
            return (int)cli.exit;
        ojb_fail_errno(&error, "cannot write the result");
    }
    ojb_print_error(error->message);
    if (ojb_signals_caught())
        return 128 + ojb_signals_caught();
    return g_error_matches(error, OJB_ERROR, OJB_ERROR_USAGE) ? OJB_EXIT_USAGE : OJB_EXIT_MACHINE;
}
