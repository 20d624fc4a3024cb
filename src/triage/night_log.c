#include "night_log.h"

#include "ojbisect/verdict/banner.h"
#include "ojbisect/verdict/log.h"
#include "ojbisect/verdict/tkg.h"
#include "ojbisect/verdict/tkg_sources.h"

#define BANNER_BYTES 300

struct OjbNightLog {
    OjbNight *night;
    OjbBanners banners;
    OjbTkgSources sources;
    bool in_tests; /* What a test prints says nothing about the JDK under test. */
    /* The current test */
    char *test;
    OjbNightRun *run; /* NULL until its result is known */
    OjbSymptomScan *scan;
    double started;
    bool lists_subtests;
    bool timed_out; /* Nothing after a timeout counts, since the job is being torn down. */
};

OjbNightLog *ojb_night_log_new(OjbNight *night)
{
    OjbNightLog *log = g_new(OjbNightLog, 1);

    *log = (OjbNightLog){night, .scan = ojb_symptom_scan_new()};
    return log;
}

void ojb_night_log_free(OjbNightLog *log)
{
    ojb_tkg_sources_clear(&log->sources);
    g_free(log->test);
    ojb_symptom_scan_free(log->scan);
    g_free(log);
}

static void begin_test(OjbNightLog *log, const char *name)
{
    ojb_member_set_text(&log->test, name);
    ojb_symptom_scan_free(log->scan);
    log->scan = ojb_symptom_scan_new();
    log->in_tests = true;
    log->run = NULL;
    log->started = 0;
    log->lists_subtests = false;
}

static void add_run(OjbNightLog *log, bool failed)
{
    log->run = ojb_struct_append(&ojb_night_run_type, &log->night->runs);
    log->run->test = g_strdup(log->test ? log->test : "");
    log->run->failure = failed ? ojb_symptom_new(OJB_SYMPTOM_UNKNOWN) : NULL;
}

/* Gives a failed run what its output has shown. */
static void describe_failure(OjbNightLog *log)
{
    if (!log->run || !log->run->failure || log->run->failure->kind != OJB_SYMPTOM_UNKNOWN)
        return;
    ojb_symptom_free(log->run->failure);
    log->run->failure = ojb_symptom_scan_result(log->scan);
}

static void read_setup(OjbNightLog *log, char *line)
{
    ojb_banners_line(&log->banners, line, 0);
    ojb_tkg_sources_line(&log->sources, line);
    if (!log->night->banner && strstr(line, " VM (build ") && strstr(line, "JRE "))
        log->night->banner = g_strndup(line, strnlen(line, BANNER_BYTES));
}

/* For a target of jtreg, TKG lists the failed tests in place of their output. */
static void read_failure(OjbNightLog *log, const char *line)
{
    static OjbPattern listed = {"^TEST: (\\w[\\w./#-]{0,200})$"};
    g_autofree char *subtest = log->lists_subtests ? ojb_pattern_find(&listed, line) : NULL;

    log->lists_subtests |= strcmp(line, "Failed test cases:") == 0;
    if (subtest)
        ojb_member_add_text(&log->run->subtests, subtest);
    if (!log->lists_subtests)
        ojb_symptom_scan_line(log->scan, line);
}

/* A failure's output is indented, so it cannot be taken for a result. */
void ojb_night_log_tap_line(char *line, unsigned number G_GNUC_UNUSED, void *data)
{
    static OjbPattern result = {"^(not )?ok \\d++ - ([A-Za-z][\\w.-]*+)( # skip)?"};
    static const char duration[] = "    duration_ms: ";
    OjbNightLog *log = data;
    g_autoptr(GMatchInfo) match = NULL;

    if (*line != ' ' && ojb_pattern_match(&result, line, &match)) {
        g_autofree char *failed = ojb_match_text(match, 1);
        g_autofree char *name = ojb_match_text(match, 2);
        g_autofree char *skipped = ojb_match_text(match, 3);

        describe_failure(log);
        begin_test(log, name);
        if (!skipped)
            add_run(log, failed != NULL);
    } else if (!log->in_tests) {
        read_setup(log, g_strstrip(line + (*line == '#')));
    } else if (log->run && g_str_has_prefix(line, duration)) {
        log->run->seconds = g_ascii_strtod(line + strlen(duration), NULL) / 1000;
    } else if (log->run && log->run->failure && strcmp(line, "  ...") != 0) {
        read_failure(log, ojb_log_clean(line, NULL));
    }
}

static void read_clock(OjbNightLog *log, const char *line)
{
    static const char epoch[] = "Epoch Time (ms): ";
    const char *at = strstr(line, epoch);
    const double time = at ? g_ascii_strtod(at + strlen(epoch), NULL) : 0;

    if (at && log->started == 0)
        log->started = time;
    else if (at && log->run)
        log->run->seconds = (time - log->started) / 1000;
}

void ojb_night_log_console_line(char *raw, unsigned number G_GNUC_UNUSED, void *data)
{
    OjbNightLog *log = data;

    if (log->timed_out)
        return;
    if (ojb_line_is_quoted_child(raw)) {
        ojb_symptom_scan_line(log->scan, ojb_log_clean(raw, NULL));
        return;
    }
    char *line = ojb_log_clean(raw, NULL);
    const OjbTkgLine said = ojb_tkg_line_read(line);
    if (said.event == OJB_TKG_START)
        begin_test(log, said.name);
    if (!log->in_tests)
        read_setup(log, line);
    log->timed_out = log->test && !log->run && strstr(line, OJB_JENKINS_TIMED_OUT);
    if (log->timed_out)
        return;
    if (!log->run)
        ojb_symptom_scan_line(log->scan, line);
    read_clock(log, line);
    if (g_strcmp0(said.name, log->test) != 0 || said.event == OJB_TKG_START)
        return;
    if (said.event == OJB_TKG_SKIPPED) {
        begin_test(log, NULL);
    } else {
        add_run(log, said.event == OJB_TKG_FAILED);
        describe_failure(log);
    }
}

static void add_missing(OjbCandidate *commits, const OjbCandidate *more)
{
    for (unsigned i = 0; more && i < more->count; i++) {
        if (!ojb_candidate_get(commits, more->pins[i].component))
            ojb_candidate_set(commits, more->pins[i].component, more->pins[i].commit);
    }
}

void ojb_night_log_end(OjbNightLog *log)
{
    g_autoptr(OjbCandidate) jdk = ojb_banners_commits(&log->banners);

    describe_failure(log);
    /* The tests' commit alone does not say what was tested. */
    if (!log->night->commits && jdk->count > (ojb_candidate_get(jdk, "aqa-tests") != NULL))
        log->night->commits = g_steal_pointer(&jdk);
    if (log->night->commits)
        add_missing(log->night->commits, log->sources.commits);
}

double ojb_night_log_stuck_since(const OjbNightLog *log)
{
    return log->timed_out ? log->started : 0;
}

void ojb_night_log_add_hang(OjbNightLog *log)
{
    add_run(log, false);
    log->run->failure = ojb_symptom_new(OJB_SYMPTOM_TIMEOUT);
    log->run->hung = true;
}

void ojb_night_log_add_whole(OjbNightLog *log, bool failed)
{
    add_run(log, failed);
    describe_failure(log);
}
