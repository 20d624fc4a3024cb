#include "variations.h"

#include "../confirm/variants.h"

#include "ojbisect/git/graph.h"

#define MOST_CHANGES 12

typedef struct {
    unsigned chain;
    char *from;
    char *to;
} Change;

struct OjbVariations {
    const OjbHunter *hunter;
    OjbGraph *graphs[OJB_MAX_CHAINS];
    Change changes[MOST_CHANGES];
    unsigned n_changes;
};

void ojb_variations_free(OjbVariations *variations)
{
    if (!variations)
        return;
    for (unsigned i = 0; i < OJB_MAX_CHAINS; i++)
        ojb_graph_free(variations->graphs[i]);
    for (unsigned i = 0; i < variations->n_changes; i++) {
        g_free(variations->changes[i].from);
        g_free(variations->changes[i].to);
    }
    g_free(variations);
}

static void add_change(OjbVariations *variations, unsigned chain, OjbChange change)
{
    if (variations->n_changes < MOST_CHANGES)
        variations->changes[variations->n_changes++] =
            (Change){chain, g_strdup(change.from), g_strdup(change.to)};
}

static void add_step(OjbVariations *variations, OjbSuspect suspect, bool take_off)
{
    const OjbTimeline *timeline = variations->hunter->timeline;
    const GPtrArray *culprits = variations->hunter->result->culprits;

    for (unsigned i = 0; i < culprits->len; i++) {
        const OjbCulprit *culprit = culprits->pdata[i];

        if (strcmp(culprit->named.commit, ojb_suspect_step(timeline, suspect)->commit) == 0)
            return;
    }
    if (!ojb_chain_is_skipped(&timeline->chains[suspect.chain], suspect.position))
        add_change(variations, suspect.chain, ojb_suspect_change(timeline, suspect, take_off));
}

/* A short range has too few commits. A shallow clone may lack these, which is no error. */
static void add_older_than_range(OjbVariations *variations)
{
    const OjbHunter *hunter = variations->hunter;
    const OjbCommitChain *chain = hunter->chain;
    const OjbGraph *graph = variations->graphs[hunter->chain_index];
    const unsigned oldest = hunter->timeline->find_fix ? chain->length : 0;
    g_autoptr(OjbCommit) commit = ojb_graph_commit(graph, ojb_chain_head(chain, oldest), NULL);

    while (commit && commit->parents[0] && variations->n_changes < MOST_CHANGES) {
        OjbCommit *parent = ojb_graph_commit(graph, commit->parents[0], NULL);

        if (parent)
            add_change(variations, hunter->chain_index, (OjbChange){commit->sha, parent->sha});
        ojb_commit_free(commit);
        commit = parent;
    }
}

/* Later commits come first, since the failure may need an earlier one. */
static void list_changes(OjbVariations *variations)
{
    const OjbHunter *hunter = variations->hunter;
    OjbPoint point = {0};

    for (unsigned i = 0; i < hunter->timeline->length; i++) {
        const unsigned chain = hunter->timeline->order[i];
        const OjbSuspect suspect = {chain, ++point.at[chain]};
        const bool matters =
            chain == hunter->chain_index || hunter->timeline->chains[chain].needs_build;

        if (matters && suspect.position > hunter->failing.at[chain] &&
            variations->n_changes < MOST_CHANGES / 2)
            add_step(variations, suspect, false);
    }
    for (unsigned position = hunter->position - 1; position > 0; position--)
        add_step(variations, (OjbSuspect){hunter->chain_index, position}, true);
    add_older_than_range(variations);
}

OjbVariations *ojb_variations_new(const OjbHunter *hunter, GError **error)
{
    g_autoptr(OjbVariations) variations = g_new0(OjbVariations, 1);

    variations->hunter = hunter;
    for (unsigned i = 0; i < hunter->timeline->n_chains; i++) {
        variations->graphs[i] = ojb_graph_open(ojb_runner_history(hunter->runner),
                                               hunter->timeline->chains[i].component, error);
        if (!variations->graphs[i])
            return NULL;
    }
    if (ojb_hunter_can_make(hunter))
        list_changes(variations);
    return g_steal_pointer(&variations);
}

unsigned ojb_variations_count(const OjbVariations *variations)
{
    return variations->n_changes * (variations->n_changes + 1) / 2;
}

static bool apply(const OjbVariations *variations, unsigned index, OjbCandidate *candidate,
                  GError **error)
{
    const Change *change = &variations->changes[index];
    const char *component = variations->hunter->timeline->chains[change->chain].component;
    g_autofree char *made = NULL;

    if (!ojb_graph_apply(variations->graphs[change->chain], ojb_candidate_get(candidate, component),
                         (OjbChange){change->from, change->to}, OJB_CONFLICT_KEEPS, &made, error))
        return false;
    if (made)
        ojb_candidate_set(candidate, component, made);
    return true;
}

/* The single changes come first, then the pairs of neighbours, then those further apart. */
OjbCandidate *ojb_variations_make(const OjbVariations *variations, unsigned index,
                                  const OjbCandidate *build, GError **error)
{
    g_autoptr(OjbCandidate) made = ojb_candidate_copy(build);
    unsigned distance = 0;

    while (index >= variations->n_changes - distance)
        index -= variations->n_changes - distance++;
    if (!apply(variations, index, made, error))
        return NULL;
    if (distance > 0 && !apply(variations, index + distance, made, error))
        return NULL;
    return g_steal_pointer(&made);
}

bool ojb_variations_are_same(const OjbVariations *variations, const OjbCandidate *one,
                             const OjbCandidate *other)
{
    const OjbTimeline *timeline = variations->hunter->timeline;

    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const char *first = ojb_candidate_get(one, timeline->chains[i].component);
        const char *second = ojb_candidate_get(other, timeline->chains[i].component);

        if (strcmp(first, second) != 0 &&
            !ojb_graph_same_files(variations->graphs[i], first, second))
            return false;
    }
    return true;
}
