#include "ojbisect/cli/result.h"
#include "ojbisect/exec/executor.h"
#include "ojbisect/swap/swap.h"

static const OjbOption options[] = {
    {"good", "DIR|ARCHIVE|URL", "the product that passes"},
    {"bad", "DIR|ARCHIVE|URL", "the product that fails"},
    {"starts", "CMD",
     "checks that the mixed product in $OJB_PRODUCT starts (default: java -version)"},
    {NULL},
};

static bool check_test(const OjbRecipe *recipe, GError **error)
{
    if (!ojb_recipe_check_test(recipe, error))
        return false;
    /* Any mix is a folder on this machine. */
    if (!ojb_executor_can_run(&recipe->test_executor, &(OjbRunSpec){.product = recipe->dir}, error))
        return false;
    return !recipe->test.metric ||
           ojb_fail_usage(error, "swap does not compare scores: drop test.metric, and let the test "
                                 "fail when it is too slow");
}

static bool run(OjbCli *cli, GError **error)
{
    const OjbSwapRequest request = {ojb_cli_value(cli, "good"), ojb_cli_value(cli, "bad"),
                                    ojb_cli_value(cli, "starts")};

    if (!request.good || !request.bad)
        return ojb_fail_usage(error, "missing --%s: swap needs the two products",
                              request.good ? "bad" : "good");

    g_autoptr(OjbRecipe) recipe = ojb_cli_recipe(cli, error);
    if (!recipe || !check_test(recipe, error))
        return false;

    g_autoptr(OjbStore) store = ojb_cli_store(cli, OJB_STORE_CREATE, error);
    g_autoptr(OjbSession) session =
        store ? ojb_swap_create(store, recipe, &request, &cli->observer, error) : NULL;
    if (!session)
        return false;
    ojb_cli_note_options(cli, session);
    return ojb_cli_drive(cli, session, error);
}

const OjbCommand ojb_command_swap = {
    .name = "swap",
    .usage = "--good DIR|ARCHIVE|URL --bad DIR|ARCHIVE|URL [options]",
    .summary = "find the files of a bad product that make a good one fail",
    .examples = "ojbisect swap --good jdk-october --bad jdk-rebuilt.tar.gz "
                "--test '\"$OJB_PRODUCT/bin/java\" -cp /tests Sum'\n",
    .options = {options, ojb_test_options},
    .run = run,
};
