#include "fixture.h"

#include "ojbisect/git/workspace.h"

#define VM "vm: {repo: vm}"
#define PATCHED "vm: {repo: vm, patches: [fix.patch]}"

/* Checks `pins` out in "a wörk", and gives the conflict, if any. */
static const char *check_out(OjbHistory *history, const char *pins, OjbSources sources)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbCandidate) given = ojb_candidate_parse(pins, &error);
    g_autoptr(OjbCandidate) candidate = ojb_history_complete(history, given, &error);
    char *conflict = NULL;

    ck_assert_ok(candidate);
    ck_assert_ok(ojb_workspace_checkout(history, "a wörk", candidate, sources, &conflict, &error));
    return keep(conflict, g_free);
}

static void move_to(OjbHistory *history, const char *pins)
{
    ck_assert_pstr_eq(check_out(history, pins, OJB_SOURCES_ALL), NULL);
}

/* "FILE=TEXT" for each file in the workspace. */
static const char *contents(void)
{
    return sh("cd 'a wörk'; echo $(grep -r --exclude-dir=.git --exclude=.gitmodules '' | "
              "tr : = | LC_ALL=C sort)");
}

static void age_files(void)
{
    sh("find 'a wörk' -name .git -prune -o -type f -exec touch -d 2001-01-01 {} +");
}

static const char *rewritten(void)
{
    return sh("cd 'a wörk'; echo $(find . -name .git -prune -o -type f -newermt 2002-01-01 "
              "-printf '%%P\\n' | LC_ALL=C sort)");
}

static void make_vm(void)
{
    sh("repo vm; change 0 v0 same=0 edit=0 dir/gone=0; git rm -rq dir; change 1 v1 edit=1 new/f=1");
}

START_TEST(only_changed_files_get_a_new_time_and_output_stays)
{
    make_vm();
    OjbHistory *history = history_of(VM);

    move_to(history, "vm=v0");
    sh("cd 'a wörk'; echo o >vm/dir/gone.o; echo o >out");
    age_files();
    move_to(history, "vm=v1");
    ck_assert_str_eq(contents(), "out=o vm/dir/gone.o=o vm/edit=1 vm/new/f=1 vm/same=0");
    ck_assert_str_eq(rewritten(), "vm/edit vm/new/f");
    ck_assert_str_eq(sha("a wörk/vm", "HEAD"), sha("vm", "v1"));

    age_files();
    move_to(history, "vm=v1");
    ck_assert_str_eq(rewritten(), "");
}
END_TEST

START_TEST(what_a_build_did_to_the_sources_is_undone)
{
    make_vm();
    OjbHistory *history = history_of(VM);

    move_to(history, "vm=v0");
    sh("cd 'a wörk/vm'; echo 9 >same; rm dir/gone");
    move_to(history, "vm=v0");
    ck_assert_str_eq(contents(), "vm/dir/gone=0 vm/edit=0 vm/same=0");

    sh("cd 'a wörk/vm'; echo generated >new; change 5 theirs same=8");
    move_to(history, "vm=v1");
    ck_assert_str_eq(contents(), "vm/edit=1 vm/new/f=1 vm/same=0");
}
END_TEST

START_TEST(nested_components_stay_and_replace_the_outer_copy)
{
    make_vm();
    sh("repo jcl; change 0 j0 top=0 sub/vm/stale=0; git rm -rq sub; change 1 j1 top=1");
    OjbHistory *history = history_of("vm: {repo: vm, path: sub/vm}, jcl: {repo: jcl, path: .}");

    move_to(history, "jcl=j0,vm=v1");
    ck_assert_str_eq(contents(), "sub/vm/edit=1 sub/vm/new/f=1 sub/vm/same=0 top=0");
    age_files();
    move_to(history, "jcl=j1,vm=v1");
    ck_assert_str_eq(contents(), "sub/vm/edit=1 sub/vm/new/f=1 sub/vm/same=0 top=1");
    ck_assert_str_eq(rewritten(), "top");
}
END_TEST

START_TEST(roles_are_checked_out_apart)
{
    sh("(repo vm; change 0 v0); repo suite; change 0 s0");
    OjbHistory *history = history_of(VM ", suite: {repo: suite, role: test}");

    check_out(history, "vm=v0", OJB_SOURCES_TEST);
    ck_assert_str_eq(contents(), "suite/s0=s0");
    sh("rm -r 'a wörk'");
    check_out(history, "vm=v0", OJB_SOURCES_BUILD);
    ck_assert_str_eq(contents(), "vm/v0=v0");
}
END_TEST

static void make_patch(void)
{
    sh("repo vm; change 0 v0 f=old g=0; change 1 v1 g=1; change 2 fixed f=new added=1\n"
       "git rm -q added; change 3 clash f=other; git diff v1 fixed >../fix.patch");
}

START_TEST(a_patch_is_applied_skipped_or_left_out)
{
    make_patch();
    OjbHistory *history = history_of(PATCHED);

    move_to(history, "vm=v0");
    ck_assert_str_eq(contents(), "vm/added=1 vm/f=new vm/g=0");
    age_files();
    move_to(history, "vm=v1");
    move_to(history, "vm=fixed");
    ck_assert_str_eq(contents(), "vm/added=1 vm/f=new vm/g=1");
    ck_assert_str_eq(rewritten(), "vm/g");
    move_to(history, "vm=clash");
    ck_assert_ptr_null(strstr(contents(), "added"));
    move_to(history_of(VM), "vm=v0");
    ck_assert_str_eq(contents(), "vm/f=old vm/g=0");
}
END_TEST

START_TEST(a_patch_reads_the_same_however_it_was_saved)
{
    static const char *const savings[] = {
        "printf '\\357\\273\\277'; git diff v1 fixed | sed 's/$/\\r/'",
        "git diff --no-prefix v1 fixed | head -c -1",
        "git format-patch --stdout v1..fixed",
    };

    make_patch();
    for (size_t i = 0; i < G_N_ELEMENTS(savings); i++) {
        sh("rm -rf 'a wörk'; cd vm; { %s; } >../fix.patch", savings[i]);
        move_to(history_of(PATCHED), "vm=v0");
        ck_assert_str_eq(contents(), "vm/added=1 vm/f=new vm/g=0");
    }
}
END_TEST

START_TEST(a_file_that_is_no_patch_is_a_mistake_and_no_broken_commit)
{
    make_vm();
    ojb_test_write("fix.patch", "<html>Sign in</html>\n");
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbCandidate) candidate = ojb_candidate_parse("vm=v0", &error);
    char *conflict = NULL;

    ck_assert(!ojb_workspace_checkout(history_of(PATCHED), "work", candidate, OJB_SOURCES_ALL,
                                      &conflict, &error));
    ck_assert(g_error_matches(error, OJB_ERROR, OJB_ERROR_USAGE));
    ck_assert_has(error->message, "invalid patch");
}
END_TEST

START_TEST(a_killed_checkout_is_mended)
{
    make_vm();
    OjbHistory *history = history_of(VM);

    move_to(history, "vm=v0");
    /* On the way to v1, with its files half written and the index not yet. */
    sh("tree=$(git -C vm rev-parse v1^{tree}); cd 'a wörk/vm'; printf $tree "
       ">.git/ojbisect-pending\n"
       "rm -r .git/ojbisect-done dir; touch .git/index.lock; : >edit; mkdir new; echo 1 >new/f");
    move_to(history, "vm=v0");
    ck_assert_str_eq(contents(), "vm/dir/gone=0 vm/edit=0 vm/same=0");
}
END_TEST

START_TEST(a_lost_or_damaged_index_leaves_no_stale_source)
{
    static const char *const harms[] = {"echo junk >.git/index", "rm .git/index"};

    make_vm();
    OjbHistory *history = history_of(VM);
    for (size_t i = 0; i < G_N_ELEMENTS(harms); i++) {
        move_to(history, "vm=v0");
        sh("cd 'a wörk/vm'; %s", harms[i]);
        move_to(history, "vm=v1");
        ck_assert_str_eq(contents(), "vm/edit=1 vm/new/f=1 vm/same=0");
    }
}
END_TEST

static void make_submodule(void)
{
    sh("(repo lib; change 0 l0 f=0; change 1 l1 f=1); repo vm\n"
       "printf '[submodule \"lib\"]\\npath = ext/lib\\nurl = ../lib\\n' >.gitmodules\n"
       "git add .gitmodules\n"
       "for n in 0 1; do\n"
       "    git update-index --add --cacheinfo 160000,$(git -C ../lib rev-parse l$n),ext/lib\n"
       "    git commit -qm v$n; git tag v$n\n"
       "done\n"
       "git rm -rq --cached ext .gitmodules; rm .gitmodules; change 2 v2");
}

START_TEST(submodules_follow_their_pins)
{
    make_submodule();
    OjbHistory *history = history_of(VM);

    move_to(history, "vm=v0");
    ck_assert_str_eq(contents(), "vm/ext/lib/f=0");
    move_to(history, "vm=v1");
    ck_assert_str_eq(contents(), "vm/ext/lib/f=1");
    move_to(history, "vm=v2");
    ck_assert_str_eq(contents(), "vm/v2=v2");
}
END_TEST

/* The message of the machine error that a checkout gives. */
static const char *stop(OjbHistory *history, const char *pins)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbCandidate) candidate = ojb_candidate_parse(pins, &error);
    char *conflict = NULL;

    ck_assert(
        !ojb_workspace_checkout(history, "a wörk", candidate, OJB_SOURCES_ALL, &conflict, &error));
    ck_assert_msg(g_error_matches(error, OJB_ERROR, OJB_ERROR_MACHINE), "%s", error->message);
    return keep(g_strdup(error->message), g_free);
}

START_TEST(a_submodule_out_of_reach_stops_the_checkout_unless_it_is_omitted)
{
    make_submodule();
    move_to(history_of(VM), "vm=v0");
    sh("mv lib away");
    ck_assert_has(stop(history_of(VM), "vm=v1"), "cannot get the submodule 'ext/lib' of vm");
    move_to(history_of("vm: {repo: vm, omit: [ext]}"), "vm=v1");
    ck_assert_str_eq(contents(), "");
}
END_TEST

START_TEST(a_submodule_comes_from_its_url_where_the_users_clone_is_behind)
{
    make_submodule();
    sh("git init -q vm/ext/lib; git -C vm/ext/lib fetch -q \"$PWD/lib\" tag l0");
    move_to(history_of(VM), "vm=v1");
    ck_assert_str_eq(contents(), "vm/ext/lib/f=1");
}
END_TEST

static void make_lfs(void)
{
    sh("repo up; git lfs install --local --skip-repo\n"
       "change 0 v0 '.gitattributes=*.bin filter=lfs -text' 'ä b.bin=old' big/c.bin=c\n"
       "change 1 v1 'ä b.bin=new'; change 2 v2");
}

START_TEST(lfs_files_come_from_the_users_clone_or_its_remote)
{
    make_lfs();
    sh("git clone -q up vm; cd vm; git lfs install --local --skip-repo; git lfs pull");
    OjbHistory *history = history_of(VM);

    sh("mv up away");
    move_to(history, "vm=v1");
    ck_assert_str_eq(sh("cat 'a wörk/vm/ä b.bin'"), "new");
    age_files();
    move_to(history, "vm=v2");
    ck_assert_str_eq(rewritten(), "vm/v2");
    ck_assert_has(stop(history, "vm=v0"), "cannot get the Git LFS file 'ä b.bin' of vm");

    sh("mv away up");
    move_to(history, "vm=v0");
    ck_assert_str_eq(sh("cd 'a wörk/vm'; cat 'ä b.bin'; git status --porcelain"), "old");
}
END_TEST

START_TEST(omitted_lfs_files_are_not_fetched)
{
    make_lfs();
    move_to(history_of("vm: {repo: up, omit: [big]}"), "vm=v0");
    ck_assert_str_eq(sh("cd 'a wörk/vm'; cat 'ä b.bin'; head -c 7 big/c.bin"), "old\nversion");
}
END_TEST

START_TEST(a_workspace_has_the_tags)
{
    sh("repo vm; change 0 v0; git tag -am first 1.0; change 1 v1");
    move_to(history_of(VM), "vm=v1");
    ck_assert_has(sh("git -C 'a wörk/vm' describe"), "1.0-1-g");

    move_to(history_of(sh("echo \"vm: {repo: 'file://$PWD/vm'}\"")), "vm=v0");
    ck_assert_str_eq(sh("git -C 'a wörk/vm' describe"), "1.0");
}
END_TEST

START_TEST(a_partial_clone_gets_the_files_that_it_lacks)
{
    make_vm();
    sh("git -C vm config uploadpack.allowFilter true\n"
       "git clone -q --bare --filter=blob:none \"file://$PWD/vm\" thin");
    move_to(history_of("vm: {repo: thin}"), "vm=v0");
    ck_assert_str_eq(contents(), "vm/dir/gone=0 vm/edit=0 vm/same=0");
}
END_TEST

void add_workspace_tests(TCase *tests)
{
    tcase_add_test(tests, only_changed_files_get_a_new_time_and_output_stays);
    tcase_add_test(tests, what_a_build_did_to_the_sources_is_undone);
    tcase_add_test(tests, nested_components_stay_and_replace_the_outer_copy);
    tcase_add_test(tests, roles_are_checked_out_apart);
    tcase_add_test(tests, a_patch_is_applied_skipped_or_left_out);
    tcase_add_test(tests, a_patch_reads_the_same_however_it_was_saved);
    tcase_add_test(tests, a_file_that_is_no_patch_is_a_mistake_and_no_broken_commit);
    tcase_add_test(tests, a_killed_checkout_is_mended);
    tcase_add_test(tests, a_lost_or_damaged_index_leaves_no_stale_source);
    tcase_add_test(tests, submodules_follow_their_pins);
    tcase_add_test(tests, a_submodule_out_of_reach_stops_the_checkout_unless_it_is_omitted);
    tcase_add_test(tests, a_submodule_comes_from_its_url_where_the_users_clone_is_behind);
    tcase_add_test(tests, lfs_files_come_from_the_users_clone_or_its_remote);
    tcase_add_test(tests, omitted_lfs_files_are_not_fetched);
    tcase_add_test(tests, a_workspace_has_the_tags);
    tcase_add_test(tests, a_partial_clone_gets_the_files_that_it_lacks);
}
