#include "ojbisect/product/workshop.h"

#include "ojbisect/base/files.h"
#include "ojbisect/history/workspace.h"

#include <unistd.h>

void ojb_workshop_free(OjbWorkshop *workshop)
{
    if (!workshop)
        return;
    ojb_lock_free(workshop->lock);
    g_free(workshop->dir);
    g_free(workshop->sources);
    g_free(workshop);
}

/* The file that names the job whose build has begun and not ended. */
static char *mark_path(const OjbWorkshop *workshop)
{
    return g_build_filename(workshop->dir, "building", NULL);
}

/* *workshop is NULL if it is in use. */
static bool try_take(const char *dir, OjbWorkshop **workshop, GError **error)
{
    g_autofree char *path = g_build_filename(dir, "lock", NULL);
    OjbLock *lock = NULL;

    if (!ojb_folder_make(dir, error) || !ojb_lock_take(path, OJB_LOCK_EXCLUSIVE, 0, &lock, error))
        return false;
    if (lock) {
        *workshop = g_new(OjbWorkshop, 1);
        **workshop = (OjbWorkshop){g_strdup(dir), g_build_filename(dir, "sources", NULL), lock};
    }
    return true;
}

OjbWorkshop *ojb_workshop_take(const char *folder, const char *recipe_key, GError **error)
{
    OjbWorkshop *workshop = NULL;

    for (unsigned number = 1; !workshop; number++) {
        g_autofree char *dir = g_strdup_printf("%s/%.8s-%u", folder, recipe_key, number);

        if (!try_take(dir, &workshop, error))
            break;
    }
    return workshop;
}

OjbWorkshop *ojb_workshop_retake(const char *dir, const char *job)
{
    g_autoptr(OjbWorkshop) workshop = NULL;
    g_autofree char *marked = NULL;

    if (!g_file_test(dir, G_FILE_TEST_IS_DIR) || !try_take(dir, &workshop, NULL) || !workshop)
        return NULL;
    g_autofree char *mark = mark_path(workshop);
    return g_file_get_contents(mark, &marked, NULL, NULL) && strcmp(marked, job) == 0
               ? g_steal_pointer(&workshop)
               : NULL;
}

void ojb_build_plan_clear(OjbBuildPlan *plan)
{
    g_clear_pointer(&plan->commands, g_strfreev);
    g_clear_pointer(&plan->conflict, g_free);
}

bool ojb_workshop_prepare(OjbWorkshop *workshop, OjbHistory *history, const OjbBuildRecipe *build,
                          const OjbCandidate *candidate, bool clean, OjbBuildPlan *plan,
                          GError **error)
{
    g_autofree char *mark = mark_path(workshop);
    const bool cut_short = g_file_test(mark, G_FILE_TEST_EXISTS);
    g_autoptr(GStrvBuilder) commands = g_strv_builder_new();

    if ((cut_short && !build->clean && !ojb_tree_remove(workshop->sources, error)) ||
        !ojb_folder_make(workshop->sources, error) ||
        !ojb_workspace_checkout(history, workshop->sources, candidate, OJB_SOURCES_BUILD,
                                &plan->conflict, error))
        return false;
    plan->cleans = build->clean && (clean || cut_short);
    if (plan->cleans) {
        /* Cleaning often fails for want of anything to clean, and that breaks no commit. */
        g_autofree char *command =
            g_strdup_printf("(\n%s\n) || echo \"build.clean ended with status $?\"", build->clean);

        g_strv_builder_add(commands, command);
    }
    g_strv_builder_addv(commands, (const char **)build->run);
    plan->commands = g_strv_builder_end(commands);
    return true;
}

bool ojb_workshop_begin(OjbWorkshop *workshop, const char *job, GError **error)
{
    g_autofree char *mark = mark_path(workshop);

    return ojb_file_write(mark, job, error);
}

void ojb_workshop_end(OjbWorkshop *workshop)
{
    g_autofree char *mark = mark_path(workshop);

    unlink(mark);
}
