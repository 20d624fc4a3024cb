#include "suite.h"

#include "ojbisect/builds/build_workspace.h"
#include "ojbisect/builds/key.h"
#include "ojbisect/builds/resource_errors.h"

#include <unistd.h>
#include <utime.h>

static OjbRecipe *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    OjbRecipe *recipe = ojb_recipe_parse(text, strlen(text), "/ojbisect.yaml", &error);

    ck_assert_ok(recipe);
    return recipe;
}

static OjbProduct *publish(const char *key, const char *contents)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbCandidate) candidate = ojb_candidate_new();
    g_autoptr(OjbDraft) draft = ojb_draft_new("cache", &error);

    ck_assert_ok(draft);
    g_autofree char *file = g_build_filename(draft->product, "file", NULL);
    ojb_test_write(file, contents);
    const OjbProduct about = {
        .key = (char *)key, .candidate = candidate, .origin = (char *)OJB_ORIGIN_BUILT};
    OjbProduct *product = ojb_draft_publish(draft, "cache", &about, &error);
    ck_assert_ok(product);
    return product;
}

START_TEST(the_first_product_of_a_key_stays)
{
    ojb_product_free(publish("key", "first"));
    ojb_product_free(publish("key", "second"));
    g_autofree char *contents = ojb_test_read("cache/key/product/file");

    ck_assert_str_eq(contents, "first");
}

START_TEST(pruning_spares_what_is_in_use_or_kept)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbProduct) used = publish("used", "x");
    OjbProduct *kept = publish("kept", "x");
    g_autoptr(OjbDraft) draft = ojb_draft_new("cache", &error);

    ck_assert_ok(draft && ojb_product_keep(kept, &error));
    ojb_product_free(kept);
    ojb_product_free(publish("idle", "x"));
    g_autoptr(GPtrArray) evicted = ojb_cache_prune("cache", 0, false, &error);
    ck_assert_ok(evicted);
    ck_assert_uint_eq(evicted->len, 1);
    ck_assert_str_eq(((OjbProduct *)evicted->pdata[0])->key, "idle");
    ck_assert(g_file_test(used->path, G_FILE_TEST_IS_DIR));
    ck_assert(g_file_test(draft->scratch, G_FILE_TEST_IS_DIR));
}

START_TEST(a_kept_product_that_nobody_uses_any_more_is_pruned)
{
    g_autoptr(GError) error = NULL;
    OjbProduct *kept = publish("kept", "x");
    const time_t then = time(NULL) - 31L * 24 * 3600;

    ck_assert_ok(ojb_product_keep(kept, &error));
    ojb_product_free(kept);
    ck_assert_int_eq(utime("cache/kept/about.json", &(struct utimbuf){then, then}), 0);
    g_autoptr(GPtrArray) evicted = ojb_cache_prune("cache", 0, false, &error);
    ck_assert_ok(evicted);
    ck_assert_uint_eq(evicted->len, 1);
}

static char *key_of(const char *rest, const char *pins)
{
    g_autofree char *text =
        g_strconcat("components: {vm: {repo: /vm}, suite: {repo: /s, role: test}}\n", rest, NULL);
    g_autoptr(OjbRecipe) recipe = parse(text);
    g_autoptr(OjbCandidate) candidate = ojb_candidate_parse(pins, NULL);
    g_autofree char *recipe_key = ojb_key_of_recipe(recipe, NULL);

    return ojb_key_of_build(recipe, recipe_key, candidate, NULL);
}

START_TEST(a_key_holds_what_changes_the_product_and_nothing_else)
{
    static const struct {
        const char *recipe;
        const char *pins;
        bool same;
    } cases[] = {
        {"build: {run: [a, b], timeout: 1h}\ntest: {run: t}", "suite=2,vm=1", true},
        {"build: {run: [a, b]}", "vm=2,suite=1", false},
        {"build: {run: [ab]}", "vm=1,suite=1", false},
        {"build: {run: [a, b]}\nvars: {empty: ''}", "vm=1,suite=1", false},
    };
    g_autofree char *base = key_of("build: {run: [a, b]}", "vm=1,suite=1");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *key = key_of(cases[i].recipe, cases[i].pins);

        ck_assert_msg((strcmp(key, base) == 0) == cases[i].same, "%s", cases[i].recipe);
    }
}

START_TEST(a_product_keeps_no_link_into_the_workspace)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(OjbRecipe) recipe = parse("build: {product: 'o*'}");
    const OjbBuildWorkspace build_workspace = {(char *)"workspaces/0123456789abcdef012345-1",
                                               (char *)"sources"};
    OjbDraft draft = {.product = (char *)"copy"};
    g_autofree char *missing = NULL;

    ojb_test_write("sources/objects.a", "built");
    ojb_test_write("sources/out/real", "");
    ck_assert_int_eq(symlink("../objects.a", "sources/out/outer"), 0);
    ck_assert_int_eq(symlink("real", "sources/out/inner"), 0);
    ck_assert_ok(ojb_build_workspace_harvest(&build_workspace, recipe, "state", "key", &draft,
                                             &missing, &error));
    ojb_test_write("sources/objects.a", "the next candidate");

    g_autofree char *outer = ojb_test_read("copy/outer");
    ck_assert_str_eq(outer, "built");
    ck_assert(g_file_test("copy/inner", G_FILE_TEST_IS_SYMLINK));
}

START_TEST(a_resource_error_is_told_from_a_compile_error)
{
    static const char *const short_logs[] = {
        "g++: fatal error: Killed signal terminated program cc1plus\n",
        "make[2]: *** [rules.mk:7: Inliner.o] Error 137\n",
        "ld: final link failed: No space left on device\n",
    };
    const OjbJobPart part = {.status = 2, .log = (char *)"log"};

    for (size_t i = 0; i < G_N_ELEMENTS(short_logs); i++) {
        ojb_test_write("log", short_logs[i]);
        ck_assert_ptr_nonnull(ojb_resource_error_in(&part));
    }
    ojb_test_write("log", "Killed.cpp:3: error: 'OutOfMemoryError' was not declared\n");
    ck_assert_ptr_null(ojb_resource_error_in(&part));
}

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, the_first_product_of_a_key_stays);
    tcase_add_test(tests, pruning_spares_what_is_in_use_or_kept);
    tcase_add_test(tests, a_kept_product_that_nobody_uses_any_more_is_pruned);
    tcase_add_test(tests, a_key_holds_what_changes_the_product_and_nothing_else);
    tcase_add_test(tests, a_product_keeps_no_link_into_the_workspace);
    tcase_add_test(tests, a_resource_error_is_told_from_a_compile_error);
}
