#include "outcome.h"

#include "ojbisect/base/files.h"
#include "ojbisect/net/http.h"

static bool result_is(const OjbJenkinsBuild *build, const char *result)
{
    return g_strcmp0(ojb_json_get_text(build->json, "result"), result) == 0;
}

/* How the build was cut short, or NULL if it ran its course. */
static const char *interruption(const OjbJenkinsBuild *build)
{
    static const char agent_lost[] =
        "ChannelClosedException|RequestAbortedException|AgentOfflineException|RemovedNodeCause|"
        "Agent (went offline|was removed|has been removed)|Unexpected termination of the channel|"
        "wrapper script does not seem to be touching the log file";

    if (result_is(build, "SUCCESS") || result_is(build, "UNSTABLE"))
        return NULL;
    if (!result_is(build, "FAILURE"))
        return result_is(build, "ABORTED") ? "was aborted" : "was not built";

    g_autofree char *tail = ojb_file_tail(build->console, 300);
    return g_regex_match_simple(agent_lost, tail, 0, 0) ? "lost its agent" : NULL;
}

static double seconds_of(const OjbJenkinsBuild *build)
{
    return ojb_json_get_number(build->json, "duration") / 1000;
}

/* A pipeline has none, and names its agents in the console. */
static char *agent_of(const OjbJenkinsBuild *build)
{
    const char *agent = ojb_json_get_text(build->json, "builtOn");

    return agent && *agent ? g_strdup(agent) : NULL;
}

/* Adds a part that stands for the whole build. `what` it did may be NULL. */
static void add_whole(const OjbJenkinsBuild *build, OjbJobPart part, const char *what,
                      OjbJobResult *result)
{
    g_autofree char *label = ojb_url_label(build->url);

    part.seconds = seconds_of(build);
    part.host = agent_of(build);
    part.log = g_strdup(build->console);
    part.note = what ? g_strdup_printf("the Jenkins build %s %s", label, what) : NULL;
    g_array_append_val(result->parts, part);
}

/* Adds the URLs of the files that the build archived, then those that its description links. */
static void list_artifacts(const OjbJenkinsBuild *build, GPtrArray *archived, GPtrArray *linked)
{
    const json_t *artifacts = json_object_get(build->json, "artifacts");
    const char *description = ojb_json_get_text(build->json, "description");
    g_autoptr(GRegex) link = g_regex_new("https?://[^\\s\"'<>]+", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (size_t i = 0; i < json_array_size(artifacts); i++) {
        const char *path = ojb_json_get_text(json_array_get(artifacts, i), "relativePath");
        g_autofree char *escaped = g_uri_escape_string(path ? path : "", "/", FALSE);

        g_ptr_array_add(archived, g_strconcat(build->url, "artifact/", escaped, NULL));
    }
    for (g_regex_match(link, description ? description : "", 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *html = g_match_info_fetch(match, 0);
        g_autoptr(GString) url = g_string_new(html);

        g_string_replace(url, "&amp;", "&", 0);
        if (!g_ptr_array_find_with_equal_func(linked, url->str, g_str_equal, NULL))
            g_ptr_array_add(linked, g_strdup(url->str));
    }
}

/* Counts the URLs whose path ends as the glob says, lends the last, and lists all in `seen`. */
static unsigned match_artifacts(const GPtrArray *urls, const char *glob, const char **found,
                                GString *seen)
{
    unsigned count = 0;
    unsigned depth = 1;

    for (const char *at = glob; *at; at++)
        depth += *at == '/';
    for (unsigned i = 0; i < urls->len; i++) {
        g_autofree char *label = ojb_url_label(g_ptr_array_index(urls, i));
        g_autofree char *path = g_uri_unescape_string(label, NULL);
        const char *end = path ? path + strlen(path) : NULL;

        if (!path)
            continue;
        for (unsigned left = depth; end > path && (end[-1] != '/' || --left > 0);)
            end--;
        g_string_append_printf(seen, "%s'%s'", seen->len ? ", " : "", end);
        if (g_pattern_match_simple(glob, end)) {
            *found = g_ptr_array_index(urls, i);
            count++;
        }
    }
    return count;
}

static char *find_artifact(const OjbJenkinsBuild *build, const char *glob, GError **error)
{
    g_autoptr(GPtrArray) archived = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) linked = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) seen = g_string_new(NULL);
    g_autofree char *label = ojb_url_label(build->url);
    const char *found = NULL;

    list_artifacts(build, archived, linked);
    unsigned count = match_artifacts(archived, glob, &found, seen);
    if (count == 0)
        count = match_artifacts(linked, glob, &found, seen);
    if (count == 1)
        return g_strdup(found);
    ojb_fail_usage(error, "the executor's artifact '%s' matches %u files of %s, which has %s", glob,
                   count, label, seen->len ? seen->str : "none");
    return NULL;
}

bool ojb_jenkins_outcome(const OjbExecutorRecipe *where, const OjbJob *job,
                         const OjbJenkinsBuild *build, OjbJobResult *result, GError **error)
{
    const char *interrupted = interruption(build);

    if (interrupted) {
        add_whole(build, (OjbJobPart){.end = OJB_END_LOST, .console = !job->is_build}, interrupted,
                  result);
    } else if (job->is_build && result_is(build, "FAILURE")) {
        add_whole(build, (OjbJobPart){.status = 1}, "failed", result);
    } else if (job->is_build) {
        result->artifact = find_artifact(build, where->artifact ? where->artifact : "*", error);
        if (!result->artifact)
            return false;
        add_whole(build, (OjbJobPart){.status = 0}, NULL, result);
    } else {
        add_whole(build, (OjbJobPart){.console = true}, "executed no test", result);
    }
    return true;
}
