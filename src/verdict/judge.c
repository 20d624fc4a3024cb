#include "ojbisect/verdict/judge.h"

#include "ojbisect/base/lines.h"
#include "ojbisect/base/text.h"
#include "ojbisect/verdict/console.h"

#include "failures.h"

#include <math.h>

struct OjbJudge {
    const OjbTestRecipe *test;
    const OjbSymptom *hunted;
    const OjbFocus *focus;
    GRegex *fail_on;
    GRegex *require;
    GRegex *metric;
    OjbHarness harness;
    bool was_cut; /* We ended the run once the time for its failure had passed. */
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
    judge->harness = test->harness;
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

void ojb_judge_set_focus(OjbJudge *judge, const OjbFocus *focus)
{
    judge->focus = focus;
}

bool ojb_judge_is_told(const OjbJudge *judge)
{
    return judge->fail_on || (judge->hunted && judge->hunted->kind != OJB_SYMPTOM_UNKNOWN);
}

static void verdict_clear(void *data)
{
    OjbRunVerdict *verdict = data;

    g_clear_pointer(&verdict->symptom, ojb_symptom_free);
    g_clear_pointer(&verdict->note, g_free);
    g_clear_pointer(&verdict->log, g_free);
    g_clear_pointer(&verdict->failures, g_ptr_array_unref);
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

static bool is_named(const OjbJudge *judge, const char *variation, const char *subtest)
{
    const char *name = judge->test->subtest;

    return !name || !g_strcmp0(name, subtest) || !g_strcmp0(name, variation);
}

/* Whether a subtest of that name passed, and none of that name did anything else. */
static bool has_passed(const OjbHarnessResult *said, const char *variation, const char *name)
{
    bool listed = false;

    for (unsigned i = 0; i < said->subtests->len; i++) {
        const OjbSubtest *subtest = &g_array_index(said->subtests, OjbSubtest, i);

        if ((g_strcmp0(subtest->name, name) != 0 && g_strcmp0(subtest->variation, name) != 0) ||
            (variation && g_strcmp0(subtest->variation, variation) != 0))
            continue;
        if (subtest->verdict != OJB_VERDICT_PASS)
            return false;
        listed = true;
    }
    return g_strcmp0(said->unfinished, name) != 0 && (listed || said->unnamed_passes);
}

/* False only if the output lists its subtests, and none of that name passed. */
static bool has_run(const OjbHarnessResult *said, const char *name)
{
    bool lists = false;

    for (unsigned i = 0; name && i < said->subtests->len; i++) {
        const OjbSubtest *subtest = &g_array_index(said->subtests, OjbSubtest, i);

        lists |= g_strcmp0(subtest->name, subtest->variation) != 0;
    }
    return !lists || has_passed(said, NULL, name);
}

/* Whether the subtests in which the hunted failure shows have passed, whatever the others did. */
static bool hunted_subtests_passed(const OjbJudge *judge, const OjbHarnessResult *said)
{
    const GPtrArray *hunted = judge->focus ? judge->focus->hunted : NULL;
    bool passed = said->unnamed_passes;

    if (judge->test->subtest)
        return has_passed(said, NULL, judge->test->subtest);
    if (!hunted)
        return false;
    for (unsigned i = 0; i < hunted->len; i++) {
        const OjbFailure *failure = hunted->pdata[i];

        if (failure->subtest ? !has_passed(said, failure->variation, failure->subtest)
                             : said->unfinished != NULL)
            return false;
    }
    for (unsigned i = 0; i < said->subtests->len; i++)
        passed |= g_array_index(said->subtests, OjbSubtest, i).verdict == OJB_VERDICT_PASS;
    return passed;
}

/* Why a failure is not the one that the recipe or the report describes, or NULL if it is. */
static char *objection(const OjbJudge *judge, const OjbFailureText *found)
{
    const OjbFailure *failure = found->failure;

    if (judge->metric)
        return g_strdup("the test failed, so it has no score");
    if (failure->subtest && !is_named(judge, failure->variation, failure->subtest))
        return g_strdup_printf("another subtest failed: %s", failure->subtest);
    if (found->timed_out && !judge->test->timeout_fails)
        return g_strdup("the test timed out");
    if (judge->fail_on && !found->timed_out &&
        !contains((OjbOutput){found->text->str, found->text->len}, judge->fail_on))
        return g_strdup_printf("the output lacks test.fail_on '%s'", judge->test->fail_on);
    if (!judge->fail_on && !ojb_symptom_scan_matches(found->scan, judge->hunted))
        return g_strdup("it failed in another way than reported");
    if (judge->focus && ojb_focus_is_older(judge->focus, failure))
        return g_strdup("the good end fails in that way too");
    return NULL;
}

/* What the subtests leave of the output mostly sums up their failures, and is then none itself. */
static bool is_summary(const OjbJudge *judge, const GArray *all, const OjbFailureText *found)
{
    if (!found->whole || all->len == 1 || found->timed_out ||
        ojb_symptom_is_fatal(found->failure->symptom))
        return false;
    for (unsigned i = 0; judge->fail_on && i < all->len; i++) {
        const GString *text = g_array_index(all, OjbFailureText, i).text;

        if (contains((OjbOutput){text->str, text->len}, judge->fail_on))
            return i + 1 < all->len;
    }
    return true;
}

/* Whoever killed the test did not wait for its result, but it may have shown the failure by then.
 */
static bool was_killed(const OjbJudge *judge, const OjbFailureText *found)
{
    const OjbSymptomKind kind = found->failure->symptom->kind;
    g_autofree char *why = found->killed ? objection(judge, found) : NULL;

    if (!found->killed || ojb_symptom_is_fatal(found->failure->symptom) ||
        kind == OJB_SYMPTOM_TIMEOUT)
        return false;
    return !ojb_judge_is_told(judge) || why;
}

static void take_failure(const OjbJudge *judge, const OjbFailureText *found, OjbRunVerdict *verdict)
{
    const OjbFailure *failure = found->failure;
    const GPtrArray *hunted = judge->focus ? judge->focus->hunted : NULL;
    g_autofree char *why = objection(judge, found);

    if (!why)
        g_ptr_array_add(verdict->failures, ojb_struct_copy(failure));
    if (!why && hunted && hunted->len > 0 && !ojb_judge_is_told(judge) &&
        !ojb_failures_have(hunted, failure)) {
        g_autofree char *first = ojb_failure_text(hunted->pdata[0]);

        why = g_strdup_printf("it is not the failure being hunted (%s)", first);
    }
    /* The first hunted failure decides, or else the first of any kind. */
    if (verdict->symptom && (why || verdict->outcome == OJB_OUTCOME_FAIL))
        return;
    ojb_symptom_free(verdict->symptom);
    g_free(verdict->note);
    verdict->symptom = ojb_symptom_copy(failure->symptom);
    verdict->outcome = why ? OJB_OUTCOME_OTHER : OJB_OUTCOME_FAIL;
    verdict->note = g_steal_pointer(&why);
}

static void judge_failures(const OjbJudge *judge, const GArray *all, OjbRunVerdict *verdict)
{
    for (unsigned i = 0; i < all->len; i++) {
        const OjbFailureText *found = &g_array_index(all, OjbFailureText, i);

        if (!is_summary(judge, all, found) && !was_killed(judge, found))
            take_failure(judge, found, verdict);
    }
    if (!verdict->symptom)
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR,
                                 "the test was killed from outside. If it kills itself when it "
                                 "hangs, use test.timeout for that");
}

/*
 * A crash that the harness did not count. A client carries on without its JITServer, and a harness
 * that runs on the JDK under test may not get as far as the test.
 */
static bool judge_crash_outside(const OjbJudge *judge, const OjbHarnessResult *said,
                                const OjbJobPart *part, OjbOutput output, OjbRunVerdict *verdict)
{
    const bool passed = said->verdict == OJB_VERDICT_PASS && !judge->was_cut;
    const bool served = judge->test->services->len > 0 || part->console;

    if (said->verdict == OJB_VERDICT_SKIP || (passed && !served && !part->service_died))
        return false;
    g_autoptr(GArray) all = ojb_failures_read(&(OjbHarnessResult){0}, part, output);
    const OjbFailureText *found = &g_array_index(all, OjbFailureText, 0);
    const OjbSymptom *symptom = found->failure->symptom;
    g_autofree char *why = objection(judge, found);

    /* Tests that pass may crash a VM on purpose, but not its compiler. */
    const bool crashed = ojb_symptom_is_fatal(symptom) &&
                         (!passed || part->service_died || ojb_symptom_is_in_compiler(symptom));
    if (!crashed && !(part->service_died && ojb_judge_is_told(judge) && !why))
        return false;
    take_failure(judge, found, verdict);
    return true;
}

static void judge_output(const OjbJudge *judge, const OjbJobPart *part, OjbOutput output,
                         OjbRunVerdict *verdict)
{
    g_auto(OjbHarnessResult) said =
        ojb_harness_read(part->console ? OJB_HARNESS_TKG : judge->harness, output, part->status);
    const bool failed = said.verdict == OJB_VERDICT_FAIL || part->end == OJB_END_TIMED_OUT;
    const bool trouble = said.verdict == OJB_VERDICT_ERROR || said.verdict == OJB_VERDICT_SKIP;
    bool passed = !failed && (!trouble || judge->was_cut);

    if (failed) {
        g_autoptr(GArray) all = ojb_failures_read(&said, part, output);

        judge_failures(judge, all, verdict);
        passed = verdict->outcome != OJB_OUTCOME_FAIL && hunted_subtests_passed(judge, &said);
        if (!passed)
            return;
        g_clear_pointer(&verdict->symptom, ojb_symptom_free);
        g_clear_pointer(&verdict->note, g_free);
        verdict->outcome = OJB_OUTCOME_PASS;
    } else if (judge_crash_outside(judge, &said, part, output, verdict)) {
        return;
    }
    if (!passed || part->service_died) {
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR, "%s",
                                 part->note ? part->note : said.reason);
        verdict->trouble = said.verdict == OJB_VERDICT_SKIP ? OJB_TROUBLE_SKIP : OJB_TROUBLE_NONE;
    } else if (!judge->was_cut && !has_run(&said, judge->test->subtest)) {
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR, "the subtest '%s' did not run",
                                 judge->test->subtest);
    } else {
        judge_pass(judge, output, verdict);
    }
}

static OjbRunVerdict judge_run(const OjbJudge *judge, const OjbJobPart *part, OjbOutput output)
{
    OjbRunVerdict verdict = {.score = NAN,
                             .seconds = part->seconds,
                             .host = g_strdup(part->host),
                             .log = g_strdup(part->log),
                             .failures = g_ptr_array_new_with_free_func(ojb_struct_free)};

    if (part->end == OJB_END_LOST || part->end == OJB_END_NO_SERVICE) {
        ojb_run_verdict_overrule(&verdict, OJB_OUTCOME_ERROR, "%s",
                                 part->note ? part->note : "the job was lost");
        verdict.trouble = part->end == OJB_END_LOST ? OJB_TROUBLE_LOST : OJB_TROUBLE_NONE;
    } else {
        judge_output(judge, part, output, &verdict);
    }
    return verdict;
}

/* The iterations that are runs of their own. None if the log is one run. */
static GArray *iterations_of(const OjbJudge *judge, const OjbJobPart *part, OjbOutput output)
{
    const bool tkg = part->console || (judge->harness == OJB_HARNESS_TKG && !judge->was_cut);
    GArray *found = ojb_console_split(tkg ? output : (OjbOutput){"", 0},
                                      part->console ? judge->test->target : NULL);
    unsigned count = part->console || found->len > 1 ? found->len : 0;

    /* What was under way may have failed of the interruption, or passed only in part. */
    while (part->end == OJB_END_LOST && count > 0 &&
           g_array_index(found, OjbIteration, count - 1).last_round)
        count--;
    return g_array_set_size(found, count);
}

static GArray *judge_log(const OjbJudge *judge, const OjbJobPart *part, const char *folder,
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

GArray *ojb_judge_part(const OjbJudge *judge, const OjbRunSpec *spec, const OjbJobPart *part,
                       const char *folder, GError **error)
{
    OjbJudge adapted = *judge;
    OjbJobPart ended = *part;

    if (spec && spec->command)
        adapted.harness = OJB_HARNESS_EXIT;
    if (spec && spec->cut > 0 && part->end == OJB_END_TIMED_OUT) {
        adapted.was_cut = true;
        ended.end = OJB_END_EXITED;
        ended.status = 0;
    }
    return judge_log(&adapted, &ended, folder, error);
}
