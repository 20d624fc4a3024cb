/* Defaults and checks that depend on several keys. */

#include "derive.h"

#include "fields.h"

#include "ojbisect/base/secrets.h"

#include <sys/utsname.h>

enum {
    FARM_JOBS = 8
};

static bool read_executor(OjbRecipe *recipe, const char *side, OjbExecutorRecipe *executor,
                          GError **error)
{
    const OjbNode *written = ojb_node_find(recipe->tree->root, "executor");
    const OjbNode *own = ojb_node_find(written, side);
    g_autoptr(OjbNode) merged = written ? ojb_node_copy(written) : NULL;

    if (own)
        ojb_node_merge(merged, own);
    ojb_node_remove(merged, "build");
    ojb_node_remove(merged, "test");
    if (!ojb_fields_read(&ojb_executor_key, merged, &recipe->vars, executor, error))
        return false;
    executor->recipe_dir = recipe->dir;
    if (merged && executor->kind == OJB_EXECUTOR_SSH && !executor->hosts[0])
        return ojb_node_fail(
            merged, "executor", error,
            "missing key 'hosts' for %ss over ssh; give it, or '%s: {kind: local}'", side, side);
    if (executor->jobs == 0 && executor->kind == OJB_EXECUTOR_SSH)
        executor->jobs = g_strv_length(executor->hosts);
    if (executor->jobs == 0)
        executor->jobs = executor->kind == OJB_EXECUTOR_LOCAL ? 1 : FARM_JOBS;
    if (merged && executor->kind == OJB_EXECUTOR_JENKINS && !(executor->url && executor->job))
        return ojb_node_fail(merged, "executor", error,
                             "missing key '%s' for %ss on Jenkins; give it, or '%s: {kind: local}'",
                             executor->url ? "job" : "url", side, side);
    return true;
}

/*
 * Refuses keys that none of `kinds` takes, unless a later file chose the kind. A stored recipe no
 * longer knows its files, and was checked before.
 */
static bool check_executor_keys(const OjbNode *root, const char *path, unsigned kinds,
                                GError **error)
{
    const OjbNode *section = ojb_node_find(root, path);
    const OjbNode *kind = ojb_node_find(section, "kind");

    for (unsigned i = 0; section && i < section->children->len; i++) {
        const OjbNode *node = section->children->pdata[i];
        const OjbKey *key = ojb_key_find(&ojb_executor_key, node->key);

        if (key && key->executors && !(key->executors & kinds) && node->kind != OJB_NODE_NULL &&
            node->origin.dir && (!kind || kind->origin.name == node->origin.name))
            return ojb_node_fail(node, path, error, "key '%s' needs 'kind: %s'", node->key,
                                 ojb_executor_names[g_bit_nth_lsf(key->executors, -1)]);
    }
    return true;
}

static bool read_executors(OjbRecipe *recipe, GError **error)
{
    if (!read_executor(recipe, "build", &recipe->build_executor, error) ||
        !read_executor(recipe, "test", &recipe->test_executor, error))
        return false;

    const OjbNode *root = recipe->tree->root;
    const unsigned build = 1U << recipe->build_executor.kind;
    const unsigned test = 1U << recipe->test_executor.kind;
    return check_executor_keys(root, "executor", build | test, error) &&
           check_executor_keys(root, "executor.build", build, error) &&
           check_executor_keys(root, "executor.test", test, error);
}

/* In TKG's names, such as x86-64_linux. NULL if it is unknown, as it is on a farm. */
static char *tested_platform(const OjbRecipe *recipe)
{
    const char *given = ojb_pairs_get(recipe->vars, "platform");
    struct utsname system;

    if (given || recipe->test_executor.kind != OJB_EXECUTOR_LOCAL || uname(&system) != 0)
        return g_strdup(given);
    g_autofree char *name =
        g_strconcat(g_strdelimit(system.machine, "_", '-'), "_", system.sysname, NULL);
    return g_ascii_strdown(name, -1);
}

static bool among_platforms(const char *platform, const char *globs)
{
    g_auto(GStrv) each = g_strsplit_set(globs, ", ", -1);
    bool found = false;

    for (char **glob = each; *glob && !found; glob++)
        found = g_pattern_match_simple(*glob, platform);
    return found;
}

static void add_other_platforms(OjbComponent *component, const OjbNode *only_on,
                                const char *platform)
{
    g_autoptr(GStrvBuilder) globs = g_strv_builder_new();
    bool known = false;

    g_strv_builder_addv(globs, (const char **)component->unlikely);
    for (unsigned i = 0; i < only_on->children->len; i++) {
        const OjbNode *paths = only_on->children->pdata[i];

        if (among_platforms(platform, paths->key)) {
            known = true;
            continue;
        }
        if (paths->text)
            g_strv_builder_add(globs, paths->text);
        for (unsigned j = 0; j < paths->children->len; j++)
            g_strv_builder_add(globs, ((const OjbNode *)paths->children->pdata[j])->text);
    }
    /*
     * If the recipe does not know the platform's name, its own folders would count as unlikely too.
     */
    if (known) {
        g_strfreev(component->unlikely);
        component->unlikely = g_strv_builder_end(globs);
    }
}

static bool encloses(const char *outer, const char *inner)
{
    return strcmp(outer, ".") == 0 ||
           (g_str_has_prefix(inner, outer) && inner[strlen(outer)] == '/');
}

static bool place_components(OjbRecipe *recipe, const char *platform, GError **error)
{
    const OjbNode *written = ojb_node_find(recipe->tree->root, "components");
    GPtrArray *components = recipe->components;

    for (unsigned i = 0; i < components->len; i++) {
        OjbComponent *component = components->pdata[i];
        const OjbNode *node = ojb_node_entry(written, component->name);
        const OjbNode *only_on = ojb_node_find(node, "only_on");
        unsigned place = i;

        if (!component->path)
            component->path = g_strdup(component->name);
        if (only_on && platform)
            add_other_platforms(component, only_on, platform);
        for (unsigned j = 0; j < i; j++) {
            const OjbComponent *earlier = components->pdata[j];

            if (strcmp(earlier->path, component->path) == 0)
                return ojb_node_fail(node, "components", error, "'%s' and '%s' share the path '%s'",
                                     earlier->name, component->name, component->path);
            if (place == i && encloses(component->path, earlier->path))
                place = j;
        }
        g_ptr_array_insert(components, (int)place, g_ptr_array_steal_index(components, i));
    }
    return true;
}

static void add_secrets(const OjbNode *map, const char *path)
{
    for (unsigned i = 0; i < map->children->len; i++) {
        const OjbNode *child = map->children->pdata[i];
        g_autofree char *key = g_strconcat(path, *path ? "." : "", child->key, NULL);

        if (child->kind == OJB_NODE_MAP)
            add_secrets(child, key);
        else if (child->kind == OJB_NODE_TEXT && ojb_secret_is(child->key, child->text))
            ojb_secrets_add(key, child->text);
    }
}

OjbRecipe *ojb_recipe_derive(OjbNode *root, const char *source, const char *dir, GError **error)
{
    g_autoptr(OjbRecipe) recipe = g_new0(OjbRecipe, 1);

    recipe->source = g_strdup(source);
    recipe->dir = g_strdup(dir);
    recipe->tree = g_new(struct OjbRecipeTree, 1);
    recipe->tree->root = root;
    if (root->kind == OJB_NODE_MAP)
        add_secrets(root, "");
    if (!ojb_fields_read(&ojb_recipe_key, root, &recipe->vars, recipe, error) ||
        !read_executors(recipe, error))
        return NULL;

    g_autofree char *platform = tested_platform(recipe);
    if (!place_components(recipe, platform, error))
        return NULL;
    if (platform && !recipe->triage.platforms[0]) {
        g_autofree char *glob = g_strconcat(platform, "*", NULL);

        g_strfreev(recipe->triage.platforms);
        recipe->triage.platforms = g_strdupv((char *[]){glob, NULL});
    }

    const OjbNode *on_timeout = ojb_node_find(root, "test.on_timeout");
    recipe->test.timeout_fails =
        on_timeout ? g_ascii_strcasecmp(on_timeout->text, "fail") == 0 : !recipe->test.fail_on;
    if (recipe->handoff.run)
        recipe->handoff.engine = OJB_ENGINE_OUTSIDE;
    return g_steal_pointer(&recipe);
}

void ojb_recipe_free(OjbRecipe *recipe)
{
    if (!recipe)
        return;
    ojb_fields_clear(&ojb_recipe_key, recipe);
    ojb_fields_clear(&ojb_executor_key, &recipe->build_executor);
    ojb_fields_clear(&ojb_executor_key, &recipe->test_executor);
    ojb_node_free(recipe->tree->root);
    g_free(recipe->tree);
    g_free(recipe->source);
    g_free(recipe->dir);
    g_free(recipe);
}
