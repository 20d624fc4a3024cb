#include "ledger.h"

#include "internal.h"

/* The log of the likelihood ratio by which a clean build overrules the search's one. */
#define CONTRADICTION 2.0

typedef struct {
    char *source; /* names the search or the trial */
    OjbSeen seen;
} Entry;

struct OjbLedger {
    GArray *entries;
    bool spoiled;
};

static void clear_entry(void *entry)
{
    g_free(((Entry *)entry)->source);
}

OjbLedger *ojb_ledger_new(void)
{
    OjbLedger *ledger = g_new0(OjbLedger, 1);

    ledger->entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(ledger->entries, clear_entry);
    return ledger;
}

void ojb_ledger_free(OjbLedger *ledger)
{
    g_array_unref(ledger->entries);
    g_free(ledger);
}

static void forget(OjbLedger *ledger, const char *source)
{
    for (unsigned i = ledger->entries->len; i-- > 0;) {
        if (strcmp(g_array_index(ledger->entries, Entry, i).source, source) == 0)
            g_array_remove_index(ledger->entries, i);
    }
}

static void note(OjbLedger *ledger, const char *source, const OjbSeen *seen)
{
    if (ojb_tally_runs(seen->tally) > 0 || seen->verdict != 0)
        g_array_append_vals(ledger->entries, &(Entry){g_strdup(source), *seen}, 1);
}

static char *source_of(const char *kind, const OjbVariant *first, const OjbVariant *second)
{
    g_autofree char *one = ojb_variant_text(first);
    g_autofree char *other = ojb_variant_text(second);

    return g_strjoin(" ", kind, one, other, NULL);
}

void ojb_ledger_note_search(OjbLedger *ledger, const OjbLine *line, const OjbSearch *search)
{
    const OjbVariant start = ojb_line_variant(line, &(OjbPoint){0});
    const OjbVariant end = ojb_line_variant(line, &search->layout->end);
    g_autofree char *source = source_of(line->clean ? "clean search" : "search", &start, &end);

    forget(ledger, source);
    ledger->spoiled |= line->clean;
    for (unsigned i = 0; i < search->marks->len; i++) {
        const OjbMark *mark = ojb_mark_at(search, i);

        note(ledger, source,
             &(OjbSeen){ojb_line_variant(line, &mark->point), ojb_hosts_tally(search, mark),
                        mark->verdict, line->clean});
    }
}

void ojb_ledger_note_trial(OjbLedger *ledger, const OjbTrialPair *pair, const OjbTrial *trial)
{
    const bool again = pair->as_searched[0] || pair->as_searched[1];
    g_autofree char *source =
        source_of(again ? "retrial" : "trial", &pair->sides[0], &pair->sides[1]);

    forget(ledger, source);
    for (OjbSide side = 0; side < 2; side++)
        note(ledger, source,
             &(OjbSeen){pair->sides[side], ojb_trial_tally(trial, side),
                        ojb_trial_verdict(trial, side), !pair->as_searched[side]});
}

OjbSeen *ojb_seen_find(const GArray *builds, const OjbVariant *variant)
{
    for (unsigned i = 0; i < builds->len; i++) {
        if (ojb_variant_equal(&g_array_index(builds, OjbSeen, i).variant, variant))
            return &g_array_index(builds, OjbSeen, i);
    }
    return NULL;
}

/* The search's passes may be those of stale output, if the clean build fails. */
static OjbTally combine(OjbTally clean, OjbTally searched)
{
    if (clean.failures == 0 && ojb_tallies_contrast(clean, searched) <= CONTRADICTION)
        ojb_tally_add(&clean, searched);
    return clean;
}

GArray *ojb_ledger_builds(const OjbLedger *ledger)
{
    GArray *builds = g_array_new(FALSE, FALSE, sizeof(OjbSeen));

    for (unsigned i = 0; i < ledger->entries->len; i++) {
        const OjbSeen *seen = &g_array_index(ledger->entries, Entry, i).seen;

        if (ledger->spoiled && !seen->clean)
            continue;
        OjbSeen *known = ojb_seen_find(builds, &seen->variant);
        if (!known) {
            g_array_append_vals(builds, seen, 1);
            continue;
        }
        if (seen->clean == known->clean)
            ojb_tally_add(&known->tally, seen->tally);
        else
            known->tally = seen->clean ? combine(seen->tally, known->tally)
                                       : combine(known->tally, seen->tally);
        known->clean |= seen->clean;
        /* A trial's verdict is the majority of all that were given before it. */
        known->verdict = seen->verdict ? seen->verdict : known->verdict;
    }
    return builds;
}
