#include "fixture.h"

#include <sys/wait.h>
#include <unistd.h>

#define LOCAL "vm: {repo: vm}"

static void make_vm(void)
{
    sh("repo vm; change 0 v0; change 1 v1; change 2 v2; change 3 v3");
}

/* A file URL is fetched from, as any other URL is. */
static OjbHistory *by_url(const char *folder)
{
    return history_of(sh("echo \"vm: {repo: 'file://$PWD/%s'}\"", folder));
}

static const char *resolve(OjbHistory *history, const char *revision)
{
    g_autoptr(GError) error = NULL;
    char *commit = ojb_history_resolve(history, "vm", revision, &error);

    ck_assert_ok(commit);
    return keep(commit, g_free);
}

START_TEST(revisions_resolve_in_folders_and_urls)
{
    make_vm();
    sh("cd vm; git tag -am release annotated v1; git branch side v2; cd ..\n"
       "git clone -q vm copy; git clone -q --bare vm 'é b.git'; git -C vm worktree add -q ../tree");
    OjbHistory *const histories[] = {history_of(LOCAL),
                                     history_of("vm: {repo: copy}"),
                                     history_of("vm: {repo: tree}"),
                                     history_of("vm: {repo: 'é b.git'}"),
                                     by_url("vm"),
                                     by_url("é b.git")};
    const char *v1 = sha("vm", "v1");
    const char *v2 = sha("vm", "v2");
    g_autofree char *upper = g_ascii_strup(v1, 7);

    for (size_t i = 0; i < G_N_ELEMENTS(histories); i++) {
        ck_assert_str_eq(resolve(histories[i], upper), v1);
        ck_assert_str_eq(resolve(histories[i], "annotated"), v1);
        ck_assert_str_eq(resolve(histories[i], "side"), v2);
        ck_assert_str_eq(resolve(histories[i], "HEAD~1"), v2);
    }
}
END_TEST

START_TEST(what_is_no_usable_repository_is_named)
{
    make_vm();
    sh("mkdir plain vm/inner; (repo empty); repo long --object-format=sha256; change 0 v0");
    g_setenv("GIT_DIR", "vm/.git", TRUE);

    ck_assert_has(refusal(history_of("vm: {repo: gone}"), "vm=a..b"), "no such folder");
    ck_assert_has(refusal(history_of("vm: {repo: plain}"), "vm=a..b"), "not a git repository");
    ck_assert_has(refusal(history_of("vm: {repo: vm/inner}"), "vm=a..b"), "a folder inside one");
    ck_assert_has(refusal(history_of("vm: {repo: empty}"), "vm=a..b"), "which is empty");
    ck_assert_has(refusal(by_url("empty"), "vm=a..b"), "which is empty");
    ck_assert_has(refusal(by_url("gone"), "vm=a..b"), "cannot clone");
    ck_assert_has(refusal(history_of("vm: {repo: long}"), "vm=a..b"), "SHA-256");
    ck_assert_has(refusal(by_url("long"), "vm=a..b"), "SHA-256");
    ck_assert_str_eq(sh("find repositories -name '*.part' -o -name 'long*.git'"), "");
}
END_TEST

START_TEST(a_shallow_clone_works_as_far_as_it_reaches)
{
    make_vm();
    sh("git clone -q --depth 3 \"file://$PWD/vm\" cut");
    OjbHistory *const histories[] = {history_of("vm: {repo: cut}"), by_url("cut")};
    const char *too_far = sh("echo vm=%s..main", sha("vm", "v0"));

    for (size_t i = 0; i < G_N_ELEMENTS(histories); i++) {
        ck_assert_str_eq(story(timeline_of(histories[i], "vm=main~2..main", false)), "v2 v3");
        ck_assert_has(refusal(histories[i], too_far), "shallow clone");
        ck_assert_has(refusal(histories[i], "vm=..main"), "shallow clone");
    }
}
END_TEST

START_TEST(an_ambiguous_short_sha_is_named)
{
    const char *prefix =
        sh("repo vm; for n in $(seq 1000); do printf 'commit refs/heads/main\\n"
           "committer T <t@example.org> %%d +0000\\ndata 1\\nx\\n' $n; done | git fast-import "
           "--quiet\ngit rev-list main | cut -c1-4 | sort | uniq -d | head -1");
    const char *range = sh("echo vm=%s..main", prefix);

    ck_assert_has(refusal(history_of(LOCAL), range), "ambiguous short SHA");
    ck_assert_has(refusal(by_url("vm"), range), "ambiguous short SHA");
}
END_TEST

START_TEST(a_force_push_moves_the_branch_and_keeps_the_old_commits)
{
    make_vm();
    const char *old = resolve(by_url("vm"), "main");

    sh("cd vm; git tag -d v3; git reset -q --hard HEAD~; change 4 redone\n"
       "git reflog expire --expire=now --all; git gc -q --prune=now");
    OjbHistory *history = by_url("vm");
    ck_assert_str_eq(resolve(history, "main"), sha("vm", "redone"));
    ck_assert_str_eq(story(timeline_of(history, sh("echo vm=%s..main", old), false)), "-v3 redone");

    g_autoptr(GError) error = NULL;
    bool published = true;
    ck_assert_ok(ojb_history_is_published(history, "vm", old, &published, &error));
    ck_assert(!published);
}
END_TEST

START_TEST(commits_that_the_users_repository_has_lost_are_named)
{
    make_vm();
    const char *old = resolve(history_of(LOCAL), "main");

    sh("cd vm; git tag -d v3; git reset -q --hard HEAD~\n"
       "git reflog expire --expire=now --all; git gc -q --prune=now");
    ck_assert_has(refusal(history_of(LOCAL), sh("echo vm=v0..%s", old)), "unknown revision");
    ck_assert_str_eq(story(timeline_of(history_of(LOCAL), "vm=v0..main", false)), "v1 v2");
}
END_TEST

/* Anyone can put a commit there, and we would build it. */
START_TEST(pull_request_refs_are_neither_fetched_nor_published)
{
    make_vm();
    const char *proposed = sh("cd vm; change 4 proposed; git tag -d proposed >/dev/null\n"
                              "git update-ref refs/pull/1/head HEAD\n"
                              "git update-ref refs/remotes/origin/pr/1 HEAD\n"
                              "git reset -q --hard HEAD~; git rev-parse refs/pull/1/head");
    OjbHistory *history = history_of(LOCAL);
    g_autoptr(GError) error = NULL;
    bool published = true;

    ck_assert_has(refusal(by_url("vm"), sh("echo vm=v0..%s", proposed)), "force-push");
    ck_assert_ok(ojb_history_is_published(history, "vm", proposed, &published, &error));
    ck_assert(!published);
    ck_assert_ok(ojb_history_is_published(history, "vm", "v1", &published, &error));
    ck_assert(published);
}
END_TEST

START_TEST(without_the_remote_shas_resolve_and_names_do_not)
{
    make_vm();
    const char *v1 = resolve(by_url("vm"), "v1");
    g_autofree char *short_sha = g_strndup(v1, 10);
    g_autoptr(GError) error = NULL;

    sh("mv vm away");
    OjbHistory *history = by_url("vm");
    ck_assert_str_eq(resolve(history, v1), v1);
    ck_assert_ptr_null(strstr(notes(), "fetching"));
    ck_assert_str_eq(resolve(history, short_sha), v1);
    ck_assert_has(notes(), "using what was fetched earlier");
    ck_assert_ptr_null(ojb_history_resolve(history, "vm", "main", &error));
    ck_assert(g_error_matches(error, OJB_ERROR, OJB_ERROR_MACHINE));
}
END_TEST

START_TEST(what_a_killed_clone_or_fetch_left_is_no_obstacle)
{
    make_vm();
    resolve(by_url("vm"), "main");
    sh("cd repositories; clone=$(echo *.git); mv $clone $clone.part; rm "
       "$clone.part/objects/pack/*");
    ck_assert_str_eq(resolve(by_url("vm"), "main"), sha("vm", "v3"));

    sh("(cd vm; change 4 v4); cd repositories/*.git\n"
       "touch refs/heads/main.lock packed-refs.lock shallow.lock objects/pack/tmp_pack_1");
    ck_assert_str_eq(resolve(by_url("vm"), "main"), sha("vm", "v4"));
    ck_assert_str_eq(sh("find repositories/*.git -name '*.lock' -o -name 'tmp_*'"), "");
}
END_TEST

START_TEST(processes_share_one_clone)
{
    make_vm();
    OjbHistory *history = history_of(sh("echo \"vm: {repo: 'file://$PWD/vm'}, gc: {repo: vm}\""));
    const char *wanted = sha("vm", "main");
    pid_t children[4];

    for (size_t i = 0; i < G_N_ELEMENTS(children); i++) {
        if ((children[i] = fork()) == 0)
            _exit(g_strcmp0(ojb_history_resolve(history, "vm", "main", NULL), wanted) != 0 ||
                  g_strcmp0(ojb_history_resolve(history, "gc", "main", NULL), wanted) != 0);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(children); i++) {
        int status = -1;

        ck_assert_int_eq(waitpid(children[i], &status, 0), children[i]);
        ck_assert_int_eq(status, 0);
    }
    ck_assert_str_eq(sh("ls -d repositories/*.git | wc -l"), "2");
}
END_TEST

START_TEST(files_are_read_at_a_commit)
{
    sh("repo vm; change 0 v0 dir/f=old; change 1 v1 dir/f=new");
    OjbHistory *history = history_of(LOCAL);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = ojb_history_read_file(history, "vm", "v0", "dir/f", &error);

    ck_assert_pstr_eq(text, "old\n");
    ck_assert_ptr_null(ojb_history_read_file(history, "vm", "v0", "dir", &error));
    ck_assert_ptr_null(error);
}
END_TEST

void add_clone_tests(TCase *tests)
{
    tcase_add_test(tests, revisions_resolve_in_folders_and_urls);
    tcase_add_test(tests, what_is_no_usable_repository_is_named);
    tcase_add_test(tests, a_shallow_clone_works_as_far_as_it_reaches);
    tcase_add_test(tests, an_ambiguous_short_sha_is_named);
    tcase_add_test(tests, a_force_push_moves_the_branch_and_keeps_the_old_commits);
    tcase_add_test(tests, commits_that_the_users_repository_has_lost_are_named);
    tcase_add_test(tests, pull_request_refs_are_neither_fetched_nor_published);
    tcase_add_test(tests, without_the_remote_shas_resolve_and_names_do_not);
    tcase_add_test(tests, what_a_killed_clone_or_fetch_left_is_no_obstacle);
    tcase_add_test(tests, processes_share_one_clone);
    tcase_add_test(tests, files_are_read_at_a_commit);
}
