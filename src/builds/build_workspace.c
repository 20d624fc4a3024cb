#include "ojbisect/builds/build_workspace.h"

#include "ojbisect/base/files.h"
#include "ojbisect/builds/cleanup.h"
#include "ojbisect/git/workspace.h"

#include <unistd.h>

void ojb_build_workspace_free(OjbBuildWorkspace *build_workspace)
{
    if (!build_workspace)
        return;
    ojb_lock_free(build_workspace->lock);
    g_free(build_workspace->dir);
    g_free(build_workspace->sources);
    g_free(build_workspace);
}

/* The file that names the job whose build has begun and not ended. */
static char *mark_path(const OjbBuildWorkspace *build_workspace)
{
    return g_build_filename(build_workspace->dir, "building", NULL);
}

/* *build_workspace is NULL if it is in use. */
static bool try_take(const char *dir, OjbBuildWorkspace **build_workspace, GError **error)
{
    g_autofree char *path = g_build_filename(dir, "lock", NULL);
    OjbLock *lock = NULL;

    if (!ojb_folder_make(dir, error) || !ojb_lock_take(path, OJB_LOCK_EXCLUSIVE, 0, &lock, error))
        return false;
    if (lock) {
        *build_workspace = g_new(OjbBuildWorkspace, 1);
        **build_workspace =
            (OjbBuildWorkspace){g_strdup(dir), g_build_filename(dir, "sources", NULL), lock};
    }
    return true;
}

OjbBuildWorkspace *ojb_build_workspace_take(const char *folder, const char *recipe_key,
                                            GError **error)
{
    OjbBuildWorkspace *build_workspace = NULL;

    for (unsigned number = 1; !build_workspace; number++) {
        /*
         * The path must be as long as that of a cache entry's tree, which replaces it inside built
         * files.
         */
        g_autofree char *dir = g_strdup_printf("%s/%.22s-%u", folder, recipe_key, number);

        if (!try_take(dir, &build_workspace, error))
            break;
    }
    return build_workspace;
}

OjbBuildWorkspace *ojb_build_workspace_retake(const char *dir, const char *job)
{
    g_autoptr(OjbBuildWorkspace) build_workspace = NULL;

    if (!g_file_test(dir, G_FILE_TEST_IS_DIR) || !try_take(dir, &build_workspace, NULL) ||
        !build_workspace)
        return NULL;
    g_autofree char *marked = ojb_build_workspace_unfinished(build_workspace);
    return g_strcmp0(marked, job) == 0 ? g_steal_pointer(&build_workspace) : NULL;
}

void ojb_build_plan_clear(OjbBuildPlan *plan)
{
    g_clear_pointer(&plan->commands, g_strfreev);
    g_clear_pointer(&plan->conflict, g_free);
}

/* Build tools remember where they ran, so the output of a workspace that has moved is of no use. */
static bool empty_if(const OjbBuildWorkspace *build_workspace, bool wanted, GError **error)
{
    g_autofree char *path = g_build_filename(build_workspace->dir, "place", NULL);
    g_autofree char *place = NULL;

    if (!wanted && g_file_get_contents(path, &place, NULL, NULL) &&
        strcmp(place, build_workspace->dir) == 0)
        return true;
    /* Without its place, a workspace that a kill left half emptied is emptied again. */
    unlink(path);
    return ojb_cleanup_workspace(build_workspace->dir, NULL, error) &&
           ojb_file_write(path, build_workspace->dir, error);
}

bool ojb_build_workspace_prepare(OjbBuildWorkspace *build_workspace, OjbHistory *history,
                                 const OjbBuildRecipe *build, const OjbCandidate *candidate,
                                 OjbBuildStart start, OjbBuildPlan *plan, GError **error)
{
    g_autofree char *mark = mark_path(build_workspace);
    g_autoptr(GStrvBuilder) commands = g_strv_builder_new();

    if (g_file_test(mark, G_FILE_TEST_EXISTS))
        start = MAX(start, OJB_START_CLEANED);
    if (!empty_if(build_workspace,
                  start == OJB_START_EMPTY || (start == OJB_START_CLEANED && !build->clean), error))
        return false;
    plan->start =
        g_file_test(build_workspace->sources, G_FILE_TEST_EXISTS) ? start : OJB_START_EMPTY;
    if (!ojb_folder_make(build_workspace->sources, error) ||
        !ojb_workspace_checkout(history, build_workspace->sources, candidate, OJB_SOURCES_BUILD,
                                &plan->conflict, error))
        return false;
    if (build->clean && plan->start != OJB_START_INCREMENTAL) {
        /*
         * Cleaning often fails because there is nothing to clean, which must not count as a broken
         * build.
         */
        g_autofree char *command =
            g_strdup_printf("(\n%s\n) || echo \"build.clean ended with status $?\"", build->clean);

        g_strv_builder_add(commands, command);
    }
    g_strv_builder_addv(commands, (const char **)build->run);
    plan->commands = g_strv_builder_end(commands);
    return true;
}

bool ojb_build_workspace_begin(OjbBuildWorkspace *build_workspace, const char *job, GError **error)
{
    g_autofree char *mark = mark_path(build_workspace);

    return ojb_file_write(mark, job, error);
}

void ojb_build_workspace_end(OjbBuildWorkspace *build_workspace)
{
    g_autofree char *mark = mark_path(build_workspace);

    unlink(mark);
}

char *ojb_build_workspace_unfinished(const OjbBuildWorkspace *build_workspace)
{
    g_autofree char *mark = mark_path(build_workspace);
    char *job = NULL;

    return g_file_get_contents(mark, &job, NULL, NULL) ? job : NULL;
}
