#include "ojbisect/builds/prebuilt.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"
#include "ojbisect/builds/archive.h"
#include "ojbisect/net/http.h"
#include "ojbisect/verdict/banner.h"

#define KEY_DIGITS 24

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static OjbCandidate *commits_in_release(const char *product)
{
    g_autofree char *path = g_build_filename(product, "release", NULL);
    g_autofree char *text = ojb_lines_read_all(path, NULL);

    return ojb_banner_commits(text ? text : "");
}

static OjbCandidate *commits_in_banner(const OjbDraft *draft, GError **error)
{
    g_autofree char *scratch = g_build_filename(draft->scratch, "version", NULL);
    g_auto(OjbProcessResult) result = {0};

    if (!ojb_prebuilt_start(draft->product, NULL, scratch, &result, error))
        return NULL;

    g_autofree char *banner = g_strconcat(result.err, result.out, NULL);
    return ojb_banner_commits(banner);
}

static OjbCandidate *learn_commits(const OjbDraft *draft, const OjbCandidate *pins, GError **error)
{
    g_autoptr(OjbCandidate) commits = commits_in_release(draft->product);

    if (commits->count == 0 && !pins && has_file(draft->product, "bin/java")) {
        ojb_candidate_free(commits);
        if (!(commits = commits_in_banner(draft, error)))
            return NULL;
    }
    for (unsigned i = 0; pins && i < pins->count; i++)
        ojb_candidate_set(commits, pins->pins[i].component, pins->pins[i].commit);
    if (commits->count > 0)
        return g_steal_pointer(&commits);
    ojb_fail_usage(error, "neither a `release` file nor `java -version` names its commits; give "
                          "them with --at NAME=SHA,NAME=SHA");
    return NULL;
}

/* "11.0.24" is JDK 11, and "1.8.0_412" JDK 8. */
static char *jdk_of(const char *version)
{
    const char *major = version + (g_str_has_prefix(version, "1.") ? strlen("1.") : 0);

    return g_strdup_printf("JDK %.*s", (int)strcspn(major, ".-+_"), major);
}

/* Builds of another maker, JDK or platform can differ whatever their commits. */
static char *describe_origin(const char *product, const char *maker)
{
    g_autoptr(json_t) release = ojb_prebuilt_release(product);
    const char *version = ojb_json_get_text(release, "JAVA_VERSION");
    g_autofree char *jdk = version ? jdk_of(version) : NULL;
    const char *const facts[] = {maker ? maker : ojb_json_get_text(release, "IMPLEMENTOR"), jdk,
                                 ojb_json_get_text(release, "OS_NAME"),
                                 ojb_json_get_text(release, "OS_ARCH")};
    GString *origin = g_string_new("imported");

    for (size_t i = 0, told = 0; i < G_N_ELEMENTS(facts); i++) {
        if (facts[i] && *facts[i])
            g_string_append_printf(origin, "%s %s", told++ ? "," : ":", facts[i]);
    }
    return g_string_free(origin, FALSE);
}

/* What describe_origin() put after "JDK", or NULL. */
static char *jdk_in_origin(const OjbProduct *product)
{
    const char *found = g_strrstr(product->origin, " JDK ");
    const char *number = found ? found + strlen(" JDK ") : NULL;

    return number ? g_strndup(number, strcspn(number, ",")) : NULL;
}

void ojb_prebuilt_drop_other_jdks(GPtrArray *products, const char *jdk)
{
    bool present = false;

    for (unsigned i = 0; jdk && i < products->len; i++) {
        g_autofree char *has = jdk_in_origin(products->pdata[i]);

        present |= g_strcmp0(has, jdk) == 0;
    }
    for (unsigned i = products->len; present && i-- > 0;) {
        g_autofree char *has = jdk_in_origin(products->pdata[i]);

        if (has && strcmp(has, jdk) != 0)
            g_ptr_array_remove_index(products, i);
    }
}

/* The contents count, as two builds of the same commits need not behave alike. */
static char *make_key(const OjbDraft *draft, const OjbProduct *about, GError **error)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    g_autofree char *commits = ojb_candidate_text(about->candidate);
    g_autofree char *head = g_strjoin("\n", commits, about->origin, "", NULL);

    g_checksum_update(sum, (const guchar *)head, -1);
    if (g_file_test(draft->extras, G_FILE_TEST_IS_DIR) &&
        !ojb_prebuilt_digest(sum, draft->extras, error))
        return NULL;
    return ojb_prebuilt_digest(sum, draft->product, error)
               ? g_strndup(g_checksum_get_string(sum), KEY_DIGITS)
               : NULL;
}

/* A folder may hold the JDK beside other things, as an unpacked nightly does. */
static char *locate(const OjbImport *import, GError **error)
{
    g_autofree char *source = ojb_prebuilt_locate(import->source, error);
    char *jdk = source && !import->pins && !has_file(source, "release")
                    ? ojb_archive_find_jdk(source)
                    : NULL;

    return jdk ? jdk : g_steal_pointer(&source);
}

char *ojb_prebuilt_extra_beside(const char *product, const OjbPair *extra)
{
    g_autofree char *parent = g_path_get_dirname(product);
    g_auto(GStrv) names = ojb_folder_list(parent);
    g_autofree char *own_name = g_strdelimit(g_strdup(extra->name), "_", '-');
    g_autofree char *own_product = g_path_get_basename(product);
    g_autofree char *with_product = g_strconcat(own_product, "-", own_name, NULL);
    g_autofree char *as_unpacked = g_strconcat("openjdk-", own_name, NULL);
    /* OpenJ9's own build jobs archive the folder test-images. */
    g_autofree char *plural = g_strconcat(own_name, "s", NULL);
    g_autofree char *as_built = g_strconcat("*/", extra->value, NULL);

    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(parent, *name, NULL);
        /* A glob of one part would match any folder of that name, beside any product. */
        const bool is_built = strchr(extra->value, '/') && g_pattern_match_simple(as_built, path);
        const bool is_named =
            g_strv_contains(OJB_ARGV(own_name, plural, with_product, as_unpacked), *name);

        if ((is_built || is_named) && g_file_test(path, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool fetch_extras(OjbDraft *draft, const char *source, const OjbImport *import,
                         const OjbObserver *observer, GError **error)
{
    const GPtrArray *known = import->recipe->build.extras;

    for (unsigned i = 0; import->extras && i < import->extras->len; i++) {
        const OjbPair *extra = import->extras->pdata[i];
        g_autofree char *located = ojb_prebuilt_locate(extra->value, error);

        if (!located ||
            !ojb_draft_fetch_extra(draft, extra->name, located, import->recipe, observer, error))
            return false;
    }
    for (unsigned i = 0; i < known->len && g_file_test(source, G_FILE_TEST_IS_DIR); i++) {
        const OjbPair *extra = known->pdata[i];
        g_autofree char *beside = ojb_prebuilt_extra_beside(source, extra);

        if (beside && !(import->extras && ojb_pairs_get(import->extras, extra->name)) &&
            !ojb_draft_fetch_extra(draft, extra->name, beside, import->recipe, observer, error))
            return false;
    }
    return true;
}

OjbProduct *ojb_prebuilt_import(const char *cache, const OjbImport *import,
                                const OjbObserver *observer, bool *known, GError **error)
{
    g_autofree char *source = locate(import, error);
    g_autoptr(OjbDraft) draft =
        source ? ojb_prebuilt_fetch(cache, source, import->recipe, observer, error) : NULL;
    g_autoptr(OjbProduct) about = g_new0(OjbProduct, 1);
    OjbProduct *product = NULL;

    if (!draft || !fetch_extras(draft, source, import, observer, error))
        return NULL;
    about->url = ojb_url_is_http(source) ? g_strdup(source) : NULL;
    about->origin = describe_origin(draft->product, import->origin);
    about->candidate = learn_commits(draft, import->pins, error);
    about->key = about->candidate ? make_key(draft, about, error) : NULL;
    if (!about->key) {
        g_autofree char *label = ojb_prebuilt_label(source);

        g_prefix_error(error, "cannot use '%s': ", label);
        return NULL;
    }
    if (!ojb_cache_acquire(cache, about->key, &product, error))
        return NULL;
    *known = product != NULL;
    return product ? product : ojb_draft_publish(draft, cache, about, error);
}
