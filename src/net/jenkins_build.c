/* What a Jenkins build says of its parameters, its files and its children. */

#include "ojbisect/net/jenkins.h"

#define OPENJ9_JDK "OpenJ9-JDK*"

/* Jenkins spreads parameters over a build's actions, most of which have none. */
json_t *ojb_jenkins_parameters(const json_t *build)
{
    const json_t *actions = json_object_get(build, "actions");
    json_t *values = json_object();

    for (size_t i = 0; i < json_array_size(actions); i++) {
        const json_t *parameters = json_object_get(json_array_get(actions, i), "parameters");

        for (size_t j = 0; j < json_array_size(parameters); j++) {
            const json_t *parameter = json_array_get(parameters, j);
            json_t *value = json_object_get(parameter, "value");

            json_object_set(values, ojb_json_get_text(parameter, "name"),
                            value ? value : json_null());
        }
    }
    return values;
}

/* Matches the glob against the end of the path, over as many folder levels as the glob has. */
static bool path_matches(const char *url, const char *glob)
{
    g_autofree char *label = ojb_url_label(url);
    g_autofree char *path = g_uri_unescape_string(label, NULL);
    unsigned names = 1;

    if (!path)
        return false;
    for (const char *at = glob; *at; at++)
        names += *at == '/';
    const char *end = path + strlen(path);
    while (end > path && (end[-1] != '/' || --names > 0))
        end--;
    return g_pattern_match_simple(glob, end);
}

static void add_if_matching(GPtrArray *urls, const char *url, const char *glob)
{
    if (path_matches(url, glob) && !g_ptr_array_find_with_equal_func(urls, url, g_str_equal, NULL))
        g_ptr_array_add(urls, g_strdup(url));
}

static void add_archived(GPtrArray *urls, const json_t *build, const char *build_url,
                         const char *glob)
{
    const json_t *artifacts = json_object_get(build, "artifacts");

    for (size_t i = 0; i < json_array_size(artifacts); i++) {
        const char *path = ojb_json_get_text(json_array_get(artifacts, i), "relativePath");
        g_autofree char *escaped = g_uri_escape_string(path ? path : "", "/", FALSE);
        g_autofree char *url = g_strconcat(build_url, "artifact/", escaped, NULL);

        add_if_matching(urls, url, glob);
    }
}

static void add_linked(GPtrArray *urls, const json_t *build, const char *glob)
{
    const char *description = ojb_json_get_text(build, "description");
    g_autoptr(GRegex) link = g_regex_new("https?://[^\\s\"'<>]+", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(link, description ? description : "", 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *html = g_match_info_fetch(match, 0);
        g_autoptr(GString) url = g_string_new(html);

        g_string_replace(url, "&amp;", "&", 0);
        /* OpenJ9's jobs link their agent's page too. */
        if (!strstr(url->str, "/computer/"))
            add_if_matching(urls, url->str, glob);
    }
}

GStrv ojb_jenkins_files(const json_t *build, const char *build_url, const char *glob)
{
    GPtrArray *urls = g_ptr_array_new();

    add_archived(urls, build, build_url, glob);
    if (urls->len == 0)
        add_linked(urls, build, glob);
    g_ptr_array_add(urls, NULL);
    return (GStrv)g_ptr_array_free(urls, FALSE);
}

static char *list_files(const json_t *build, const char *build_url)
{
    g_auto(GStrv) urls = ojb_jenkins_files(build, build_url, "*");
    GString *names = g_string_new(*urls ? NULL : "none");

    for (char **url = urls; *url; url++) {
        g_autofree char *label = ojb_url_label(*url);
        g_autofree char *name = g_uri_unescape_string(strrchr(label, '/') + 1, NULL);

        g_string_append_printf(names, "%s'%s'", names->len ? ", " : "", name ? name : "");
    }
    return g_string_free(names, FALSE);
}

char *ojb_jenkins_product(const json_t *build, const char *build_url, const char *glob,
                          GError **error)
{
    g_auto(GStrv) openj9 = ojb_jenkins_files(build, build_url, OPENJ9_JDK);
    const char *wanted = glob ? glob : *openj9 ? OPENJ9_JDK : "*";
    g_auto(GStrv) urls = ojb_jenkins_files(build, build_url, wanted);
    const char *found = NULL;
    unsigned count = 0;

    for (char **url = urls; *url; url++) {
        if (!path_matches(*url, "*Javadoc*")) {
            found = *url;
            count++;
        }
    }
    if (count == 1)
        return g_strdup(found);
    g_autofree char *label = ojb_url_label(build_url);
    g_autofree char *names = list_files(build, build_url);
    ojb_fail_usage(error, "the artifact '%s' matches %u files of %s, which has %s", wanted, count,
                   label, names);
    return NULL;
}

char *ojb_jenkins_test_image(const json_t *build, const char *build_url)
{
    /* The first is OpenJ9's name, and the second that of Semeru and Adoptium. */
    static const char *const globs[] = {"test-images.*", "*-testimage_*.tar.gz",
                                        "*-testimage_*.zip"};

    for (size_t i = 0; i < G_N_ELEMENTS(globs); i++) {
        g_auto(GStrv) urls = ojb_jenkins_files(build, build_url, globs[i]);

        if (*urls)
            return g_strdup(*urls);
    }
    return NULL;
}

typedef struct {
    char *job_url; /* the parent's, without a slash at its end */
    GRegex *child;
    GPtrArray *urls;
} Children;

/*
 * A child job's name must be its parent's plus a suffix, so a console cannot lead us to another
 * job.
 */
static void find_child(char *line, unsigned number G_GNUC_UNUSED, void *data)
{
    Children *children = data;
    g_autoptr(GMatchInfo) match = NULL;

    if (!strstr(line, "Starting building: ") || !g_regex_match(children->child, line, 0, &match))
        return;
    g_autofree char *path = g_match_info_expand_references(match, "\\1/\\2/", NULL);
    g_ptr_array_add(children->urls, g_strconcat(children->job_url, path, NULL));
}

GStrv ojb_jenkins_children(OjbHttp *http, const char *url, GError **error)
{
    g_autofree char *console = ojb_jenkins_console_url(url);

    if (!console)
        return g_new0(char *, 1);
    g_autofree char *build_url = g_path_get_dirname(console);
    g_autofree char *job_url = g_path_get_dirname(build_url);
    g_autoptr(GRegex) child = g_regex_new(
        "((?:_testList_\\d++|_iteration_\\d++|_rerun)++) #(\\d{1,9})\\b", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) urls = g_ptr_array_new_with_free_func(g_free);

    if (!ojb_http_lines(http, console, find_child, &(Children){job_url, child, urls}, NULL, error))
        return NULL;
    g_ptr_array_add(urls, NULL);
    return (GStrv)g_ptr_array_steal(urls, NULL);
}
