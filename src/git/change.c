#include "ojbisect/git/change.h"

#include "ancestry.h"
#include "combine.h"
#include "repository.h"

void ojb_applied_clear(OjbApplied *applied)
{
    g_clear_pointer(&applied->commit, g_free);
    g_clear_pointer(&applied->conflicts, g_strfreev);
}

static bool apply_one(const OjbRepository *repository, git_commit *onto, OjbChange change,
                      OjbCombined *combined, GError **error)
{
    g_autoptr(git_commit) from = ojb_repository_commit(repository, change.from, error);
    g_autoptr(git_commit) to = from ? ojb_repository_commit(repository, change.to, error) : NULL;

    return to && ojb_combine_apply(repository->clone, onto, from, to,
                                   change.forced ? OJB_CONFLICT_TAKES : OJB_CONFLICT_FAILS,
                                   combined, error);
}

bool ojb_history_apply(OjbHistory *history, const char *component, const char *onto,
                       const OjbChange *changes, unsigned count, OjbApplied *applied,
                       GError **error)
{
    OjbRepository repository;

    *applied = (OjbApplied){0};
    if (!ojb_repository_open(history, component, &repository, error))
        return false;

    g_autoptr(git_commit) start = ojb_repository_commit(&repository, onto, error);
    if (!start)
        return false;

    g_autoptr(git_commit) head = ojb_commit_ref(start);
    for (unsigned i = 0; i < count; i++) {
        g_auto(OjbCombined) combined = {0};

        if (!apply_one(&repository, head, changes[i], &combined, error))
            return false;
        if (!combined.commit) {
            applied->conflicts = g_steal_pointer(&combined.conflicts);
            applied->failed = i;
            return true;
        }
        git_commit_free(head);
        head = g_steal_pointer(&combined.commit);
    }
    applied->unchanged = git_oid_equal(git_commit_tree_id(head), git_commit_tree_id(start));
    applied->commit = ojb_sha_text(git_commit_id(applied->unchanged ? start : head));
    return true;
}

git_diff *ojb_change_diff(OjbHistory *history, const char *component, OjbChange change,
                          GError **error)
{
    OjbRepository repository;

    if (!ojb_repository_open(history, component, &repository, error))
        return NULL;

    g_autoptr(git_commit) from = ojb_repository_commit(&repository, change.from, error);
    g_autoptr(git_commit) to = from ? ojb_repository_commit(&repository, change.to, error) : NULL;
    return to ? ojb_clone_diff(repository.clone, from, to, NULL, error) : NULL;
}

GStrv ojb_history_changed_files(OjbHistory *history, const char *component, OjbChange change,
                                GError **error)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autoptr(git_diff) diff = ojb_change_diff(history, component, change, error);

    if (!diff)
        return NULL;
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++)
        g_strv_builder_add(paths, git_diff_get_delta(diff, i)->new_file.path);
    return g_strv_builder_end(paths);
}
