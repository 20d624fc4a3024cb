/* The folders that go with a product, such as a JDK's test image. */

#include "internal.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/text.h"
#include "ojbisect/builds/prebuilt.h"

#define PREFIX "OJB_EXTRA_"

static char *variable_of(const char *extra)
{
    char *variable = ojb_text_variable(PREFIX, extra, "");

    variable[strlen(variable) - 1] = '\0';
    return variable;
}

static void set_extra(GStrv *extras, const char *name, const char *path)
{
    g_autofree char *variable = variable_of(name);

    if (path)
        *extras = g_environ_setenv(*extras, variable, path, TRUE);
}

GStrv ojb_extras_of(const OjbRunner *runner, const OjbRunSpec *spec, const OjbProduct *product)
{
    const OjbRecipe *recipe = runner->recipe;
    /* A swap's mixes lie elsewhere, and are tested like the bad product. */
    const char *bad = runner->session->request->bad;
    const char *folder = bad ? bad : spec->product;
    g_autofree char *cached = product ? g_build_filename(product->dir, "extras", NULL) : NULL;
    g_auto(GStrv) names = cached ? ojb_folder_list(cached) : NULL;
    GStrv extras = g_new0(char *, 1);

    /* Each of these three ways overrides those before it. */
    for (unsigned i = 0; folder && i < recipe->build.extras->len; i++) {
        const OjbPair *extra = recipe->build.extras->pdata[i];
        g_autofree char *path = ojb_prebuilt_extra_beside(folder, extra);

        set_extra(&extras, extra->name, path);
    }
    for (unsigned i = 0; i < recipe->test.extras->len; i++) {
        const OjbPair *given = recipe->test.extras->pdata[i];

        set_extra(&extras, given->name, given->value);
    }
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(cached, *name, NULL);

        set_extra(&extras, *name, path);
    }
    return extras;
}

/* A command may give a default, as in ${OJB_EXTRA_X:-none}, and then does without. */
static bool needs(const OjbTestRecipe *test, const char *variable)
{
    g_autofree char *pattern = g_strdup_printf("\\$%s\\b|\\$\\{%s\\}", variable, variable);
    bool needed = g_regex_match_simple(pattern, test->run, G_REGEX_RAW, 0) ||
                  (test->prepare && g_regex_match_simple(pattern, test->prepare, G_REGEX_RAW, 0));

    for (unsigned i = 0; i < test->env->len; i++) {
        const OjbPair *pair = test->env->pdata[i];

        needed |= g_regex_match_simple(pattern, pair->value, G_REGEX_RAW, 0);
    }
    return needed;
}

bool ojb_extras_check(const OjbRunner *runner, const OjbRunSpec *spec, const OjbProduct *product,
                      GError **error)
{
    const OjbRecipe *recipe = runner->recipe;
    g_auto(GStrv) extras = ojb_extras_of(runner, spec, product);

    for (unsigned i = 0; i < recipe->build.extras->len; i++) {
        const char *name = ((const OjbPair *)recipe->build.extras->pdata[i])->name;
        g_autofree char *variable = variable_of(name);
        const char *path = g_environ_getenv(extras, variable);

        if (path && !g_file_test(path, G_FILE_TEST_IS_DIR))
            return ojb_fail_usage(error, "no such folder for the extra %s: '%s'", name, path);
        if (!path && needs(&recipe->test, variable))
            return ojb_fail_usage(
                error,
                "the test needs the extra %s, which this product lacks (%s). Give its folder with "
                "--extra %s=DIR, or an empty one if this test uses nothing in it",
                name, product ? product->origin : spec->product, name);
    }
    return true;
}
