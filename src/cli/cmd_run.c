#include "ojbisect/builds/key.h"
#include "ojbisect/cli/result.h"

static bool run(OjbCli *cli, GError **error)
{
    g_autofree char *state = ojb_cli_state_path(cli);
    g_auto(OjbRequest) request = {0};
    g_auto(OjbOpened) opened = {0};

    if (!ojb_cli_request(cli, &request, error) ||
        !ojb_hunt_check_recipe(request.recipe, state, error))
        return false;
    /* Computing the key reports a missing script or patch before the slow cloning starts. */
    g_autofree char *key = ojb_key_of_recipe(request.recipe, error);
    return key && ojb_cli_create_hunt(cli, &request, &opened, error) &&
           ojb_cli_drive(cli, opened.session, error);
}

const OjbCommand ojb_command_run = {
    .name = "run",
    .usage = "--COMPONENT GOOD..BAD ... | --report FILE|URL|- | GOOD..BAD -- COMMAND...",
    .summary = "find the commit that makes a test fail; the word 'run' may be left out",
    .examples = "ojbisect --openj9 b05b2c1..bfaeffa --omr acd6f7e..1bcf969\n"
                "ojbisect v1.0.. -- make check\n"
                "ojbisect --report issue.md --jobs 8 --budget 8h\n"
                "ojbisect --openj9 ..master --test ./crash.sh --fail-on 'vmState=0x0005'\n",
    .options = {ojb_hunt_options, ojb_test_options},
    .takes_ranges = true,
    .run = run,
};
