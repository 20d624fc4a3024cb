#include "ojbisect/verdict/judge.h"

#include "ojbisect/base/text.h"
#include "ojbisect/verdict/console.h"

#include "hunted.h"
#include "suite.h"

#include <math.h>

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

static void verdict_clear(void *data)
{
    OjbRunVerdict *verdict = data;

    g_clear_pointer(&verdict->symptom, ojb_symptom_free);
    g_clear_pointer(&verdict->note, g_free);
    g_clear_pointer(&verdict->log, g_free);
    g_clear_pointer(&verdict->failures, g_ptr_array_unref);
    g_clear_pointer(&verdict->host, g_free);
}

/* The last score counts, since benchmarks print their warm-up first. */
static double read_score(const OjbJudge *judge, OjbOutput output)
{
    g_autoptr(GString) clean = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    double score = NAN;

    ojb_output_search(output, judge->metric, clean, &match);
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
    if (judge->require && !ojb_output_contains(output, judge->require)) {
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

static bool lists_subtest(const OjbHarnessResult *said, const char *name)
{
    for (unsigned i = 0; i < said->subtests->len; i++) {
        if (strcmp(g_array_index(said->subtests, OjbSubtest, i).name, name) == 0)
            return true;
    }
    return false;
}

/* The command may have its own use for test.subtest, such as a pattern for the tests to run. */
static void read_suite(const OjbJudge *judge, OjbOutput output, OjbHarnessResult *said)
{
    if (said->verdict == OJB_VERDICT_PASS && ojb_judge_hunts_subtest(judge) &&
        ojb_suite_is_empty(output)) {
        said->verdict = OJB_VERDICT_ERROR;
        said->reason = "the test was skipped: the harness executed nothing";
    }
    if (said->verdict != OJB_VERDICT_FAIL || judge->metric)
        return;
    ojb_suite_read(output, said);
    if (judge->test->subtest && !lists_subtest(said, judge->test->subtest)) {
        g_array_set_size(said->subtests, 0);
        g_clear_pointer(&said->unfinished, g_free);
    }
}

static void judge_output(const OjbJudge *judge, const OjbJobPart *part, OjbOutput output,
                         OjbRunVerdict *verdict)
{
    g_auto(OjbHarnessResult) said =
        ojb_harness_read(part->console ? OJB_HARNESS_TKG : judge->harness, output, part->status);
    if (judge->harness == OJB_HARNESS_EXIT && !part->console)
        read_suite(judge, output, &said);
    const bool failed = said.verdict == OJB_VERDICT_FAIL || part->end == OJB_END_TIMED_OUT;
    const bool trouble = said.verdict == OJB_VERDICT_ERROR || said.verdict == OJB_VERDICT_SKIP;
    bool passed = !failed && (!trouble || judge->was_cut);

    if (failed) {
        g_autoptr(GArray) all = ojb_failures_read(&said, part, output);

        ojb_judge_failures(judge, all, verdict);
        passed = verdict->outcome != OJB_OUTCOME_FAIL && ojb_hunted_subtests_passed(judge, &said);
        if (!passed)
            return;
        g_clear_pointer(&verdict->symptom, ojb_symptom_free);
        g_clear_pointer(&verdict->note, g_free);
        verdict->outcome = OJB_OUTCOME_PASS;
    } else if (ojb_judge_crash_outside(judge, &said, part, output, verdict)) {
        return;
    }
    if (!passed || part->service_died) {
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR, "%s",
                                 part->note ? part->note : said.reason);
        verdict->trouble = said.verdict == OJB_VERDICT_SKIP ? OJB_TROUBLE_SKIP : OJB_TROUBLE_NONE;
    } else if (!judge->was_cut && !ojb_subtest_has_run(&said, judge->test->subtest)) {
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

    /*
     * The iteration under way may have failed because of the interruption, or passed only in part.
     */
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

    adapted.tries_options = spec && spec->under_trial && !spec->as_reported;
    adapted.has_limit = spec && spec->limit > 0;
    if (spec && spec->command)
        adapted.harness = OJB_HARNESS_EXIT;
    if (spec && spec->cut > 0 && part->end == OJB_END_TIMED_OUT) {
        adapted.was_cut = true;
        ended.end = OJB_END_EXITED;
        ended.status = 0;
    }
    return judge_log(&adapted, &ended, folder, error);
}
