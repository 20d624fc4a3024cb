/* The facts of the searches that are not over commits, and those of every session. */

#include "sections.h"

#include "ojbisect/search/stats.h"

static void say_confidence(OjbDoc *doc, const char *label, const json_t *finding)
{
    const double confidence = ojb_json_get_number(finding, "confidence");

    if (confidence > 0)
        ojb_say_fact(doc, label, OJB_SPAN_TEXT, ojb_doc_percent(doc, confidence));
}

static void say_optimization(OjbDoc *doc, const json_t *narrow)
{
    const json_t *index = json_object_get(narrow, "opt_index");
    const json_t *sub_index = json_object_get(narrow, "opt_sub_index");
    const json_t *avoids = json_object_get(narrow, "disabling_avoids");
    const char *name = ojb_json_get_text(narrow, "opt_name");

    ojb_say_fact(doc, "Level", OJB_SPAN_CODE, ojb_json_get_text(narrow, "opt_level"));
    if (json_is_integer(index) && json_integer_value(index) == 0) {
        ojb_say_fact(doc, "Optimization", OJB_SPAN_TEXT,
                     "none: it fails without any optional pass");
        return;
    }
    if (!name && !json_is_integer(index))
        return;
    ojb_doc_fact(doc, "Optimization");
    ojb_doc_add(doc, OJB_SPAN_CODE, name);
    if (json_is_integer(index))
        ojb_doc_text(doc, "%sindex %lld", name ? ", " : "", json_integer_value(index));
    if (json_integer_value(sub_index) > 0)
        ojb_doc_text(doc, ", transformation %lld", json_integer_value(sub_index));
    else if (json_is_integer(sub_index))
        ojb_doc_text(doc, ", without any optional transformation");
    ojb_say_fact(doc, "Transformation", OJB_SPAN_CODE, ojb_json_get_text(narrow, "transformation"));
    if (json_is_boolean(avoids))
        ojb_say_fact(doc, "Without that pass", OJB_SPAN_TEXT,
                     json_is_true(avoids) ? "the test passes" : "the test still fails");
}

void ojb_section_narrow(OjbDoc *doc, const json_t *narrow)
{
    const json_t *methods = json_object_get(narrow, "methods");

    ojb_say_fact(doc, "JIT search", OJB_SPAN_TEXT, ojb_json_get_text(narrow, "note"));
    ojb_say_facts(doc, json_array_size(methods) > 1 ? "Methods" : "Method", methods);
    if (json_is_true(json_object_get(narrow, "faded")))
        ojb_say_fact(doc, "", OJB_SPAN_TEXT, "and other methods, though no particular one");
    say_optimization(doc, narrow);
    if (json_is_true(json_object_get(narrow, "needs_aot")))
        ojb_say_fact(doc, "AOT", OJB_SPAN_TEXT, "the failure needs code compiled ahead of time");
    say_confidence(doc, "JIT confidence", narrow);
    ojb_say_fact(doc, "Passing log", OJB_SPAN_PATH, ojb_json_get_text(narrow, "good_log"));
    ojb_say_fact(doc, "Failing log", OJB_SPAN_PATH, ojb_json_get_text(narrow, "bad_log"));
    ojb_say_fact(doc, "Difference", OJB_SPAN_PATH, ojb_json_get_text(narrow, "diff"));
    ojb_say_fact(doc, "Workaround", OJB_SPAN_CODE, ojb_json_get_text(narrow, "workaround"));
}

void ojb_section_swap(OjbDoc *doc, const json_t *swap)
{
    const json_t *files = json_object_get(swap, "files");

    ojb_say_fact(doc, "Result", OJB_SPAN_TEXT, ojb_json_get_text(swap, "note"));
    ojb_say_facts(doc, json_array_size(files) > 1 ? "Files" : "File", files);
    say_confidence(doc, "Confidence", swap);
    ojb_say_facts(doc, "Release files", json_object_get(swap, "release"));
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
    if (ojb_tally_runs(summary->tally) == 0)
        return;
    ojb_doc_fact(doc, "Failure rate");
    ojb_doc_meter(doc, OJB_TONE_BAD, rate);
    ojb_doc_text(doc, "%s, with a 95%% interval of %s to %s", ojb_doc_percent(doc, rate.mean),
                 ojb_doc_percent(doc, rate.low), ojb_doc_percent(doc, rate.high));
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
