#include "ojbisect/recipe/listed_build.h"

OjbListedBuild *ojb_listed_build_parse(const char *text, GError **error)
{
    const char *blank = strrchr(text, ' ');
    OjbCandidate *commits = blank ? ojb_candidate_parse(blank + 1, NULL) : NULL;

    if (!commits) {
        ojb_fail_usage(error, "invalid archive '%s': expected URL NAME=SHA,NAME=SHA", text);
        return NULL;
    }
    g_autofree char *archives = g_strndup(text, (size_t)(blank - text));
    /* A path may hold blanks, so only a blank before "NAME=" starts an extra. */
    g_auto(GStrv) parts = g_regex_split_simple(" ([A-Za-z][\\w-]*+)=", archives, G_REGEX_RAW, 0);
    OjbListedBuild *build = g_new(OjbListedBuild, 1);

    *build = (OjbListedBuild){g_strstrip(g_strdup(*parts ? *parts : "")), ojb_pairs_new(), commits};
    for (unsigned i = 1; i + 1 < g_strv_length(parts); i += 2)
        ojb_pairs_add(build->extras, parts[i], g_strstrip(parts[i + 1]));
    return build;
}

char *ojb_listed_build_text(const OjbListedBuild *build)
{
    g_autofree char *commits = ojb_candidate_text(build->commits);
    GString *text = g_string_new(build->url);

    for (unsigned i = 0; i < build->extras->len; i++) {
        const OjbPair *extra = build->extras->pdata[i];

        g_string_append_printf(text, " %s=%s", extra->name, extra->value);
    }
    g_string_append_printf(text, " %s", commits);
    return g_string_free(text, FALSE);
}

void ojb_listed_build_free(OjbListedBuild *build)
{
    if (!build)
        return;
    g_free(build->url);
    g_ptr_array_unref(build->extras);
    ojb_candidate_free(build->commits);
    g_free(build);
}

OjbListedBuild *ojb_listed_build_find(const OjbRecipe *recipe, const char *url)
{
    for (char **entry = recipe->build.prebuilt; *entry; entry++) {
        g_autoptr(OjbListedBuild) build = ojb_listed_build_parse(*entry, NULL);

        if (build && strcmp(build->url, url) == 0)
            return g_steal_pointer(&build);
    }
    return NULL;
}
