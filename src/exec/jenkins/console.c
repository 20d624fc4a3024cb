#include "console.h"

#include "ojbisect/net/jenkins.h"
#include "ojbisect/verdict/log.h"
#include "ojbisect/verdict/tkg.h"

#include <unistd.h>

/* After a failure, a declarative pipeline enters each stage, and then says that it skips it. */
static void read_stage(OjbJenkinsConsole *console, const char *line)
{
    static OjbPattern opening = {"^\\[Pipeline\\] \\{ \\((?!Declarative: Post)(.+)\\)$"};
    char *stage = ojb_pattern_find(&opening, line);

    console->is_pipeline |= g_str_has_prefix(line, "[Pipeline] ");
    if (stage) {
        g_free(console->stage_before);
        console->stage_before = console->stage;
        console->stage = stage;
    } else if (g_str_has_prefix(line, "Stage \"") && strstr(line, "\" skipped due to ")) {
        g_free(console->stage);
        console->stage = g_steal_pointer(&console->stage_before);
    }
}

static void read_clock(OjbJenkinsConsole *console, const char *line)
{
    static const char epoch[] = "Epoch Time (ms): ";
    const char *at = strstr(line, epoch);
    const double time = at ? g_ascii_strtod(at + strlen(epoch), NULL) / 1000 : 0;

    if (!at)
        return;
    const bool starts = strstr(line, " Start Time: ") != NULL;
    if (!starts && console->test_start > 0)
        console->test_seconds += time - console->test_start;
    console->test_start = starts ? time : 0;
}

static void read_options(OjbJenkinsConsole *console, const char *line)
{
    static const char label[] = "JVM_OPTIONS:";

    if (g_str_has_prefix(line, label))
        console->jvm_options = g_strdup(line + strlen(label));
}

static void read_line(char *raw, unsigned number, void *data)
{
    OjbJenkinsConsole *console = data;

    read_clock(console, raw);
    if (console->in_tests) {
        if (!console->jvm_options)
            read_options(console, ojb_log_clean(raw, NULL));
        return;
    }
    const char *mark = strstr(raw, "[Pipeline] ");
    const char *line = mark ? mark : ojb_log_clean(raw, NULL);
    read_stage(console, line);
    console->in_tests = ojb_tkg_line_read(line).event == OJB_TKG_START;
    /* An earlier stage shows the boot JDK, which is often an OpenJ9 too. */
    if (g_strcmp0(console->stage, "Java Version") == 0)
        ojb_banners_line(&console->built, line, number);
    ojb_banners_line(&console->tested, line, number);
    ojb_tkg_sources_line(&console->tests, line);
}

bool ojb_jenkins_console_read(const char *path, OjbJenkinsConsole *console, GError **error)
{
    return ojb_lines_read(path, read_line, console, error);
}

void ojb_jenkins_console_clear(OjbJenkinsConsole *console)
{
    g_clear_pointer(&console->stage, g_free);
    g_clear_pointer(&console->jvm_options, g_free);
    g_clear_pointer(&console->stage_before, g_free);
    ojb_tkg_sources_clear(&console->tests);
}

bool ojb_jenkins_console_cut(const char *path, OjbConsoleCut *cut, GError **error)
{
    static const char first_test[] = "Running test ";
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);

    if (!file)
        return false;
    const char *text = g_mapped_file_get_contents(file);
    const size_t size = g_mapped_file_get_length(file);
    const char *tests = size ? memmem(text, size, first_test, strlen(first_test)) : NULL;
    g_autoptr(GRegex) interruption =
        g_regex_new("^(?:\\[[\\d:.TZ-]++\\] )?(?:Aborted by |Calling Pipeline was "
                    "cancelled|" OJB_JENKINS_TIMED_OUT ")",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int at = 0;

    *cut = OJB_CUT_NOWHERE;
    if (!tests ||
        !g_regex_match_full(interruption, text, (gssize)size, (int)(tests - text), 0, &match, NULL))
        return true;
    g_autofree char *line = g_match_info_fetch(match, 0);
    *cut = strstr(line, OJB_JENKINS_TIMED_OUT) ? OJB_CUT_AT_TIME_LIMIT : OJB_CUT_AT_ABORT;
    g_match_info_fetch_pos(match, 0, &at, NULL);
    return truncate(path, at) == 0 || ojb_fail_errno(error, "cannot cut '%s'", path);
}
