#include "ojbisect/verdict/judge.h"

#include "ojbisect/base/lines.h"
#include "ojbisect/base/text.h"
#include "ojbisect/verdict/harness.h"

#include <math.h>
#include <signal.h>

struct OjbJudge {
    const OjbTestRecipe *test;
    const OjbSymptom *hunted;
    GRegex *fail_on;
    GRegex *require;
    GRegex *metric;
    bool has_cut;
    OjbCut cut;
};

/* What a run printed. */
typedef struct {
    const char *bytes;
    size_t size;
} Output;

static bool compile(const char *pattern, GRegex **regex, GError **error)
{
    *regex = pattern ? ojb_text_regex(pattern, error) : NULL;
    return !pattern || *regex;
}

OjbJudge *ojb_judge_new(const OjbTestRecipe *test, const OjbSymptom *hunted, GError **error)
{
    g_autoptr(OjbJudge) judge = g_new0(OjbJudge, 1);

    judge->test = test;
    judge->hunted = hunted;
    return compile(test->fail_on, &judge->fail_on, error) &&
                   compile(test->require, &judge->require, error) &&
                   compile(test->metric, &judge->metric, error)
               ? g_steal_pointer(&judge)
               : NULL;
}

void ojb_judge_free(OjbJudge *judge)
{
    if (!judge)
        return;
    g_clear_pointer(&judge->fail_on, g_regex_unref);
    g_clear_pointer(&judge->require, g_regex_unref);
    g_clear_pointer(&judge->metric, g_regex_unref);
    g_free(judge);
}

void ojb_judge_set_cut(OjbJudge *judge, OjbCut cut)
{
    judge->has_cut = true;
    judge->cut = cut;
}

void ojb_run_verdict_clear(OjbRunVerdict *verdict)
{
    g_clear_pointer(&verdict->symptom, ojb_symptom_free);
    g_clear_pointer(&verdict->note, g_free);
}

void ojb_run_verdict_overrule(OjbRunVerdict *verdict, OjbOutcome outcome, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    char *note = g_strdup_vprintf(format, args);
    va_end(args);
    g_free(verdict->note);
    verdict->note = note;
    verdict->outcome = outcome;
    verdict->score = NAN;
}

static bool contains(Output output, const GRegex *regex)
{
    return g_regex_match_full(regex, output.bytes, (gssize)output.size, 0, 0, NULL, NULL);
}

static void each_line(Output output, OjbLineFunc func, void *data)
{
    g_autoptr(OjbLines) lines = ojb_lines_new(func, data);

    ojb_lines_feed(lines, output.bytes, output.size);
    ojb_lines_flush(lines);
}

static void scan_harness(char *line, unsigned number G_GNUC_UNUSED, void *scan)
{
    ojb_harness_scan_line(scan, line);
}

static void scan_symptom(char *line, unsigned number G_GNUC_UNUSED, void *scan)
{
    ojb_symptom_scan_line(scan, line);
}

static bool is_crash(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
           number == SIGABRT || number == SIGTRAP;
}

/* The last score counts, since benchmarks print their warm-up first. */
static double read_score(const OjbJudge *judge, Output output)
{
    g_autoptr(GMatchInfo) match = NULL;
    double score = NAN;

    g_regex_match_full(judge->metric, output.bytes, (gssize)output.size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 1);
        char *end = text;
        const double value = text ? g_ascii_strtod(text, &end) : NAN;

        /* "14,987" could be either of two numbers. */
        score = end != text && *end != ',' && isfinite(value) ? value : NAN;
    }
    return score;
}

static void judge_pass(const OjbJudge *judge, Output output, OjbRunVerdict *verdict)
{
    if (judge->require && !contains(output, judge->require)) {
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR, "the output lacks test.require '%s'",
                                 judge->test->require);
        return;
    }
    if (!judge->metric)
        return;
    verdict->score = read_score(judge, output);
    if (isnan(verdict->score))
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR,
                                 "group 1 of test.metric '%s' finds no plain number in the output",
                                 judge->test->metric);
    else if (judge->has_cut && (verdict->score > judge->cut.cut) == judge->cut.high_is_bad)
        verdict->outcome = OJB_OUTCOME_FAIL;
}

static void judge_failure(const OjbJudge *judge, const OjbJobPart *part, Output output,
                          OjbRunVerdict *verdict)
{
    g_autoptr(OjbSymptomScan) scan = ojb_symptom_scan_new();
    const bool timed_out = part->end == OJB_END_TIMED_OUT;
    const bool shown = judge->fail_on && contains(output, judge->fail_on);

    each_line(output, scan_symptom, scan);
    if (timed_out)
        ojb_symptom_scan_add(scan, OJB_SYMPTOM_TIMEOUT, NULL);
    else if (is_crash(part->status - 128))
        ojb_symptom_scan_add(scan, OJB_SYMPTOM_CRASH, strsignal(part->status - 128));
    verdict->symptom = ojb_symptom_scan_result(scan);
    verdict->outcome = OJB_OUTCOME_FAIL;

    if (judge->metric)
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_OTHER, "the test failed, so it has no score");
    else if (timed_out && !judge->test->timeout_fails)
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_OTHER, "the test timed out");
    else if (judge->fail_on && !shown && !timed_out)
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_OTHER, "the output lacks test.fail_on '%s'",
                                 judge->test->fail_on);
    else if (!judge->fail_on && judge->hunted && !ojb_symptom_scan_matches(scan, judge->hunted))
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_OTHER,
                                 "it failed in another way than reported");
}

/*
 * A client may pass without its server, so the run proves nothing. But the server's own crash may
 * be the very failure that is hunted.
 */
static void judge_dead_service(const OjbJudge *judge, const OjbJobPart *part, Output output,
                               OjbRunVerdict *verdict)
{
    const bool described =
        judge->fail_on || (judge->hunted && judge->hunted->kind != OJB_SYMPTOM_UNKNOWN);

    judge_failure(judge, part, output, verdict);
    if (!described || verdict->outcome != OJB_OUTCOME_FAIL)
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR, "%s", part->note);
}

static void judge_output(const OjbJudge *judge, const OjbJobPart *part, Output output,
                         OjbRunVerdict *verdict)
{
    const OjbHarness harness = part->judged ? OJB_HARNESS_EXIT : judge->test->harness;
    g_autoptr(OjbHarnessScan) scan = ojb_harness_scan_new(harness);
    const char *reason = NULL;

    if (harness != OJB_HARNESS_EXIT)
        each_line(output, scan_harness, scan);
    const OjbHarnessVerdict said = part->end == OJB_END_TIMED_OUT
                                       ? OJB_VERDICT_FAIL
                                       : ojb_harness_scan_verdict(scan, part->status, &reason);
    if (said == OJB_VERDICT_FAIL) {
        judge_failure(judge, part, output, verdict);
    } else if (said == OJB_VERDICT_PASS && part->service_died) {
        judge_dead_service(judge, part, output, verdict);
    } else if (said == OJB_VERDICT_PASS) {
        judge_pass(judge, output, verdict);
    } else {
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR, "%s",
                                 part->note ? part->note : reason);
        verdict->trouble = said == OJB_VERDICT_SKIP ? OJB_TROUBLE_SKIP : OJB_TROUBLE_NONE;
    }
}

bool ojb_judge_part(const OjbJudge *judge, const OjbJobPart *part, OjbRunVerdict *verdict,
                    GError **error)
{
    *verdict = (OjbRunVerdict){.score = NAN};
    if (part->end == OJB_END_LOST || part->end == OJB_END_NO_SERVICE) {
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR, "%s",
                                 part->note ? part->note : "the job was lost");
        verdict->trouble = part->end == OJB_END_LOST ? OJB_TROUBLE_LOST : OJB_TROUBLE_NONE;
        return true;
    }
    g_autoptr(GMappedFile) log = part->log ? g_mapped_file_new(part->log, FALSE, error) : NULL;
    if (part->log && !log)
        return false;
    const size_t size = log ? g_mapped_file_get_length(log) : 0;
    judge_output(judge, part, (Output){size ? g_mapped_file_get_contents(log) : "", size}, verdict);
    return true;
}
