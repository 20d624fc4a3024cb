#include "sections.h"

#include "ojbisect/search/stats.h"

static void put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value ? value : json_null());
}

static void put_text(json_t *object, const char *key, const char *text)
{
    put(object, key, ojb_json_text(text));
}

static json_t *tally_json(OjbTally tally)
{
    return json_pack("{sIsI}", "failures", (json_int_t)tally.failures, "runs",
                     (json_int_t)ojb_tally_runs(tally));
}

static json_t *interval_json(OjbInterval interval)
{
    return json_pack("{soso}", "low", ojb_json_number(interval.low), "high",
                     ojb_json_number(interval.high));
}

json_t *ojb_render_suspect_json(const OjbTimeline *timeline, const OjbSuspect *suspect)
{
    const OjbCommitChain *chain = &timeline->chains[suspect->chain];
    g_autoptr(OjbNamedCommit) named =
        ojb_named_commit_new(chain, &chain->steps[suspect->position - 1]);
    json_t *object = ojb_struct_print(&ojb_named_commit_type, named);

    put(object, "probability", ojb_json_number(suspect->probability));
    return object;
}

static json_t *suspects_json(const OjbSummary *summary, unsigned count)
{
    json_t *list = json_array();

    for (unsigned i = 0; i < count; i++)
        json_array_append_new(
            list, ojb_render_suspect_json(summary->timeline,
                                          &g_array_index(summary->suspects, OjbSuspect, i)));
    return list;
}

static void put_note(json_t *notes, const char *name, const char *note)
{
    if (note)
        put_text(notes, name, note);
}

static void put_stage_notes(json_t *notes, const OjbCulprit *culprit)
{
    for (OjbStage stage = 0; culprit && stage < OJB_STAGE_HANDOFF; stage++)
        put_note(notes, ojb_stage_names[stage], culprit->notes[stage]);
}

static json_t *culprit_json(const OjbCulprit *culprit)
{
    if (!culprit)
        return NULL;
    json_t *object = ojb_struct_print(&ojb_culprit_type, culprit);
    json_t *notes = json_object();

    put_stage_notes(notes, culprit);
    put(object, "notes", notes);
    return object;
}

static json_t *culprits_json(const GPtrArray *culprits)
{
    json_t *list = json_array();

    for (unsigned i = 0; i < culprits->len; i++)
        json_array_append_new(list, culprit_json(culprits->pdata[i]));
    return list;
}

static json_t *symptom_json(const OjbResult *result)
{
    json_t *symptom = ojb_struct_print(&ojb_symptom_type, result->symptom);

    if (result->crashed_in)
        put_text(symptom, "pass", result->crashed_in);
    return symptom;
}

static json_t *tested_json(const OjbSummary *summary, const OjbTested *tested)
{
    if (!tested)
        return NULL;
    g_autoptr(OjbCandidate) candidate = ojb_timeline_candidate(summary->timeline, &tested->point);
    json_t *object = tally_json(tested->tally);

    put(object, "candidate", ojb_candidate_to_json(candidate));
    put(object, "others", json_integer(tested->others));
    put(object, "errors", json_integer(tested->errors));
    put(object, "called_good", json_integer(tested->called_good));
    put(object, "called_bad", json_integer(tested->called_bad));
    put(object, "skipped", json_boolean(tested->skipped));
    put(object, "broken", json_boolean(ojb_tested_is_broken(tested)));
    put_text(object, "log", tested->log);
    put_text(object, "build_log", tested->build ? tested->build->log : NULL);
    return object;
}

static json_t *tested_list(const OjbSummary *summary, bool only_broken)
{
    json_t *list = json_array();

    for (unsigned i = 0; i < summary->tested->len; i++) {
        const OjbTested *tested = &g_array_index(summary->tested, OjbTested, i);

        if (!only_broken || ojb_tested_is_broken(tested))
            json_array_append_new(list, tested_json(summary, tested));
    }
    return list;
}

static json_t *compare_json(const OjbSummary *summary)
{
    json_t *links = json_object();

    for (unsigned i = 0; i < summary->timeline->n_chains; i++) {
        g_autofree char *url = ojb_summary_compare_url(summary, i);

        if (url)
            put_text(links, summary->timeline->chains[i].component, url);
    }
    return links;
}

static json_t *symptoms_json(const OjbSummary *summary)
{
    json_t *list = json_array();

    for (unsigned i = 0; i < summary->symptoms->len; i++) {
        const OjbSymptomCount *symptom = &g_array_index(summary->symptoms, OjbSymptomCount, i);
        json_t *object = json_object();

        put_text(object, "signature", symptom->signature);
        put_text(object, "outcome", ojb_outcome_names[symptom->outcome]);
        put(object, "runs", json_integer(symptom->count));
        put_text(object, "log", symptom->log);
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *hosts_json(const OjbSummary *summary)
{
    json_t *list = json_array();

    for (unsigned i = 0; i < summary->hosts->len; i++) {
        const OjbHostCount *host = &g_array_index(summary->hosts, OjbHostCount, i);
        json_t *object = tally_json(host->tally);

        put_text(object, "host", host->name);
        put(object, "others", json_integer(host->others));
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *notes_json(const OjbSummary *summary)
{
    const OjbResult *result = summary->result;
    json_t *notes = json_object();

    put_note(notes, "verdict", result->overruled ? result->overruled->note : NULL);
    put_note(notes, "metric", result->metric ? result->metric->note : NULL);
    put_stage_notes(notes, summary->culprit);
    put_note(notes, "handoff", result->handoff ? result->handoff->note : NULL);
    put_note(notes, "narrow", result->narrow ? result->narrow->note : NULL);
    put_note(notes, "swap", result->swap ? result->swap->note : NULL);
    return notes;
}

static json_t *next_json(const OjbSummary *summary)
{
    g_autoptr(OjbDoc) doc = ojb_doc_new(0);
    g_autoptr(GArray) steps = ojb_advise(doc, summary);
    json_t *list = json_array();

    for (unsigned i = 0; i < steps->len; i++) {
        const OjbAdvice *advice = &g_array_index(steps, OjbAdvice, i);

        json_array_append_new(list, json_pack("{soso}", "why", ojb_json_text(advice->why),
                                              "command", ojb_json_text(advice->command)));
    }
    return list;
}

static void put_hunt(json_t *result, const OjbSummary *summary)
{
    const OjbRates *rates = &summary->rates;
    json_t *evidence = json_object();

    /* Before the first failure the belief about the rates is little more than its prior. */
    if (summary->tally.failures) {
        put(result, "rate",
            json_pack("{soso}", "bad", ojb_json_number(rates->bad.mean), "good",
                      ojb_json_number(rates->good.mean)));
        put(result, "interval", interval_json(rates->bad));
    } else if (summary->status == OJB_STATUS_NOT_REPRODUCED) {
        put(result, "rate", json_pack("{sfsn}", "bad", 0.0, "good"));
        put(result, "interval", interval_json(ojb_stats_rate(summary->tally)));
    }
    put(result, "find_fix", json_boolean(summary->timeline->find_fix));
    put(result, "manual", json_boolean(summary->manual));
    put(result, "reported_runs", json_integer(summary->entered));
    put(evidence, "good", tested_json(summary, summary->before));
    put(evidence, "bad", tested_json(summary, summary->after));
    put(result, "evidence", evidence);
    put(result, "compare", compare_json(summary));
    put(result, "broken_builds", tested_list(summary, true));
    put(result, "symptom", symptom_json(summary->result));
    put(result, "confirmed", json_boolean(summary->culprit && summary->culprit->confirmed));
    put(result, "culprits", culprits_json(summary->result->culprits));
}

static void put_grind(json_t *result, const OjbSummary *summary)
{
    const OjbInterval rate = ojb_stats_rate(summary->tally);
    const unsigned to_clear = ojb_summary_runs_to_clear(summary);

    put(result, "confidence", ojb_json_number(summary->session->recipe->search.confidence));
    put(result, "rate", json_pack("{sosn}", "bad", ojb_json_number(rate.mean), "good"));
    put(result, "interval", interval_json(rate));
    put(result, "passes", json_integer(summary->tally.passes));
    put(result, "failures", json_integer(summary->tally.failures));
    put(result, "runs_to_clear", to_clear ? json_integer(to_clear) : NULL);
}

json_t *ojb_render_json(const OjbSummary *summary)
{
    const OjbSession *session = summary->session;
    const OjbSwapResult *swap = summary->result->swap;
    g_autofree char *headline = ojb_render_headline(summary);
    json_t *result = json_pack("{sisI}", "format", 1, "session", (json_int_t)session->id);

    put_text(result, "kind", ojb_session_kind_names[session->kind]);
    put_text(result, "status", ojb_status_names[summary->status]);
    put_text(result, "headline", headline);
    put(result, "confidence", ojb_json_number(summary->confidence));
    put(result, "culprit", culprit_json(summary->culprit));
    put(result, "suspects", suspects_json(summary, summary->shortlist));
    put(result, "rate", NULL);
    put(result, "builds", json_integer(summary->builds));
    put(result, "runs", json_integer(summary->runs));
    put(result, "seconds", ojb_json_number(session->spent));
    put(result, "busy", json_boolean(summary->busy));
    put(result, "handoff", ojb_struct_print(&ojb_handoff_result_type, summary->result->handoff));
    put(result, "narrow", ojb_struct_print(&ojb_narrow_result_type, summary->result->narrow));
    put(result, "files", swap ? ojb_json_strings((const char *const *)swap->files) : NULL);
    if (swap)
        put(result, "release", ojb_json_strings((const char *const *)swap->release));
    if (summary->timeline)
        put_hunt(result, summary);
    if (session->kind == OJB_SESSION_GRIND)
        put_grind(result, summary);
    put(result, "failure",
        summary->result->failure ? ojb_json_strings((const char *const *)summary->result->failure)
                                 : NULL);
    ojb_put_rare_json(result, summary);
    put(result, "symptoms", symptoms_json(summary));
    put(result, "hosts", hosts_json(summary));
    put(result, "notes", notes_json(summary));
    put(result, "warnings", ojb_json_strings((const char *const *)summary->result->warnings));
    put(result, "next", next_json(summary));
    return result;
}

json_t *ojb_render_report_json(const OjbSummary *summary)
{
    json_t *report = ojb_render_json(summary);

    put_text(report, "title", summary->session->title);
    put(report, "commits", suspects_json(summary, summary->suspects->len));
    put(report, "candidates", tested_list(summary, false));
    return report;
}
