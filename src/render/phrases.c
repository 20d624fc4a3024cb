#include "sections.h"

#include "ojbisect/base/units.h"
#include "ojbisect/search/stats.h"

void ojb_say_commit(OjbDoc *doc, const OjbCommitChain *chain, const char *commit)
{
    g_autofree char *url = ojb_chain_commit_url(chain, commit);
    g_autofree char *abbreviated = g_strndup(commit, 10);

    ojb_doc_span(doc, (OjbSpan){.kind = OJB_SPAN_CODE, .text = abbreviated, .url = url});
}

void ojb_say_point(OjbDoc *doc, const OjbTimeline *timeline, const OjbPoint *point)
{
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];

        ojb_doc_text(doc, "%s%s ", i ? ", " : "", chain->component);
        ojb_say_commit(doc, chain, ojb_chain_head(chain, point->at[i]));
    }
}

void ojb_say_tested(OjbDoc *doc, const OjbTested *tested)
{
    const bool bad = tested->called_bad > tested->called_good;
    const bool counted = ojb_tally_runs(tested->tally) > 0;

    if (counted)
        ojb_doc_toned(doc, tested->tally.failures ? OJB_TONE_BAD : OJB_TONE_GOOD,
                      ojb_phrase_tally(doc, tested->tally));
    if (!tested->called_bad && !tested->called_good)
        return;
    ojb_doc_text(doc, "%s", counted ? " and " : "");
    if (tested->called_bad && tested->called_good)
        ojb_doc_text(doc, "called both good and bad");
    else
        ojb_doc_toned(doc, bad ? OJB_TONE_BAD : OJB_TONE_GOOD, bad ? "called bad" : "called good");
}

/* A probability is never shown as certain, but a test can fail in every run. */
const char *ojb_phrase_rate(OjbDoc *doc, double rate)
{
    if (rate <= 0 || rate >= 1)
        return rate <= 0 ? "0%" : "100%";
    return ojb_doc_percent(doc, rate);
}

void ojb_say_rate(OjbDoc *doc, OjbInterval rate)
{
    ojb_doc_text(doc, "%s (%s to %s)", ojb_phrase_rate(doc, rate.mean),
                 ojb_phrase_rate(doc, rate.low), ojb_phrase_rate(doc, rate.high));
}

void ojb_put_rate(OjbDoc *doc, OjbTally tally)
{
    ojb_doc_cell(doc);
    if (ojb_tally_runs(tally) == 0)
        return;
    const OjbInterval rate = ojb_stats_rate(tally);
    ojb_doc_meter(doc, tally.failures ? OJB_TONE_BAD : OJB_TONE_GOOD, rate);
    ojb_say_rate(doc, rate);
}

void ojb_say_facts(OjbDoc *doc, const char *label, GStrv list)
{
    for (char **text = list; text && *text; text++)
        ojb_say_fact(doc, text == list ? label : "", OJB_SPAN_CODE, *text);
}

const char *ojb_phrase_tally(OjbDoc *doc, OjbTally tally)
{
    return ojb_doc_format(doc, "%u/%u", tally.failures, ojb_tally_runs(tally));
}

const char *ojb_phrase_failures(OjbDoc *doc, OjbTally tally)
{
    const unsigned runs = ojb_tally_runs(tally);

    if (tally.failures == 0 || tally.passes == 0)
        return ojb_doc_format(doc, "%s %s", tally.failures ? "failed" : "passed",
                              runs == 1   ? "one run"
                              : runs == 2 ? "both runs"
                                          : ojb_doc_format(doc, "all %u runs", runs));
    return ojb_doc_format(doc, "failed %u of %u runs", tally.failures, runs);
}

const char *ojb_phrase_duration(OjbDoc *doc, double seconds)
{
    return ojb_doc_keep(doc, ojb_duration_format(seconds));
}

const char *ojb_phrase_range(OjbDoc *doc, const OjbTimeline *timeline, unsigned line, unsigned low,
                             unsigned high)
{
    const char *passing = ojb_chain_head(&timeline->chains[line], low);
    const char *failing = ojb_chain_head(&timeline->chains[line], high);

    if (low == high)
        return ojb_doc_format(doc, "%.10s", failing);
    return ojb_doc_format(doc, "%.10s..%.10s", timeline->find_fix ? failing : passing,
                          timeline->find_fix ? passing : failing);
}

const char *ojb_phrase_end(const OjbTimeline *timeline, bool failing)
{
    if (timeline->find_fix)
        return failing ? "failing end" : "passing end";
    return failing ? "bad end" : "good end";
}
