#include "hunted.h"

#include "ojbisect/base/lines.h"

#include <math.h>

bool ojb_judge_is_told(const OjbJudge *judge)
{
    return judge->fail_on || (judge->hunted && judge->hunted->kind != OJB_SYMPTOM_UNKNOWN);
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
bool ojb_subtest_has_run(const OjbHarnessResult *said, const char *name)
{
    bool lists = false;

    for (unsigned i = 0; name && i < said->subtests->len; i++) {
        const OjbSubtest *subtest = &g_array_index(said->subtests, OjbSubtest, i);

        lists |= g_strcmp0(subtest->name, subtest->variation) != 0;
    }
    return !lists || has_passed(said, NULL, name);
}

bool ojb_judge_hunts_subtest(const OjbJudge *judge)
{
    for (unsigned i = 0; judge->focus && i < judge->focus->hunted->len; i++) {
        if (((const OjbFailure *)judge->focus->hunted->pdata[i])->subtest)
            return true;
    }
    return false;
}

/* Whether the subtests in which the hunted failure shows have passed, whatever the others did. */
bool ojb_hunted_subtests_passed(const OjbJudge *judge, const OjbHarnessResult *said)
{
    const GPtrArray *hunted = judge->focus ? judge->focus->hunted : NULL;
    bool passed = said->unnamed_passes;

    if (judge->test->subtest)
        return has_passed(said, NULL, judge->test->subtest);
    if (!hunted)
        return false;
    /* A plain command may do more than run a suite, and may have stopped before the rest. */
    if (judge->harness == OJB_HARNESS_EXIT && hunted->len > 0 && !ojb_judge_hunts_subtest(judge))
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
    if (judge->tries_options && found->refused && !ojb_symptom_is_fatal(failure->symptom))
        return g_strdup("the VM does not start with these options");
    if (failure->subtest && !is_named(judge, failure->variation, failure->subtest))
        return g_strdup_printf("another subtest failed: %s", failure->subtest);
    if (found->timed_out && judge->has_limit)
        return g_strdup("the test takes far longer under this setting");
    if (found->timed_out && !judge->test->timeout_fails)
        return g_strdup("the test timed out");
    if (judge->fail_on && !found->timed_out &&
        !ojb_output_contains((OjbOutput){found->text->str, found->text->len}, judge->fail_on))
        return g_strdup_printf("the output lacks test.fail_on '%s'", judge->test->fail_on);
    if (!judge->fail_on && !ojb_symptom_scan_matches(found->scan, judge->hunted))
        return g_strdup("it failed in another way than reported");
    if (judge->focus && ojb_focus_is_older(judge->focus, failure))
        return g_strdup("the good end fails in that way too");
    return NULL;
}

/*
 * The output outside the subtests usually just sums up their failures, and is then not a failure
 * itself.
 */
static bool is_summary(const OjbJudge *judge, const GArray *all, const OjbFailureText *found)
{
    if (!found->whole || all->len == 1 || found->timed_out ||
        ojb_symptom_is_fatal(found->failure->symptom))
        return false;
    /* Some suites print the details of all their failures at the end. */
    if (judge->harness == OJB_HARNESS_EXIT && !judge->fail_on && ojb_judge_is_told(judge))
        return false;
    for (unsigned i = 0; judge->fail_on && i < all->len; i++) {
        const GString *text = g_array_index(all, OjbFailureText, i).text;

        if (ojb_output_contains((OjbOutput){text->str, text->len}, judge->fail_on))
            return i + 1 < all->len;
    }
    return true;
}

/*
 * Whoever killed the test did not wait for its result, but it may have shown the failure by then.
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

void ojb_judge_failures(const OjbJudge *judge, const GArray *all, OjbRunVerdict *verdict)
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
bool ojb_judge_crash_outside(const OjbJudge *judge, const OjbHarnessResult *said,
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

static void scan_line(char *line, unsigned number G_GNUC_UNUSED, void *scan)
{
    ojb_symptom_scan_line(scan, line);
}

bool ojb_log_shows_crash(const char *path)
{
    g_autoptr(OjbSymptomScan) scan = ojb_symptom_scan_new();

    if (!path || !ojb_lines_read(path, scan_line, scan, NULL))
        return false;
    g_autoptr(OjbSymptom) symptom = ojb_symptom_scan_result(scan);
    return ojb_symptom_is_fatal(symptom);
}
