/* Recognizing a checkout by its files, since its folder and its remotes can have any name. */

#include "init.h"
#include "ojbisect/git/tools.h"
#include "settings.h"

static const struct {
    const char *component;
    const char *mark;
} kinds[] = {
    {"jcl", "closed/get_j9_source.sh"},
    {"openj9", "runtime/oti"},
    {"omr", "include_core/omr.h"},
    {"aqa-tests", "openjdk/openjdk.mk"},
};

static bool has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The component of the OpenJ9 preset that the folder is a checkout of, or NULL. */
static const char *component_at(const char *folder)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (has(folder, ".git") && has(folder, kinds[i].mark))
            return kinds[i].component;
    }
    return NULL;
}

static bool holds_components(const char *folder)
{
    return has(folder, "openj9/.git") || g_strcmp0(component_at(folder), "jcl") == 0;
}

/* The nearest checkout, or the folder with OpenJ9's components that it lies in. */
static char *find_top(const char *folder)
{
    g_autofree char *top = g_strdup(folder);

    while (!holds_components(top) && !has(top, ".git")) {
        if (strcmp(top, "/") == 0)
            return g_strdup(folder);
        g_autofree char *inner = top;
        top = g_path_get_dirname(inner);
    }
    g_autofree char *outer = g_path_get_dirname(top);
    return g_strdup(component_at(top) && !holds_components(top) && holds_components(outer) ? outer
                                                                                           : top);
}

static char *jdk_version(const char *top)
{
    static const char *const files[] = {"make/conf/version-numbers.conf",
                                        "make/autoconf/version-numbers",
                                        "common/autoconf/version-numbers"};
    g_autoptr(GRegex) regex = g_regex_new("^(?:DEFAULT_VERSION_FEATURE|JDK_MINOR_VERSION)=(\\d+)",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(top, files[i], NULL);
        g_autofree char *text = NULL;
        g_autoptr(GMatchInfo) match = NULL;

        if (g_file_get_contents(path, &text, NULL, NULL) && g_regex_match(regex, text, 0, &match))
            return g_match_info_fetch(match, 1);
    }
    return NULL;
}

static bool add_repo(OjbCheckout *checkout, const char *component, const char *place,
                     const OjbObserver *observer, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(place, checkout->top);
    bool shallow = false;

    if (!ojb_git_is_shallow(path, &shallow, error))
        return false;
    if (shallow) {
        ojb_observer_note(observer, OJB_NOTE_WARNING, "'%s' is a shallow clone: %s", path,
                          checkout->project ? "run 'git fetch --unshallow' there"
                                            : "the public repository is used instead");
        if (!checkout->project)
            return true;
    }
    ojb_observer_note(observer, OJB_NOTE_STEP, "found %s in %s", component, path);
    ojb_pairs_add(checkout->repos, component, place);
    return true;
}

char *ojb_checkout_project_name(const char *top)
{
    g_autofree char *base = g_path_get_basename(top);
    const bool fits = g_regex_match_simple("^[A-Za-z0-9][\\w-]{0,63}\\z", base, G_REGEX_RAW, 0) &&
                      !ojb_cli_is_hunt_option(base);

    return g_strdup(fits ? base : "project");
}

bool ojb_checkout_detect(const char *folder, const OjbObserver *observer, OjbCheckout *checkout,
                         GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return ojb_fail_usage(error, "no folder '%s'", folder);
    *checkout = (OjbCheckout){.top = find_top(folder), .repos = ojb_pairs_new()};

    const char *top = checkout->top;
    const char *own = component_at(top);
    /* OMR by itself is a project of its own, with no JDK around it. */
    if (has(top, ".git") && !holds_components(top) && g_strcmp0(own, "openj9") != 0) {
        checkout->project = own ? g_strdup(own) : ojb_checkout_project_name(top);
        return add_repo(checkout, checkout->project, ".", observer, error);
    }
    checkout->jdk = jdk_version(top);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *name = kinds[i].component;
        g_autofree char *inner = g_build_filename(top, name, NULL);
        const char *place = g_strcmp0(own, name) == 0 ? "." : has(inner, ".git") ? name : NULL;

        if (place && !add_repo(checkout, name, place, observer, error))
            return false;
    }
    return true;
}

void ojb_checkout_clear(OjbCheckout *checkout)
{
    g_free(checkout->top);
    g_free(checkout->project);
    g_free(checkout->jdk);
    g_clear_pointer(&checkout->repos, g_ptr_array_unref);
}
