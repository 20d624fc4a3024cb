#include "failures.h"

#include "ojbisect/base/lines.h"

#include "suite.h"

#include <signal.h>

static void failure_text_clear(void *data)
{
    OjbFailureText *found = data;

    ojb_struct_free(found->failure);
    g_string_free(found->text, TRUE);
    ojb_symptom_scan_free(found->scan);
}

/* The lists of what a JIT compiles name many exceptions that nobody threw. */
static char *without_compiled_methods(const char *line)
{
    static OjbPattern listing = {"#JITServer: |(?:^|\\s)(?:[+!] \\([\\w -]++\\) |"
                                 "\\([\\w -]++\\) Compiling )"};
    static OjbPattern name = {"(?<!\\S)[^\\s/.]++[/.][^\\s\\d]\\S*+"};

    if (!strchr(line, '#') && !strstr(line, ") "))
        return NULL;
    return ojb_pattern_match(&listing, line, NULL) ? ojb_pattern_replace(&name, line, "") : NULL;
}

/* A shell says so when a signal ends one of its commands, and jtreg gives the VM's exit status. */
static bool tells_of_kill(const char *line)
{
    static OjbPattern form = {"(?:^|\\] |: line \\d++: ++\\d++ )(?:Killed|Terminated)(?:$|  )"};

    if (strstr(line, "Unexpected exit from test"))
        return strstr(line, "[exit code: 137]") || strstr(line, "[exit code: 143]");
    return (strstr(line, "Killed") || strstr(line, "Terminated")) &&
           ojb_pattern_match(&form, line, NULL);
}

static void add_line(char *line, unsigned number G_GNUC_UNUSED, void *data)
{
    OjbFailureText *found = data;
    g_autofree char *masked = without_compiled_methods(line);

    g_string_append_c(g_string_append(found->text, masked ? masked : line), '\n');
    ojb_symptom_scan_line(found->scan, line);
    found->killed |= tells_of_kill(line) || ojb_suite_tells_of_kill(line);
    found->refused |= strstr(line, "Error: Could not create the Java Virtual Machine") != NULL;
}

static void add_output(OjbFailureText *found, const char *start, const char *end)
{
    g_autoptr(OjbLines) lines = ojb_lines_new(add_line, found);

    ojb_lines_feed(lines, start, (size_t)(end - start));
    ojb_lines_flush(lines);
}

static OjbFailureText failure_text_new(const char *variation, const char *subtest)
{
    const OjbFailureText found = {ojb_struct_new(&ojb_failure_type), g_string_new(NULL),
                                  ojb_symptom_scan_new()};

    found.failure->variation = g_strdup(variation);
    found.failure->subtest = g_strdup(subtest);
    return found;
}

static void add_how_it_ended(OjbFailureText *rest, const OjbJobPart *part)
{
    const int number = part->status - 128;

    rest->timed_out = part->end == OJB_END_TIMED_OUT;
    rest->killed |= number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
    rest->killed &= !rest->timed_out;
    if (rest->timed_out)
        ojb_symptom_scan_add(rest->scan, OJB_SYMPTOM_TIMEOUT, NULL);
    else if (number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
             number == SIGABRT || number == SIGTRAP)
        ojb_symptom_scan_add(rest->scan, OJB_SYMPTOM_CRASH, strsignal(number));
}

GArray *ojb_failures_read(const OjbHarnessResult *said, const OjbJobPart *part, OjbOutput output)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(OjbFailureText));
    OjbFailureText rest = failure_text_new(NULL, said->unfinished);
    const char *at = output.bytes;

    g_array_set_clear_func(all, failure_text_clear);
    for (unsigned i = 0; said->subtests && i < said->subtests->len; i++) {
        const OjbSubtest *subtest = &g_array_index(said->subtests, OjbSubtest, i);

        add_output(&rest, at, subtest->output.bytes);
        at = subtest->output.bytes + subtest->output.size;
        if (subtest->verdict != OJB_VERDICT_FAIL)
            continue;
        OjbFailureText found = failure_text_new(subtest->variation, subtest->name);
        add_output(&found, subtest->output.bytes, at);
        found.failure->symptom = ojb_symptom_scan_result(found.scan);
        g_array_append_val(all, found);
    }
    add_output(&rest, at, output.bytes + output.size);
    add_how_it_ended(&rest, part);
    rest.whole = true;
    rest.failure->symptom = ojb_symptom_scan_result(rest.scan);
    return g_array_append_val(all, rest);
}

bool ojb_symptom_is_fatal(const OjbSymptom *symptom)
{
    return symptom->kind == OJB_SYMPTOM_CRASH || symptom->kind == OJB_SYMPTOM_ASSERT;
}

static void each_line(OjbOutput output, OjbLineFunc func, void *data)
{
    g_autoptr(OjbLines) lines = ojb_lines_new(func, data);

    ojb_lines_feed(lines, output.bytes, output.size);
    ojb_lines_flush(lines);
}

static void add_clean(char *line, unsigned number G_GNUC_UNUSED, void *text)
{
    g_string_append_c(g_string_append(text, ojb_log_clean(line, NULL)), '\n');
}

bool ojb_output_search(OjbOutput output, const GRegex *regex, GString *clean, GMatchInfo **match)
{
    if (!g_regex_match_full(regex, output.bytes, (gssize)output.size, 0, 0, NULL, NULL)) {
        each_line(output, add_clean, clean);
        output = (OjbOutput){clean->str, clean->len};
    }
    return g_regex_match_full(regex, output.bytes, (gssize)output.size, 0, 0, match, NULL);
}

bool ojb_output_contains(OjbOutput output, const GRegex *regex)
{
    g_autoptr(GString) clean = g_string_new(NULL);

    return ojb_output_search(output, regex, clean, NULL);
}
