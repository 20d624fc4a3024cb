/* The facts of the searches that are not over commits, and those of every session. */

#include "sections.h"

#include "ojbisect/base/text.h"
#include "ojbisect/base/units.h"

#include "ojbisect/search/stats.h"

static void say_confidence(OjbDoc *doc, const char *label, double confidence)
{
    if (confidence > 0)
        ojb_say_fact(doc, label, OJB_SPAN_TEXT, ojb_doc_percent(doc, confidence));
}

static const char *symptom_of(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbSymptom *symptom = summary->result->symptom;
    const OjbSymptomCount *commonest = (const OjbSymptomCount *)summary->symptoms->data;

    if (symptom && symptom->kind != OJB_SYMPTOM_UNKNOWN)
        return ojb_doc_keep(doc, ojb_symptom_signature(symptom));
    if (summary->symptoms->len == 0 || commonest->outcome != OJB_OUTCOME_FAIL)
        return NULL;
    const bool known =
        strcmp(commonest->signature, ojb_symptom_kind_names[OJB_SYMPTOM_UNKNOWN]) != 0;
    return known ? commonest->signature : NULL;
}

void ojb_section_failure(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbResult *result = summary->result;
    const bool quoted = result->failure && *result->failure;
    /* The output of a run that timed out does not say that it did. */
    const bool hung = result->symptom && result->symptom->kind == OJB_SYMPTOM_TIMEOUT;
    const char *symptom = quoted && !hung ? NULL : symptom_of(doc, summary);

    /* The scores of a slowdown say more than the output of one run. */
    if ((!quoted && !symptom) || result->metric)
        return;
    ojb_doc_heading(doc, "The failure");
    for (char **line = result->failure; quoted && *line; line++) {
        ojb_doc_row(doc, OJB_BLOCK_OUTPUT);
        ojb_doc_add(doc, OJB_SPAN_QUOTE, *line);
    }
    ojb_say_fact(doc, "Symptom", OJB_SPAN_QUOTE, symptom);
    ojb_say_fact(doc, "Crashed in", OJB_SPAN_CODE, result->crashed_in);
}

static void say_optimization(OjbDoc *doc, const OjbNarrowResult *narrow)
{
    ojb_say_fact(doc, "Level", OJB_SPAN_CODE, narrow->opt_level);
    if (narrow->dlt == OJB_YES)
        ojb_say_fact(doc, "Compilation", OJB_SPAN_TEXT, "of a loop in progress (DLT)");
    if (narrow->opt_index == 0)
        ojb_say_fact(doc, "Optimization", OJB_SPAN_TEXT,
                     "none: it fails without any optional pass");
    if (narrow->opt_index <= 0)
        return;
    ojb_doc_fact(doc, "Optimization");
    ojb_doc_add(doc, OJB_SPAN_CODE, narrow->opt_name);
    ojb_doc_text(doc, "%sindex %d", narrow->opt_name ? ", " : "", narrow->opt_index);
    if (narrow->opt_sub_index > 0)
        ojb_doc_text(doc, ", transformation %d", narrow->opt_sub_index);
    else if (narrow->opt_sub_index == 0)
        ojb_doc_text(doc, ", without any optional transformation");
    ojb_say_fact(doc, "Transformation", OJB_SPAN_CODE, narrow->transformation);
    ojb_say_fact(doc, "Inlined from", OJB_SPAN_CODE, narrow->callee);
    if (narrow->disabling_avoids != OJB_UNKNOWN)
        ojb_say_fact(doc, "Without that pass", OJB_SPAN_TEXT,
                     narrow->disabling_avoids == OJB_YES ? "the test passes"
                                                         : "the test still fails");
}

static void say_jit_suspects(OjbDoc *doc, const GPtrArray *suspects)
{
    for (unsigned i = 0; suspects && i < suspects->len; i++) {
        const OjbJitSuspect *suspect = suspects->pdata[i];

        ojb_doc_fact(doc, i == 0 ? "Leading suspects" : "");
        ojb_doc_add(doc, OJB_SPAN_CODE, suspect->name);
        ojb_doc_text(doc, ", %s", ojb_doc_keep(doc, ojb_percent_format(suspect->probability)));
    }
}

/* It is quoted for a shell. No single option holds a blank. */
static void say_workaround(OjbDoc *doc, const char *workaround)
{
    g_auto(GStrv) options = g_strsplit(workaround, " ", 0);

    for (char **option = options; *option; option++) {
        g_autofree char *plain = *option;

        *option = ojb_text_shell_word(plain);
    }
    ojb_say_fact(doc, "Workaround", OJB_SPAN_CODE, ojb_doc_keep(doc, g_strjoinv(" ", options)));
}

void ojb_section_narrow(OjbDoc *doc, const OjbNarrowResult *narrow)
{
    if (narrow->methods)
        ojb_say_facts(doc, g_strv_length(narrow->methods) > 1 ? "Methods" : "Method",
                      narrow->methods);
    if (narrow->faded == OJB_YES)
        ojb_say_fact(doc, "", OJB_SPAN_TEXT, "and other methods, though no particular one");
    ojb_say_fact(doc, "Crashed in", OJB_SPAN_CODE, narrow->crashed_in);
    say_optimization(doc, narrow);
    say_jit_suspects(doc, narrow->suspects);
    if (narrow->needs_aot == OJB_YES)
        ojb_say_fact(doc, "AOT", OJB_SPAN_TEXT, "the failure needs code compiled ahead of time");
    if (narrow->workaround)
        say_workaround(doc, narrow->workaround);
    ojb_say_fact(doc, "Note", OJB_SPAN_TEXT, narrow->note);
    say_confidence(doc, "Confidence", narrow->confidence);
    ojb_say_fact(doc, "Passing log", OJB_SPAN_PATH, narrow->good_log);
    ojb_say_fact(doc, "Failing log", OJB_SPAN_PATH, narrow->bad_log);
    ojb_say_fact(doc, "Difference", OJB_SPAN_PATH, narrow->diff);
}

void ojb_section_swap(OjbDoc *doc, const OjbSwapResult *swap)
{
    ojb_say_fact(doc, "Result", OJB_SPAN_TEXT, swap->note);
    ojb_say_facts(doc, g_strv_length(swap->files) > 1 ? "Files" : "File", swap->files);
    say_confidence(doc, "Confidence", swap->confidence);
    ojb_say_facts(doc, "Release files", swap->release);
}

unsigned ojb_summary_runs_to_clear(const OjbSummary *summary)
{
    if (summary->tally.failures == 0)
        return 0;
    return ojb_stats_runs_to_clear(summary->tally, summary->session->recipe->search.confidence);
}

void ojb_section_grind(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbInterval rate = ojb_stats_rate(summary->tally);
    const unsigned to_clear = ojb_summary_runs_to_clear(summary);

    ojb_say_fact(doc, "Subject", OJB_SPAN_TEXT, summary->session->title);
    if (ojb_tally_runs(summary->tally) == 0 || summary->session->recipe->test.metric)
        return;
    ojb_doc_fact(doc, "Failure rate");
    ojb_doc_meter(doc, OJB_TONE_BAD, rate);
    ojb_doc_text(doc, "%s, with a 95%% interval of %s to %s", ojb_phrase_rate(doc, rate.mean),
                 ojb_phrase_rate(doc, rate.low), ojb_phrase_rate(doc, rate.high));
    if (to_clear) {
        ojb_doc_fact(doc, "To show a fix");
        ojb_doc_text(doc, "%s in a row, for a confidence of %g%%",
                     ojb_doc_count(doc, to_clear, "clean run"),
                     100 * summary->session->recipe->search.confidence);
    }
}

void ojb_section_effort(OjbDoc *doc, const OjbSummary *summary)
{
    const bool worked = summary->builds || summary->runs;

    ojb_doc_fact(doc, "Session");
    ojb_doc_text(doc, "%u", summary->session->id);
    if (worked)
        ojb_doc_text(doc, ", with %s and %s in %s", ojb_doc_count(doc, summary->builds, "build"),
                     ojb_doc_count(doc, summary->runs, "run"),
                     ojb_phrase_duration(doc, summary->session->spent));
    if (summary->entered)
        ojb_doc_text(doc, ", %s %s reported by hand", worked ? "and" : "with",
                     ojb_doc_count(doc, summary->entered, "run"));
}
