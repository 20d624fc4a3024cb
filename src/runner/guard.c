/*
 * All runs and later hunts share a product, so a test that writes into it could change their
 * results. Such a product is repaired, and from then on each of the session's runs gets its own
 * copy.
 */

#include "internal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/builds/inventory.h"

#include <stdio.h>

#define WRITES_MARK "test-writes"

static char *mark_path(const OjbRunner *runner)
{
    return g_build_filename(runner->session->dir, WRITES_MARK, NULL);
}

static bool wants_copies(const OjbRunner *runner)
{
    g_autofree char *mark = mark_path(runner);

    return g_file_test(mark, G_FILE_TEST_EXISTS);
}

static char *spare_path(const OjbRunner *runner, const OjbProduct *product)
{
    return g_strconcat(runner->test_dirs, "/spare-", product->key, NULL);
}

/* An imported product cannot be rebuilt, so a spare copy is kept to repair it from. */
static bool keep_spare(const OjbRunner *runner, const OjbProduct *product, GError **error)
{
    if (!product->path || product->recipe || product->url)
        return true;

    g_autofree char *spare = spare_path(runner, product);
    g_autofree char *part = g_strconcat(spare, ".part", NULL);
    if (g_file_test(spare, G_FILE_TEST_IS_DIR) || wants_copies(runner) ||
        ojb_disk_free(product->dir) / 2 < product->size + runner->recipe->storage.min_free)
        return true;
    return ojb_tree_remove(part, error) && ojb_tree_copy(product->dir, part, error) &&
           (rename(part, spare) == 0 || ojb_fail_errno(error, "cannot make '%s'", spare));
}

char *ojb_guard_copy_folder(const OjbTask *task)
{
    return g_build_filename(task->job->dir, "copy", NULL);
}

/* Gives the run its own copy of the product's whole entry. With test.in_tree it starts there. */
static void use_copy(const OjbRunner *runner, const OjbTask *task, GPtrArray *env)
{
    const OjbProduct *product = task->state->product;
    g_autofree char *copy = ojb_guard_copy_folder(task);
    OjbJob *job = task->job;

    job->copy.from = g_strdup(product ? product->dir : task->state->spec.product);
    job->copy.to = g_build_filename(copy, product ? NULL : "product", NULL);
    for (unsigned i = 0; i < env->len; i++) {
        g_auto(GStrv) sides = g_strsplit(env->pdata[i], "=", 2);

        if ((strcmp(sides[0], "OJB_PRODUCT") == 0 || g_str_has_prefix(sides[0], "OJB_EXTRA_")) &&
            g_str_has_prefix(sides[1], job->copy.from)) {
            g_free(env->pdata[i]);
            env->pdata[i] =
                g_strconcat(sides[0], "=", job->copy.to, sides[1] + strlen(job->copy.from), NULL);
        }
    }
    g_autofree char *tree = g_build_filename(job->copy.from, "tree", NULL);
    const bool has_tree = product && g_file_test(tree, G_FILE_TEST_IS_DIR);
    if (has_tree) {
        job->copy.old_path = ojb_cache_tree_name(product->key);
        job->copy.new_path = g_build_filename(
            ojb_path_within(copy, ojb_store_folder(runner->session->store)), "tree", NULL);
    }
    if (runner->recipe->test.in_tree) {
        g_free(job->cwd);
        g_autofree char *sources = g_build_filename(tree, "sources", NULL);
        const bool has_sources = has_tree && g_file_test(sources, G_FILE_TEST_IS_DIR);

        job->cwd = g_build_filename(copy, has_sources ? "tree/sources" : "product", NULL);
    }
}

bool ojb_guard_before(const OjbRunner *runner, OjbTask *task, GPtrArray *env, GError **error)
{
    const OjbProduct *product = task->state->product;

    if (!ojb_executor_for(&runner->recipe->test_executor)->takes_files)
        return true;
    task->job->shared = product ? g_strdup(product->dir) : NULL;
    /* A session that is given this product as a folder, such as a JIT search, cannot repair it. */
    g_autofree char *mark = product ? g_build_filename(product->dir, WRITES_MARK, NULL) : NULL;
    const bool is_marked = mark && g_file_test(mark, G_FILE_TEST_EXISTS);
    const bool is_written = product && (wants_copies(runner) || (is_marked && !task->state->key));

    if (is_written && !is_marked && !ojb_file_write(mark, "", error))
        return false;
    if (runner->recipe->test.in_tree || is_written)
        use_copy(runner, task, env);
    if (runner->recipe->test.in_tree || !product)
        return true;
    task->shared_since = ojb_inventory_sound_since(product);
    return keep_spare(runner, product, error);
}

bool ojb_guard_mend(OjbRunner *runner, OjbProduct **product, char **written, GError **error)
{
    g_auto(OjbDamage) damage = {0};

    if (!ojb_inventory_check(*product, &damage, error))
        return false;
    if ((*product)->displaced) {
        g_autoptr(OjbProduct) useless = g_steal_pointer(product);

        return ojb_product_discard(useless, error);
    }
    if (damage.lasts) {
        g_autofree char *spare = spare_path(runner, *product);
        g_autofree char *label = ojb_candidate_label((*product)->candidate);

        if (!ojb_product_discard(*product, error))
            return false;
        if (rename(spare, (*product)->dir) != 0) {
            ojb_observer_note(runner->observer, OJB_NOTE_STEP,
                              "dropping the cached build of %s, since '%s' was changed", label,
                              damage.path);
            g_clear_pointer(product, ojb_product_free);
        }
    }
    if (written)
        *written = g_steal_pointer(&damage.path);
    return true;
}

bool ojb_guard_was_disturbed(const OjbTask *task)
{
    const OjbPointState *state = task->state;

    return task->shared_since && state->key &&
           (!state->product || ojb_inventory_sound_since(state->product) != task->shared_since);
}

bool ojb_guard_after(OjbLoop *loop, const OjbTask *task, const OjbJobResult *result, bool *spoiled,
                     GError **error)
{
    OjbRunner *runner = loop->runner;
    OjbPointState *state = task->state;
    g_autofree char *mark = mark_path(runner);
    g_autofree char *written = NULL;

    *spoiled = false;
    if (!task->shared_since || !state->key)
        return true;
    if (state->product && !ojb_guard_mend(runner, &state->product, &written, error))
        return false;
    if (!state->product)
        g_ptr_array_remove(loop->holding, state);
    *spoiled = written || ojb_guard_was_disturbed(task);
    if (!written && result && result->written)
        written = g_build_filename(task->job->state, result->written, NULL);
    if (!written || wants_copies(runner))
        return true;
    ojb_runner_warn(runner,
                    "the test writes into the product ('%s'), so each run now gets a copy of it. "
                    "Writing to $OJB_RUN_DIR instead would save that time",
                    strchr(ojb_path_within(written, runner->cache), '/') + 1);
    return ojb_file_write(mark, "", error);
}
