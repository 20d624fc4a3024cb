#include "ojbisect/base/files.h"
#include "ojbisect/base/process.h"
#include "ojbisect/cli/command.h"

#include <gio/gio.h>

static bool check_tool(const char *name, GError **error)
{
    g_autofree char *path = g_find_program_in_path(name);

    return path || ojb_fail_machine(error, "the demo needs '%s', which is not in PATH", name);
}

/* `wanted` may be NULL. */
static char *make_folder(const char *wanted, GError **error)
{
    if (!wanted)
        return g_dir_make_tmp("ojbisect-demo-XXXXXX", error);
    g_auto(GStrv) names = ojb_folder_list(wanted);

    if (*names || g_file_test(wanted, G_FILE_TEST_IS_REGULAR)) {
        ojb_fail_usage(error, "'%s' is in use: the demo needs a new or empty folder", wanted);
        return NULL;
    }
    return ojb_folder_make(wanted, error) ? g_canonicalize_filename(wanted, NULL) : NULL;
}

/* `name` is that of an embedded file, or of a folder if it ends in a slash. */
static bool unpack(const char *name, const char *path, GError **error)
{
    if (!g_str_has_suffix(name, "/"))
        return ojb_file_write(path, ojb_resource_text(name), error);
    g_autofree char *folder = g_strconcat("/ojbisect/", name, NULL);
    g_auto(GStrv) children =
        g_resources_enumerate_children(folder, G_RESOURCE_LOOKUP_FLAGS_NONE, error);

    for (char **child = children; child && *child; child++) {
        g_autofree char *child_name = g_strconcat(name, *child, NULL);
        g_autofree char *child_path = g_build_filename(path, *child, NULL);

        if (!unpack(child_name, child_path, error))
            return false;
    }
    return children != NULL;
}

static bool make_project(const char *folder, const char *recipe, GError **error)
{
    g_autofree char *sources = g_build_filename(folder, "sources", NULL);
    const OjbProcess script = {.argv = OJB_ARGV("sh", "sources/history.sh"), .cwd = folder};

    return unpack("demo/", sources, error) && ojb_process_check(&script, NULL, error) &&
           unpack("demo/ojbisect.yaml", recipe, error) && ojb_tree_remove(sources, error);
}

/* The demo runs the same command that a user would type. */
static bool run_hunt(OjbCli *cli, const char *folder, const char *recipe, GError **error)
{
    g_autofree char *own_state = g_build_filename(folder, ".ojbisect", NULL);
    const char *state = ojb_cli_value(cli, "state");
    const char *const *args =
        OJB_ARGV("run", "--vm", "good..main", "--opt", "good..main", "--recipe", recipe, "--state",
                 state ? state : own_state, cli->json ? "--json" : NULL);
    g_auto(OjbCli) hunt = {.observer = cli->observer};

    if (!ojb_cli_parse(&hunt, (char **)args, error))
        return false;
    hunt.quiet = cli->quiet;
    const bool ran = hunt.command->run(&hunt, error);
    cli->exit = hunt.exit;
    return ran;
}

static bool run(OjbCli *cli, GError **error)
{
    if (ojb_cli_value(cli, "recipe"))
        return ojb_fail_usage(error, "the demo brings its own recipe: leave out --recipe");
    if (!check_tool("git", error) || !check_tool("cc", error))
        return false;
    g_autofree char *folder = make_folder(cli->words->len ? cli->words->pdata[0] : NULL, error);

    if (!folder)
        return false;
    g_autofree char *recipe = g_build_filename(folder, "ojbisect.yaml", NULL);
    ojb_observer_note(&cli->observer, OJB_NOTE_FINDING,
                      "This demo hunts in a toy, not in OpenJ9: a small VM and its optimizer, in "
                      "two git repositories.\nOne pull request does not build. Another miscompiles "
                      "a method, which shows in about one run of four.");
    if (!make_project(folder, recipe, error))
        return false;
    ojb_observer_note(&cli->observer, OJB_NOTE_STEP,
                      "The toy and its logs stay in '%s'. There, the hunt is:\n"
                      "  ojbisect --vm good..main --opt good..main",
                      folder);
    return run_hunt(cli, folder, recipe, error);
}

const OjbCommand ojb_command_demo = {
    .name = "demo",
    .usage = "[DIR]",
    .summary = "hunt a miscompilation in a toy VM, offline, from commit to transformation",
    .examples = "ojbisect demo\n"
                "ojbisect demo playground\n",
    .max_words = 1,
    .run = run,
};
