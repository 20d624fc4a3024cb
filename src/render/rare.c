/* Settings, and the results of provoke, isolate and compare. */

#include "sections.h"

#include "ojbisect/search/compare.h"
#include "ojbisect/search/stats.h"

GStrv ojb_summary_settings(const OjbSummary *summary)
{
    const OjbSetting *chosen = summary->result->setting;
    GStrv names = g_strdupv(summary->session->recipe->test.use);

    for (char **name = chosen ? chosen->names : NULL; name && *name; name++) {
        if (!g_strv_contains((const char **)names, *name))
            ojb_member_add_text(&names, *name);
    }
    return names;
}

static const char *phrase_names(OjbDoc *doc, GStrv names)
{
    return *names ? ojb_doc_keep(doc, g_strjoinv(" + ", names)) : "as reported";
}

static double per_hour(const OjbTriedSetting *row)
{
    return row->seconds > 0 ? 3600 * row->failures / row->seconds : 0;
}

const char *ojb_phrase_provoked(OjbDoc *doc, const OjbResult *result)
{
    const OjbTriedSetting *row = ojb_provoking_row(result->provoking, result->setting);

    if (!row || !result->provoking->ended)
        return NULL;
    if (!result->setting && row->failures == 0)
        return "no run showed the failure";
    return ojb_doc_format(doc, "%s%s, %u of %s failed",
                          result->setting ? "with the setting " : "no setting helps; as reported",
                          result->setting ? phrase_names(doc, row->settings) : "", row->failures,
                          ojb_doc_count(doc, row->runs, "run"));
}

static void say_changes(OjbDoc *doc, const OjbSetting *setting)
{
    GStrv lists[] = {setting->options, setting->env};
    const char *separator = ", which adds ";

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (!*lists[i])
            continue;
        ojb_doc_text(doc, "%s", separator);
        ojb_doc_add(doc, OJB_SPAN_CODE, ojb_doc_keep(doc, g_strjoinv(" ", lists[i])));
        separator = " and ";
    }
    if (setting->load)
        ojb_doc_text(doc, ", with the processors kept busy");
    if (setting->cut > 0)
        ojb_doc_text(doc, ", with runs cut at %s", ojb_phrase_duration(doc, setting->cut));
}

void ojb_section_setting(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbProvoking *provoking = summary->result->provoking;
    const OjbSetting *chosen = summary->result->setting;
    g_auto(GStrv) names = ojb_summary_settings(summary);

    if (*names) {
        ojb_doc_fact(doc, "Setting");
        ojb_doc_add(doc, OJB_SPAN_CODE, phrase_names(doc, names));
        if (chosen)
            say_changes(doc, chosen);
        if (summary->session->recipe->test.use[0] && summary->session->kind == OJB_SESSION_HUNT)
            ojb_doc_text(doc, ". The answer holds under this setting. No run was made without it, "
                              "where the failure may have another cause.");
        else if (chosen && summary->session->kind != OJB_SESSION_PROVOKE)
            ojb_doc_text(doc, ". It brings the failure sooner, so the runs used it.");
        if (provoking && provoking->as_reported == OJB_YES)
            ojb_doc_text(doc, " The failure also showed without it%s.",
                         provoking->only_seen
                             ? ", but too rarely to rule out that the good end has it too"
                             : "");
    }
    if (provoking && provoking->note)
        ojb_say_fact(doc, *names ? "" : "Setting", OJB_SPAN_TEXT, provoking->note);
    for (unsigned i = 0; summary->result->focus && i < summary->result->focus->older->len; i++) {
        g_autofree char *text = ojb_failure_text(summary->result->focus->older->pdata[i]);

        ojb_doc_fact(doc, i == 0 ? "Older failure" : "");
        ojb_doc_add(doc, OJB_SPAN_CODE, text);
        ojb_doc_text(doc, ", which the good end has too");
    }
}

static int by_rate(const void *a, const void *b)
{
    const double one = per_hour(*(const OjbTriedSetting *const *)a);
    const double other = per_hour(*(const OjbTriedSetting *const *)b);

    return (one < other) - (one > other);
}

void ojb_section_settings_tried(OjbDoc *doc, const OjbResult *result)
{
    if (!result->provoking || result->provoking->tried->len == 0)
        return;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_ptr_array_extend(rows, result->provoking->tried, NULL, NULL);
    g_ptr_array_sort(rows, by_rate);
    ojb_doc_heading(doc, "Settings that were tried");
    ojb_doc_table(doc, "Setting|Failures/runs|Not counted|Time per run|Failures per hour");
    for (unsigned i = 0; i < rows->len; i++) {
        const OjbTriedSetting *row = rows->pdata[i];
        const double rate = per_hour(row);

        if (!ojb_doc_table_row(doc))
            continue;
        ojb_doc_put(doc, OJB_SPAN_TEXT, phrase_names(doc, row->settings));
        ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_format(doc, "%u/%u", row->failures, row->runs));
        ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_format(doc, "%u", row->others));
        ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_phrase_duration(doc, row->seconds / row->runs));
        ojb_doc_put(doc, OJB_SPAN_TEXT,
                    rate < 100 ? ojb_doc_format(doc, "%.2g", rate)
                               : ojb_doc_format(doc, "%.0f", rate));
    }
}

const char *ojb_phrase_isolated(OjbDoc *doc, const OjbIsolateResult *found)
{
    g_autoptr(GString) needs = g_string_new(NULL);

    if (!found || !found->options)
        return NULL;
    for (unsigned i = 0; i < found->features->len; i++) {
        const OjbFeature *feature = found->features->pdata[i];

        if (feature->needed == OJB_YES)
            g_string_append_printf(needs, "%s%s", needs->len ? ", " : "", feature->name);
    }
    for (char **option = found->joined; *option; option++)
        g_string_append_printf(needs, "%s%s", needs->len ? ", " : "", *option);
    return needs->len ? ojb_doc_format(doc, "the failure needs %s", needs->str)
                      : "the failure needs nothing that was tried";
}

void ojb_section_isolate(OjbDoc *doc, const OjbIsolateResult *found)
{
    static const char *const answers[] = {
        [OJB_UNKNOWN] = "unknown", [OJB_NO] = "no", [OJB_YES] = "yes"};

    if (found->options && *found->options)
        ojb_say_facts(doc, "Options needed", found->options);
    else if (found->options)
        ojb_say_fact(doc, "Options needed", OJB_SPAN_TEXT, "none");
    for (char **option = found->given; found->options && *option; option++) {
        if (!g_strv_contains((const char **)found->options, *option))
            ojb_say_fact(doc, "Not needed", OJB_SPAN_CODE, *option);
    }
    ojb_say_fact(doc, "Note", OJB_SPAN_TEXT, found->note);
    if (found->features->len == 0)
        return;
    ojb_doc_heading(doc, "Parts of the VM");
    ojb_doc_table(doc, "Part|Needed|Turned off with|Failures/runs");
    for (unsigned i = 0; i < found->features->len && ojb_doc_table_row(doc); i++) {
        const OjbFeature *feature = found->features->pdata[i];

        ojb_doc_put(doc, OJB_SPAN_TEXT, feature->name);
        ojb_doc_put(doc, OJB_SPAN_TEXT, answers[feature->needed]);
        ojb_doc_put(doc, OJB_SPAN_CODE, feature->option);
        ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_phrase_tally(doc, feature->tally));
    }
}

const char *ojb_phrase_change(const OjbCompareResult *counts, double confidence)
{
    static const char *const headlines[] = {
        [OJB_CHANGE_UNDECIDED] = "Undecided: chance could explain these counts",
        [OJB_CHANGE_FIXED] = "Fixed: no run failed after, and luck cannot explain that",
        [OJB_CHANGE_RARER] = "Rarer: it fails less often, but it still fails",
        [OJB_CHANGE_SAME] = "Same: the failure rate has neither halved nor doubled",
        [OJB_CHANGE_WORSE] = "Worse: it fails more often",
    };

    return headlines[ojb_change_of(counts->before, counts->after, confidence)];
}

static void say_side(OjbDoc *doc, const char *label, OjbTally tally, unsigned others)
{
    const OjbInterval rate = ojb_stats_rate(tally);

    ojb_doc_fact(doc, label);
    ojb_doc_text(doc, "%u of %s failed, which fits a rate of %s to %s", tally.failures,
                 ojb_doc_count(doc, ojb_tally_runs(tally), "run"), ojb_doc_percent(doc, rate.low),
                 ojb_doc_percent(doc, rate.high));
    if (others)
        ojb_doc_text(doc, "; %u more failed in another way", others);
}

static void say_what_would_decide(OjbDoc *doc, const OjbCompareResult *counts, double confidence)
{
    const OjbMoreRuns more = ojb_runs_to_decide(counts->before, counts->after, confidence);
    const unsigned numbers[] = {more.before, more.after, more.both};
    const char *const sides[] = {"before", "after", "on each side"};
    const char *label = "To decide";

    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (numbers[i] == 0)
            continue;
        ojb_doc_fact(doc, label);
        ojb_doc_text(doc, "%s%u more %s %s%s", *label ? "" : "or ", numbers[i],
                     numbers[i] == 1 ? "run" : "runs", sides[i],
                     *label ? ", if the rates stay as they are" : "");
        label = "";
    }
    if (*label)
        ojb_say_fact(doc, label, OJB_SPAN_TEXT, "run the earlier build until it has failed");
}

void ojb_section_compare(OjbDoc *doc, const OjbCompareResult *counts, double confidence)
{
    const OjbChange change = ojb_change_of(counts->before, counts->after, confidence);
    const double fewer = ojb_chance_of_so_few(counts->before, counts->after);
    const double more = ojb_chance_of_so_few(counts->after, counts->before);

    say_side(doc, "Before", counts->before, counts->others_before);
    say_side(doc, "After", counts->after, counts->others_after);
    ojb_doc_fact(doc, "By chance");
    ojb_doc_text(doc, "equal rates give so %s failures after in %s of such comparisons",
                 fewer <= more ? "few" : "many", ojb_doc_percent(doc, MIN(fewer, more)));
    if (change == OJB_CHANGE_UNDECIDED)
        say_what_would_decide(doc, counts, confidence);
}

static json_t *side_json(OjbTally tally, unsigned others)
{
    return json_pack("{sIsIsI}", "failures", (json_int_t)tally.failures, "runs",
                     (json_int_t)ojb_tally_runs(tally), "others", (json_int_t)others);
}

static json_t *runs_json(unsigned runs)
{
    return runs ? json_integer(runs) : json_null();
}

void ojb_render_comparison_into(json_t *object, const OjbCompareResult *counts, double confidence)
{
    const OjbChange change = ojb_change_of(counts->before, counts->after, confidence);
    const OjbMoreRuns more = change == OJB_CHANGE_UNDECIDED
                                 ? ojb_runs_to_decide(counts->before, counts->after, confidence)
                                 : (OjbMoreRuns){0};

    json_object_set_new(object, "verdict", json_string(ojb_change_names[change]));
    json_object_set_new(object, "confidence", json_real(confidence));
    json_object_set_new(object, "before", side_json(counts->before, counts->others_before));
    json_object_set_new(object, "after", side_json(counts->after, counts->others_after));
    json_object_set_new(object, "more_runs",
                        json_pack("{sososo}", "before", runs_json(more.before), "after",
                                  runs_json(more.after), "both", runs_json(more.both)));
}

char *ojb_render_comparison(const OjbCompareResult *counts, double confidence)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);

    ojb_doc_row(doc, OJB_BLOCK_TITLE);
    ojb_doc_add(doc, OJB_SPAN_TEXT, ojb_phrase_change(counts, confidence));
    ojb_section_compare(doc, counts, confidence);
    return ojb_doc_to_text(doc);
}

void ojb_put_rare_json(json_t *object, const OjbSummary *summary)
{
    const OjbResult *result = summary->result;
    g_auto(GStrv) names = ojb_summary_settings(summary);

    json_object_set_new(object, "settings", ojb_json_strings((const char **)names));
    json_object_set_new(object, "provoking",
                        ojb_struct_print(&ojb_provoking_type, result->provoking));
    if (result->isolate)
        json_object_update_new(object, ojb_struct_print(&ojb_isolate_result_type, result->isolate));
    if (result->compare)
        ojb_render_comparison_into(object, result->compare,
                                   summary->session->recipe->search.confidence);
}
