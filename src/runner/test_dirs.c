/*
 * What tests need besides the product. Each candidate has its own, so that it holds still while
 * the build workspace moves on.
 */

#include "internal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/builds/cleanup.h"
#include "ojbisect/builds/key.h"
#include "ojbisect/git/workspace.h"

static char *folder_for(const OjbRunner *runner, const char *kind, const char *identity)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);

    return g_strdup_printf("%s/%s-%.12s", runner->test_dirs, kind, hash);
}

char *ojb_test_dirs_sources(OjbRunner *runner, const OjbRunSpec *spec, char **conflict,
                            GError **error)
{
    const OjbRecipe *recipe = runner->recipe;

    if (!spec->candidate || !ojb_executor_for(&recipe->test_executor)->takes_files)
        return g_strdup(recipe->dir);

    g_autoptr(OjbCandidate) tests = ojb_candidate_of_role(recipe, spec->candidate, OJB_ROLE_TEST);
    const OjbCandidate *wanted = recipe->test.prepare ? spec->candidate : tests;
    g_autofree char *commits = ojb_candidate_text(spec->candidate);
    /* A test without a preparation may compile here, against the product that it is given. */
    g_autofree char *identity =
        g_strconcat(commits, spec->clean && !recipe->test.prepare ? " clean" : "", NULL);
    g_autofree char *folder = folder_for(runner, "sources", identity);

    if (g_hash_table_contains(runner->sources, folder))
        return g_steal_pointer(&folder);
    if (!ojb_folder_make(folder, error) ||
        (wanted->count > 0 &&
         !ojb_workspace_checkout(runner->history, folder, spec->candidate,
                                 recipe->test.prepare ? OJB_SOURCES_ALL : OJB_SOURCES_TEST,
                                 conflict, error)) ||
        *conflict)
        return NULL;
    g_hash_table_add(runner->sources, g_strdup(folder));
    return g_steal_pointer(&folder);
}

char *ojb_test_dirs_folder(const OjbRunner *runner, const char *identity, unsigned slot)
{
    g_autofree char *kind = g_strdup_printf("slot%u", slot + 1);

    return folder_for(runner, kind, identity);
}

bool ojb_test_dirs_is_ready(const char *folder)
{
    g_autofree char *mark = g_strconcat(folder, ".ready", NULL);

    return g_file_test(mark, G_FILE_TEST_EXISTS);
}

bool ojb_test_dirs_set_ready(const char *folder, GError **error)
{
    g_autofree char *mark = g_strconcat(folder, ".ready", NULL);

    return ojb_file_write(mark, "", error);
}

void ojb_test_dirs_drop(OjbRunner *runner)
{
    /* A failure is ignored, since what is left costs only disk space. */
    (void)!ojb_cleanup_discard(runner->test_dirs, NULL);
    g_hash_table_remove_all(runner->sources);
}
