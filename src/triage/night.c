/*
 * A parent build archives its children's TAP files. A child that hung has written none, so its
 * console is read instead.
 */

#include "night_log.h"

#include "ojbisect/result/request.h"

/* A test that a timeout ends before it took this share may only be the last in a slow list. */
#define HANG_SHARE (1.0 / 3)

/* clang-format off */
const OjbStructType ojb_night_run_type = OJB_STRUCT(OjbNightRun,
    OJB_MEMBER(OjbNightRun, test, TEXT),
    OJB_MEMBER(OjbNightRun, seconds, NUMBER),
    OJB_MEMBER(OjbNightRun, failure, POINTER, &ojb_symptom_type),
    OJB_MEMBER(OjbNightRun, subtests, TEXTS),
    OJB_MEMBER(OjbNightRun, hung, FLAG));

const OjbStructType ojb_night_type = OJB_STRUCT(OjbNight,
    OJB_MEMBER(OjbNight, number, COUNT),
    OJB_MEMBER(OjbNight, commits, POINTER, &ojb_candidate_type),
    OJB_MEMBER(OjbNight, banner, TEXT),
    OJB_MEMBER(OjbNight, platform, TEXT),
    OJB_MEMBER(OjbNight, build_list, TEXT),
    OJB_MEMBER(OjbNight, test_flag, TEXT),
    OJB_MEMBER(OjbNight, extra_options, TEXT),
    OJB_MEMBER(OjbNight, runs, LIST, &ojb_night_run_type));
/* clang-format on */

/* Jenkins discards old builds and their files, so a missing file is not an error. */
static bool read_lines(OjbJenkins *jenkins, const char *url, OjbLineFunc func, OjbNightLog *log,
                       GError **error)
{
    g_auto(OjbHttpReply) reply = {0};
    g_autoptr(GError) cause = NULL;

    if (!ojb_http_lines(jenkins->http, url, func, log, &reply, &cause) && reply.status != 404) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    ojb_night_log_end(log);
    return true;
}

static bool read_tap(OjbJenkins *jenkins, const char *url, OjbNight *night, GError **error)
{
    g_autoptr(OjbNightLog) log = ojb_night_log_new(night);

    return read_lines(jenkins, url, ojb_night_log_tap_line, log, error);
}

static bool read_console(OjbJenkins *jenkins, const char *build_url, OjbNightLog *log,
                         GError **error)
{
    g_autofree char *url = g_strconcat(build_url, "consoleText", NULL);

    if (!read_lines(jenkins, url, ojb_night_log_console_line, log, error))
        return false;
    const double stuck_since = ojb_night_log_stuck_since(log);
    if (stuck_since == 0)
        return true;
    g_autoptr(json_t) build = ojb_jenkins_get(jenkins, build_url, "timestamp,duration", error);
    const double duration = ojb_json_get_number(build, "duration");
    if (ojb_json_get_number(build, "timestamp") + duration - stuck_since >= HANG_SHARE * duration)
        ojb_night_log_add_hang(log);
    return build != NULL;
}

/* The parent keeps a child's files under JOB/NUMBER/. */
static bool has_tap(GStrv taps, const char *child_url)
{
    g_autofree char *folder = g_strconcat("/artifact/", g_strrstr(child_url, "/job/") + 5, NULL);

    for (; *taps; taps++) {
        if (strstr(*taps, folder))
            return true;
    }
    return false;
}

static bool read_children(OjbJenkins *jenkins, GStrv children, GStrv taps, OjbNight *night,
                          GError **error)
{
    for (; *children; children++) {
        g_autoptr(OjbNightLog) log = ojb_night_log_new(night);

        if (!has_tap(taps, *children) && !read_console(jenkins, *children, log, error))
            return false;
    }
    return true;
}

static bool read_own_console(OjbJenkins *jenkins, const char *url, const char *result,
                             OjbNight *night, GError **error)
{
    g_autoptr(OjbNightLog) log = ojb_night_log_new(night);
    const bool failed = strcmp(result, "UNSTABLE") == 0 || strcmp(result, "FAILURE") == 0;

    if (!read_console(jenkins, url, log, error))
        return false;
    if (night->runs->len == 0 && (failed || strcmp(result, "SUCCESS") == 0))
        ojb_night_log_add_whole(log, failed);
    return true;
}

static char *dup_unless_empty(const json_t *object, const char *key)
{
    const char *text = ojb_json_get_text(object, key);

    return text && *text ? g_strdup(text) : NULL;
}

static OjbNight *night_new(const json_t *build, unsigned number)
{
    g_autoptr(json_t) parameters = ojb_jenkins_parameters(build);
    OjbNight *night = ojb_struct_new(&ojb_night_type);

    night->number = number;
    night->platform = dup_unless_empty(parameters, "PLATFORM");
    night->build_list = dup_unless_empty(parameters, "BUILD_LIST");
    night->test_flag = dup_unless_empty(parameters, "TEST_FLAG");
    night->extra_options = dup_unless_empty(parameters, "EXTRA_OPTIONS");
    return night;
}

OjbNight *ojb_night_fetch(OjbJenkins *jenkins, unsigned number, GError **error)
{
    g_autofree char *url = ojb_jenkins_build_url(jenkins, number);
    g_autoptr(json_t) build =
        ojb_jenkins_get(jenkins, url, "result,artifacts[relativePath]," OJB_JENKINS_GIVEN, error);
    g_auto(GStrv) children = build ? ojb_jenkins_children(jenkins->http, url, error) : NULL;

    if (!children)
        return NULL;
    g_autoptr(OjbNight) night = night_new(build, number);
    g_auto(GStrv) taps = ojb_jenkins_files(build, url, "*.tap");
    const char *result = ojb_json_get_text(build, "result");

    for (char **tap = taps; *tap; tap++) {
        if (!read_tap(jenkins, *tap, night, error))
            return NULL;
    }
    if (!read_children(jenkins, children, taps, night, error))
        return NULL;
    /* The TAP files of an older TKG do not name the JDK. */
    const bool lacks_tests = !taps[0] && !children[0];
    if (lacks_tests || !night->commits) {
        const unsigned known = night->runs->len;

        if (!read_own_console(jenkins, url, result ? result : "", night, error))
            return NULL;
        if (!lacks_tests)
            g_ptr_array_set_size(night->runs, (int)known);
    }
    return g_steal_pointer(&night);
}
