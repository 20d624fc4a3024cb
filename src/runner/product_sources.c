/* The commits of the tests that go with a product which was given as a folder. */

#include "internal.h"

#include "ojbisect/verdict/banner.h"

static bool mentions(const char *text, const char *word)
{
    return text && strstr(text, word);
}

static bool uses_sources(const OjbTestRecipe *test)
{
    bool uses = mentions(test->prepare, "OJB_WORKSPACE") || mentions(test->run, "OJB_WORKSPACE");

    for (unsigned i = 0; i < test->env->len; i++)
        uses |= mentions(((const OjbPair *)test->env->pdata[i])->value, "OJB_WORKSPACE");
    return uses;
}

/* The commits that the product's `release` file gives for components of the recipe. */
static OjbCandidate *released_commits(const OjbRecipe *recipe, const char *product)
{
    g_autofree char *path = g_build_filename(product, "release", NULL);
    g_autofree char *text = NULL;
    g_autoptr(OjbCandidate) named =
        ojb_banner_commits(g_file_get_contents(path, &text, NULL, NULL) ? text : "");
    OjbCandidate *pins = ojb_candidate_new();

    for (unsigned i = 0; i < named->count; i++) {
        if (ojb_recipe_component(recipe, named->pins[i].component))
            ojb_candidate_set(pins, named->pins[i].component, named->pins[i].commit);
    }
    return pins;
}

static bool find_sources(OjbRunner *runner, const char *product, GError **error)
{
    g_autoptr(OjbCandidate) pins = released_commits(runner->recipe, product);

    if (pins->count == 0) {
        ojb_runner_warn(runner,
                        "'%s/release' names no commit of the recipe's components, so the test "
                        "gets no sources, and OJB_WORKSPACE is the recipe's folder",
                        product);
        return true;
    }
    runner->released = ojb_history_complete(runner->history, pins, error);
    if (!runner->released) {
        g_prefix_error(error, "cannot find the tests for the commits in '%s/release': ", product);
        return false;
    }
    g_autofree char *label = ojb_candidate_label(runner->released);
    ojb_observer_note(runner->observer, OJB_NOTE_STEP, "taking the tests from %s", label);
    return true;
}

bool ojb_runner_take_tests_of(OjbRunner *runner, const char *product, GError **error)
{
    const OjbRecipe *recipe = runner->recipe;
    const bool is_first = !runner->read_release;

    runner->read_release = true;
    if (!is_first || recipe->components->len == 0 || !uses_sources(&recipe->test))
        return true;
    return find_sources(runner, product, error);
}

bool ojb_runner_add_sources(OjbRunner *runner, OjbRunSpec *spec, GError **error)
{
    if (!spec->product || spec->candidate)
        return true;
    if (!ojb_runner_take_tests_of(runner, spec->product, error))
        return false;
    spec->candidate = runner->released ? ojb_candidate_copy(runner->released) : NULL;
    return true;
}
