#include "sections.h"

static void put_count(OjbDoc *doc, unsigned count)
{
    ojb_doc_put(doc, OJB_SPAN_TEXT, count ? ojb_doc_format(doc, "%u", count) : NULL);
}

/* Starts a table whose last column, for logs, is there only if the reader can open them. */
static void table_with_logs(OjbDoc *doc, const char *heading, const char *columns)
{
    ojb_doc_heading(doc, heading);
    ojb_doc_table(doc, ojb_doc_format(doc, "%s%s", columns, ojb_doc_is_local(doc) ? "|Log" : ""));
}

static const char suspect_columns[] = "Probability|Component|Commit|Pull request|Subject";

static void put_suspect(OjbDoc *doc, const OjbTimeline *timeline, OjbBlamed suspect)
{
    const unsigned number = suspect.step->pull_request;
    g_autofree char *url = ojb_chain_pull_request_url(suspect.chain, suspect.step);

    ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_percent(doc, suspect.probability));
    ojb_doc_put(doc, OJB_SPAN_TEXT, suspect.chain->component);
    ojb_doc_cell(doc);
    ojb_say_commit(doc, suspect.chain, suspect.step->commit);
    ojb_doc_cell(doc);
    ojb_doc_span(doc,
                 (OjbSpan){.text = number ? ojb_doc_format(doc, "#%u", number) : NULL, .url = url});
    ojb_doc_put(doc, OJB_SPAN_QUOTE, suspect.step->subject);
    if (suspect.step->removes && !timeline->find_fix)
        ojb_doc_toned(doc, OJB_TONE_MUTED, " (only on the good end's branch)");
}

void ojb_render_suspects(OjbDoc *doc, const OjbTimeline *timeline, const GArray *suspects,
                         unsigned count)
{
    ojb_doc_table(doc, suspect_columns);
    for (unsigned i = 0; i < count; i++) {
        const OjbSuspect *suspect = &g_array_index(suspects, OjbSuspect, i);
        const OjbCommitChain *chain = &timeline->chains[suspect->chain];

        if (ojb_doc_table_row(doc))
            put_suspect(
                doc, timeline,
                (OjbBlamed){chain, &chain->steps[suspect->position - 1], suspect->probability});
    }
}

void ojb_section_commits(OjbDoc *doc, const OjbSummary *summary)
{
    g_autoptr(GArray) steps = ojb_summary_steps(summary);

    ojb_doc_table(doc, suspect_columns);
    for (unsigned i = 0; i < steps->len; i++) {
        if (ojb_doc_table_row(doc))
            put_suspect(doc, summary->timeline, g_array_index(steps, OjbBlamed, i));
    }
}

void ojb_section_symptoms(OjbDoc *doc, const OjbSummary *summary, bool all)
{
    static const char *const meanings[] = {
        [OJB_OUTCOME_FAIL] = "the failure",
        [OJB_OUTCOME_OTHER] = "another failure",
        [OJB_OUTCOME_ERROR] = "no usable result",
    };
    bool started = false;

    for (unsigned i = 0; i < summary->symptoms->len; i++) {
        const OjbSymptomCount *symptom = &g_array_index(summary->symptoms, OjbSymptomCount, i);

        if (!all && symptom->outcome == OJB_OUTCOME_FAIL)
            continue;
        if (!started)
            table_with_logs(doc, all ? "By symptom" : "Runs that did not count",
                            "Runs|Outcome|Symptom");
        started = true;
        if (!ojb_doc_table_row(doc))
            continue;
        put_count(doc, symptom->count);
        ojb_doc_put(doc, OJB_SPAN_TEXT, meanings[symptom->outcome]);
        ojb_doc_put(doc, OJB_SPAN_QUOTE, symptom->signature);
        ojb_doc_put(doc, OJB_SPAN_PATH, symptom->log);
    }
}

void ojb_section_broken(OjbDoc *doc, const OjbSummary *summary)
{
    bool started = false;

    for (unsigned i = 0; i < summary->tested->len; i++) {
        const OjbTested *tested = &g_array_index(summary->tested, OjbTested, i);

        if (!ojb_tested_is_broken(tested))
            continue;
        if (!started)
            table_with_logs(doc, "Broken builds", "Build|Reason");
        started = true;
        if (!ojb_doc_table_row(doc))
            continue;
        ojb_doc_cell(doc);
        ojb_say_point(doc, summary->timeline, &tested->point);
        ojb_doc_put(doc, OJB_SPAN_QUOTE,
                    tested->build->note ? tested->build->note : "the command failed");
        ojb_doc_put(doc, OJB_SPAN_PATH, tested->build->log);
    }
}

void ojb_section_hosts(OjbDoc *doc, const OjbSummary *summary)
{
    const bool one_subject = summary->session->kind == OJB_SESSION_GRIND;

    /* There is nothing to compare in a search that ran on one host. */
    if (summary->hosts->len < (one_subject ? 1 : 2))
        return;
    ojb_doc_heading(doc, "By host");
    ojb_doc_table(doc, one_subject ? "Host|Failures/runs|Not counted|Rate (95% interval)"
                                   : "Host|Failures/runs|Not counted|On builds that fail|Rate "
                                     "there (95% interval)");
    for (unsigned i = 0; i < summary->hosts->len; i++) {
        const OjbHostCount *host = &g_array_index(summary->hosts, OjbHostCount, i);

        if (!ojb_doc_table_row(doc))
            continue;
        ojb_doc_put(doc, OJB_SPAN_QUOTE, host->name);
        ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_phrase_tally(doc, host->tally));
        ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_format(doc, "%u", host->others));
        if (!one_subject)
            ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_phrase_tally(doc, host->exposed));
        ojb_put_rate(doc, one_subject ? host->tally : host->exposed);
    }
}

static const char *role_of(const OjbSummary *summary, const OjbTested *tested)
{
    const unsigned depth = ojb_point_depth(&tested->point);

    if (summary->culprit && (tested == summary->before || tested == summary->after)) {
        const OjbSuspect *culprit = &g_array_index(summary->suspects, OjbSuspect, 0);
        const bool removes = ojb_summary_suspect(summary, 0).step->removes;
        const bool after = tested == summary->after;

        if (tested->point.at[culprit->chain] == culprit->position - !after)
            return after == removes ? "parent" : removes ? "fix" : "culprit";
    }
    if (depth == 0 || depth == summary->timeline->length)
        return ojb_phrase_end(summary->timeline, depth > 0);
    return NULL;
}

static void put_remarks(OjbDoc *doc, const OjbSummary *summary, const OjbTested *tested)
{
    const char *const remarks[] = {
        role_of(summary, tested),
        ojb_tested_is_broken(tested) ? "does not build" : NULL,
        tested->skipped ? "skipped" : NULL,
        tested->others ? ojb_doc_count(doc, tested->others, "other failure") : NULL,
        tested->errors ? ojb_doc_count(doc, tested->errors, "error") : NULL,
    };
    const char *separator = "";

    ojb_doc_cell(doc);
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++) {
        if (remarks[i]) {
            ojb_doc_text(doc, "%s%s", separator, remarks[i]);
            separator = ", ";
        }
    }
}

/* Where there is no room for all rows, those around the suspects matter most. */
static unsigned first_row(const OjbSummary *summary, unsigned room)
{
    const OjbTested *all = (const OjbTested *)summary->tested->data;
    const unsigned middle = summary->after ? (unsigned)(summary->after - all) : 0;

    if (summary->tested->len <= room || middle < room / 2)
        return 0;
    return MIN(middle - room / 2, summary->tested->len - room);
}

void ojb_section_evidence(OjbDoc *doc, const OjbSummary *summary)
{
    if (summary->tested->len == 0)
        return;
    const OjbTimeline *timeline = summary->timeline;
    const unsigned first = first_row(summary, doc->max_rows);
    g_autoptr(GString) columns = g_string_new("Order");

    for (unsigned c = 0; c < timeline->n_chains; c++)
        g_string_append_printf(columns, "|%s", timeline->chains[c].component);
    g_string_append(columns, "|Failures/runs|Rate (95% interval)|Remarks");
    table_with_logs(doc, "Builds of the search", columns->str);
    ojb_doc_omit(doc, first);
    for (unsigned i = first; i < summary->tested->len; i++) {
        const OjbTested *tested = &g_array_index(summary->tested, OjbTested, i);

        if (!ojb_doc_table_row(doc))
            continue;
        put_count(doc, tested->visit);
        for (unsigned c = 0; c < timeline->n_chains; c++) {
            const OjbCommitChain *chain = &timeline->chains[c];

            ojb_doc_cell(doc);
            ojb_say_commit(doc, chain, ojb_chain_head(chain, tested->point.at[c]));
        }
        ojb_doc_cell(doc);
        ojb_say_tested(doc, tested);
        ojb_put_rate(doc, tested->tally);
        put_remarks(doc, summary, tested);
        ojb_doc_put(doc, OJB_SPAN_PATH,
                    tested->log || !tested->build ? tested->log : tested->build->log);
    }
}

/* A row for each stretch of a line that holds no shortlisted suspect. */
static void put_stretches(OjbDoc *doc, const OjbSummary *summary, unsigned chain_index)
{
    const OjbCommitChain *chain = &summary->timeline->chains[chain_index];
    g_autofree double *cleared = g_new0(double, chain->length + 2);
    double sum = 0;

    cleared[chain->length + 1] = -1;
    for (unsigned i = 0; i < summary->suspects->len; i++) {
        const OjbSuspect *suspect = &g_array_index(summary->suspects, OjbSuspect, i);

        if (suspect->chain == chain_index)
            cleared[suspect->position] = i < summary->shortlist ? -1 : suspect->probability;
    }
    for (unsigned position = 1, low = 0; position <= chain->length + 1; position++) {
        if (cleared[position] >= 0) {
            sum += cleared[position];
            continue;
        }
        if (position - 1 > low && ojb_doc_table_row(doc)) {
            g_autofree char *url = ojb_chain_compare_url(chain, low, position - 1);
            const char *range =
                ojb_phrase_range(doc, summary->timeline, chain_index, low, position - 1);

            ojb_doc_put(doc, OJB_SPAN_TEXT, chain->component);
            ojb_doc_cell(doc);
            ojb_doc_span(doc, (OjbSpan){.kind = OJB_SPAN_CODE, .text = range, .url = url});
            put_count(doc, position - 1 - low);
            ojb_doc_put(doc, OJB_SPAN_TEXT, ojb_doc_percent(doc, MAX(sum, G_MINDOUBLE)));
        }
        low = position;
        sum = 0;
    }
}

void ojb_section_ruled_out(OjbDoc *doc, const OjbSummary *summary)
{
    const OjbStatus status = summary->status;

    if (!summary->timeline || summary->shortlist == summary->suspects->len ||
        status == OJB_STATUS_NOT_REPRODUCED || status == OJB_STATUS_NOT_IN_RANGE ||
        status == OJB_STATUS_INCONCLUSIVE)
        return;
    ojb_doc_heading(doc, "Ruled out");
    ojb_doc_table(doc, "Component|Range|Commits|Probability left");
    for (unsigned chain = 0; chain < summary->timeline->n_chains; chain++)
        put_stretches(doc, summary, chain);
}
