#include "ojbisect/builds/key.h"

#include "surroundings.h"

#include "ojbisect/exec/executor.h"
#include "ojbisect/recipe/listed_build.h"

#define KEY_DIGITS 24

/*
 * The length is hashed too, so that adjacent texts cannot run together, and unset differs from
 * empty.
 */
static void add(GChecksum *sum, const char *text)
{
    g_autofree char *framed = text ? g_strdup_printf("%zu:%s", strlen(text), text) : g_strdup("-");

    g_checksum_update(sum, (const guchar *)framed, -1);
}

static void add_list(GChecksum *sum, GStrv texts)
{
    for (; *texts; texts++)
        add(sum, *texts);
    add(sum, NULL);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const OjbPair *const *)a)->name, (*(const OjbPair *const *)b)->name);
}

static void add_pairs(GChecksum *sum, const GPtrArray *pairs)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    g_ptr_array_extend(sorted, (GPtrArray *)pairs, NULL, NULL);
    g_ptr_array_sort(sorted, by_name);
    for (unsigned i = 0; i < sorted->len; i++) {
        add(sum, ((const OjbPair *)sorted->pdata[i])->name);
        add(sum, ((const OjbPair *)sorted->pdata[i])->value);
    }
    add(sum, NULL);
}

static bool add_files(GChecksum *sum, const char *what, GStrv paths, GError **error)
{
    for (; *paths; paths++) {
        g_autoptr(GError) cause = NULL;
        g_autofree char *bytes = NULL;
        size_t size = 0;

        if (!g_file_get_contents(*paths, &bytes, &size, &cause))
            return ojb_fail_usage(error, "cannot read %s: %s", what, cause->message);
        g_autofree char *hash =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, size);
        add(sum, hash);
    }
    add(sum, NULL);
    return true;
}

/* A product that is only tested on a farm is a link, and of no use to a test that runs here. */
static void add_form(GChecksum *sum, const OjbRecipe *recipe)
{
    add(sum, ojb_executor_for(&recipe->test_executor)->takes_files ? "files" : "link");
}

/* Another partition or Jenkins job may well be another platform. */
static void add_builder(GChecksum *sum, const OjbExecutorRecipe *where)
{
    for (char **host = where->hosts; *host; host++)
        add(sum, *host);
    add(sum, where->partition);
    add(sum, where->constraint);
    add(sum, where->url);
    add(sum, where->job);
    add(sum, where->artifact);
    add_pairs(sum, where->parameters);
}

/* A report sets `platform` only to weigh the suspects, so it counts only if the build uses it. */
static void add_vars(GChecksum *sum, const OjbRecipe *recipe, const char *scripts)
{
    const GPtrArray *parameters = recipe->build_executor.parameters;
    g_autoptr(GPtrArray) vars = g_ptr_array_new();
    bool needs_platform = strstr(scripts, "OJB_VAR_PLATFORM");

    for (unsigned i = 0; i < parameters->len; i++)
        needs_platform |=
            strstr(((const OjbPair *)parameters->pdata[i])->value, "OJB_VAR_PLATFORM") != NULL;
    for (unsigned i = 0; i < recipe->vars->len; i++) {
        if (needs_platform ||
            strcmp(((const OjbPair *)recipe->vars->pdata[i])->name, "platform") != 0)
            g_ptr_array_add(vars, recipe->vars->pdata[i]);
    }
    add_pairs(sum, vars);
}

static void add_surroundings(GChecksum *sum, const OjbRecipe *recipe)
{
    const OjbExecutor *executor = ojb_executor_for(&recipe->build_executor);
    g_autofree char *scripts = ojb_surroundings_build_scripts(recipe);
    g_autofree char *variables = executor->takes_files ? ojb_surroundings_variables(scripts) : NULL;
    g_autofree char *compilers = executor->is_here ? ojb_surroundings_compilers() : NULL;

    add(sum, scripts);
    add(sum, variables);
    add(sum, compilers);
    add_vars(sum, recipe, scripts);
}

static char *finish(GChecksum *sum)
{
    return g_strndup(g_checksum_get_string(sum), KEY_DIGITS);
}

char *ojb_key_of_recipe(const OjbRecipe *recipe, GError **error)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    const OjbBuildRecipe *build = &recipe->build;
    g_autofree char *commands = g_strjoinv("\n", build->run);

    add_list(sum, build->run);
    /* The same words run another script in another folder. */
    add(sum, strstr(commands, "OJB_RECIPE_DIR") ? recipe->dir : NULL);
    add(sum, build->clean);
    add(sum, build->product);
    add_pairs(sum, build->extras);
    add(sum, recipe->test.in_tree ? "tree" : NULL);
    add_surroundings(sum, recipe);
    add_builder(sum, &recipe->build_executor);
    add_form(sum, recipe);
    if (!add_files(sum, "a file of build.inputs", build->inputs, error))
        return NULL;
    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *component = recipe->components->pdata[i];

        if (component->role != OJB_ROLE_BUILD)
            continue;
        add(sum, component->name);
        add(sum, component->path);
        add_list(sum, component->omit);
        if (!add_files(sum, "a patch", component->patches, error))
            return NULL;
    }
    return finish(sum);
}

char *ojb_key_of_test(const OjbRecipe *recipe)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *scripts = ojb_surroundings_test_scripts(recipe);

    add(sum, scripts);
    return finish(sum);
}

OjbCandidate *ojb_candidate_of_role(const OjbRecipe *recipe, const OjbCandidate *candidate,
                                    OjbRole role)
{
    OjbCandidate *part = ojb_candidate_new();

    for (unsigned i = 0; i < recipe->components->len; i++) {
        const OjbComponent *component = recipe->components->pdata[i];
        const char *commit = ojb_candidate_get(candidate, component->name);

        if (commit && component->role == role)
            ojb_candidate_set(part, component->name, commit);
    }
    return part;
}

char *ojb_key_of_build(const OjbRecipe *recipe, const char *recipe_key,
                       const OjbCandidate *candidate, const char *clean_in)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(OjbCandidate) sources = ojb_candidate_of_role(recipe, candidate, OJB_ROLE_BUILD);
    g_autofree char *text = ojb_candidate_text(sources);

    add(sum, recipe_key);
    add(sum, text);
    add(sum, clean_in);
    return finish(sum);
}

char *ojb_key_of_url(const OjbRecipe *recipe, const char *url)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(OjbListedBuild) listed = ojb_listed_build_find(recipe, url);

    add(sum, url);
    if (listed && listed->extras->len > 0)
        add_pairs(sum, listed->extras);
    add_form(sum, recipe);
    return finish(sum);
}
