#include "ojbisect/verdict/judge.h"

#include "ojbisect/base/lines.h"
#include "ojbisect/base/text.h"
#include "ojbisect/verdict/console.h"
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

static void verdict_clear(void *data)
{
    OjbRunVerdict *verdict = data;

    g_clear_pointer(&verdict->symptom, ojb_symptom_free);
    g_clear_pointer(&verdict->note, g_free);
    g_clear_pointer(&verdict->log, g_free);
    g_clear_pointer(&verdict->host, g_free);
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

/*
 * A pattern that starts with ^ was not written for timestamps or a harness's prefixes, so it also
 * gets the output without them. `clean` holds that text for `match`, which may be NULL.
 */
static bool search(OjbOutput output, const GRegex *regex, GString *clean, GMatchInfo **match)
{
    if (!g_regex_match_full(regex, output.bytes, (gssize)output.size, 0, 0, NULL, NULL)) {
        each_line(output, add_clean, clean);
        output = (OjbOutput){clean->str, clean->len};
    }
    return g_regex_match_full(regex, output.bytes, (gssize)output.size, 0, 0, match, NULL);
}

static bool contains(OjbOutput output, const GRegex *regex)
{
    g_autoptr(GString) clean = g_string_new(NULL);

    return search(output, regex, clean, NULL);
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
static double read_score(const OjbJudge *judge, OjbOutput output)
{
    g_autoptr(GString) clean = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double score = NAN;

    search(output, judge->metric, clean, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 1);
        char *end = text;
        const double value = text ? g_ascii_strtod(text, &end) : NAN;

        /* "14,987" could be either of two numbers. */
        score = end != text && *end != ',' && isfinite(value) ? value : NAN;
    }
    return score;
}

static void judge_pass(const OjbJudge *judge, OjbOutput output, OjbRunVerdict *verdict)
{
    if (judge->require && !contains(output, judge->require)) {
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR, "the output lacks test.require '%s'",
                                 judge->test->require);
        verdict->lacks_required = true;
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

static void judge_failure(const OjbJudge *judge, const OjbJobPart *part, OjbOutput output,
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
static void judge_dead_service(const OjbJudge *judge, const OjbJobPart *part, OjbOutput output,
                               OjbRunVerdict *verdict)
{
    const bool described =
        judge->fail_on || (judge->hunted && judge->hunted->kind != OJB_SYMPTOM_UNKNOWN);

    judge_failure(judge, part, output, verdict);
    if (!described || verdict->outcome != OJB_OUTCOME_FAIL)
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR, "%s", part->note);
}

static OjbRunVerdict judge_run(const OjbJudge *judge, const OjbJobPart *part, OjbOutput output)
{
    const OjbHarnessResult said = ojb_harness_read(
        part->console ? OJB_HARNESS_TKG : judge->test->harness, output, part->status);
    OjbRunVerdict verdict = {.score = NAN,
                             .seconds = part->seconds,
                             .host = g_strdup(part->host),
                             .log = g_strdup(part->log)};

    if (part->end == OJB_END_LOST || part->end == OJB_END_NO_SERVICE) {
        ojb_run_verdict_overrule(&verdict, OJB_OUTCOME_ERROR, "%s",
                                 part->note ? part->note : "the job was lost");
        verdict.trouble = part->end == OJB_END_LOST ? OJB_TROUBLE_LOST : OJB_TROUBLE_NONE;
    } else if (said.verdict == OJB_VERDICT_FAIL || part->end == OJB_END_TIMED_OUT) {
        judge_failure(judge, part, output, &verdict);
    } else if (said.verdict == OJB_VERDICT_PASS && part->service_died) {
        judge_dead_service(judge, part, output, &verdict);
    } else if (said.verdict == OJB_VERDICT_PASS) {
        judge_pass(judge, output, &verdict);
    } else {
        ojb_run_verdict_overrule(&verdict, OJB_OUTCOME_ERROR, "%s",
                                 part->note ? part->note : said.reason);
        verdict.trouble = said.verdict == OJB_VERDICT_SKIP ? OJB_TROUBLE_SKIP : OJB_TROUBLE_NONE;
    }
    return verdict;
}

/* The iterations that are runs of their own. None if the log is one run. */
static GArray *iterations_of(const OjbJudge *judge, const OjbJobPart *part, OjbOutput output)
{
    const bool tkg = part->console || judge->test->harness == OJB_HARNESS_TKG;
    GArray *found = ojb_console_split(tkg ? output : (OjbOutput){"", 0},
                                      part->console ? judge->test->target : NULL);
    unsigned count = part->console || found->len > 1 ? found->len : 0;

    /* What was under way may have failed of the interruption, or passed only in part. */
    while (part->end == OJB_END_LOST && count > 0 &&
           g_array_index(found, OjbIteration, count - 1).last_round)
        count--;
    return g_array_set_size(found, count);
}

GArray *ojb_judge_part(const OjbJudge *judge, const OjbJobPart *part, const char *folder,
                       GError **error)
{
    g_autoptr(GMappedFile) log = part->log ? g_mapped_file_new(part->log, FALSE, error) : NULL;

    if (part->log && !log)
        return NULL;
    const size_t size = log ? g_mapped_file_get_length(log) : 0;
    const OjbOutput output = {size ? g_mapped_file_get_contents(log) : "", size};
    g_autoptr(GArray) iterations = iterations_of(judge, part, output);
    g_autoptr(GArray) verdicts = g_array_new(FALSE, FALSE, sizeof(OjbRunVerdict));
    OjbJobPart whole = *part;

    /* A job that was cut short gets one more verdict, for what it was doing. */
    const bool rest = iterations->len == 0 || part->end == OJB_END_LOST;
    whole.seconds /= iterations->len + rest;
    g_array_set_clear_func(verdicts, verdict_clear);
    for (unsigned i = 0; i < iterations->len; i++) {
        const OjbIteration *iteration = &g_array_index(iterations, OjbIteration, i);
        g_autoptr(GString) text = ojb_iteration_text(iteration);
        g_autofree char *own =
            folder ? g_strdup_printf("%s/iteration-%u.log", folder, i + 1) : NULL;
        const bool hung = part->end == OJB_END_TIMED_OUT && i + 1 == iterations->len;
        const OjbJobPart one = {.end = hung ? OJB_END_TIMED_OUT : OJB_END_EXITED,
                                .seconds = whole.seconds,
                                .host = iteration->host ? iteration->host : part->host,
                                .log = own,
                                .note = part->service_died ? part->note : NULL,
                                .service_died = part->service_died,
                                .console = true};

        if (own && !g_file_set_contents_full(own, text->str, (gssize)text->len, 0, 0666, error))
            return NULL;
        const OjbRunVerdict verdict = judge_run(judge, &one, (OjbOutput){text->str, text->len});
        g_array_append_val(verdicts, verdict);
    }
    if (rest) {
        /* A console without an iteration holds only other tests. */
        OjbRunVerdict verdict =
            judge_run(judge, &whole, part->console ? (OjbOutput){"", 0} : output);

        verdict.no_iteration = true;
        g_array_append_val(verdicts, verdict);
    }
    return g_steal_pointer(&verdicts);
}
