#include "ojbisect/git/timeline.h"

#include "ojbisect/base/sha.h"

static void chain_clear(OjbCommitChain *chain)
{
    for (unsigned i = 0; i < chain->length; i++) {
        g_free(chain->steps[i].commit);
        g_free(chain->steps[i].head);
        g_free(chain->steps[i].subject);
        g_free(chain->steps[i].stand_in);
        g_free(chain->steps[i].note);
    }
    g_free(chain->steps);
    g_free(chain->component);
    g_free(chain->web);
    g_free(chain->start);
    g_free(chain->stand_in);
    g_strfreev(chain->also_good);
    g_strfreev(chain->skipped);
    g_strfreev(chain->paths);
}

void ojb_timeline_free(OjbTimeline *timeline)
{
    if (!timeline)
        return;
    for (unsigned i = 0; i < timeline->n_chains; i++)
        chain_clear(&timeline->chains[i]);
    g_free(timeline->chains);
    g_free(timeline->order);
    ojb_candidate_free(timeline->end);
    g_strfreev(timeline->ends);
    g_strfreev(timeline->dated);
    g_free(timeline);
}

const char *ojb_chain_head(const OjbCommitChain *chain, unsigned position)
{
    g_assert(position <= chain->length);
    return position == 0 ? chain->start : chain->steps[position - 1].head;
}

const char *ojb_chain_tested(const OjbCommitChain *chain, unsigned position)
{
    const char *head = ojb_chain_head(chain, position);
    const char *stand_in = position > 0 ? chain->steps[position - 1].stand_in : chain->stand_in;

    return stand_in ? stand_in : head;
}

void ojb_chain_set_stand_in(OjbCommitChain *chain, unsigned position, const char *commit)
{
    char **stand_in = position > 0 ? &chain->steps[position - 1].stand_in : &chain->stand_in;

    g_free(*stand_in);
    *stand_in = g_strdup(commit);
}

bool ojb_chain_is_skipped(const OjbCommitChain *chain, unsigned position)
{
    return position > 0 && position < chain->length &&
           g_strv_contains((const char *const *)chain->skipped, ojb_chain_tested(chain, position));
}

int ojb_chain_find(const OjbCommitChain *chain, const char *commit)
{
    int found = -1;

    if (!ojb_sha_like(commit))
        return -1;
    for (unsigned position = 0; position <= chain->length; position++) {
        if (!ojb_sha_matches(ojb_chain_tested(chain, position), commit))
            continue;
        if (found >= 0)
            return -1;
        found = (int)position;
    }
    return found;
}

static char *page(const OjbCommitChain *chain, const char *kind, const char *name)
{
    return chain->web ? g_build_path("/", chain->web, kind, name, NULL) : NULL;
}

char *ojb_chain_pull_request_url(const OjbCommitChain *chain, const OjbStep *step)
{
    g_autofree char *number = g_strdup_printf("%u", step->pull_request);

    return step->pull_request ? page(chain, "pull", number) : NULL;
}

char *ojb_chain_commit_url(const OjbCommitChain *chain, const char *commit)
{
    return page(chain, "commit", commit);
}

char *ojb_chain_compare_url(const OjbCommitChain *chain, unsigned from, unsigned to)
{
    /*
     * A compare page lists what its second commit adds, so the two are swapped for steps that only
     * remove.
     */
    const bool turned = from < to && chain->steps[to - 1].removes;
    g_autofree char *ends = g_strconcat(ojb_chain_head(chain, turned ? to : from), "...",
                                        ojb_chain_head(chain, turned ? from : to), NULL);

    return page(chain, "compare", ends);
}

OjbPoint ojb_timeline_end(const OjbTimeline *timeline)
{
    OjbPoint end = {0};

    for (unsigned i = 0; i < timeline->n_chains; i++)
        end.at[i] = timeline->chains[i].length;
    return end;
}

OjbCandidate *ojb_timeline_candidate(const OjbTimeline *timeline, const OjbPoint *point)
{
    OjbCandidate *candidate = ojb_candidate_copy(timeline->end);

    for (unsigned i = 0; i < timeline->n_chains; i++)
        ojb_candidate_set(candidate, timeline->chains[i].component,
                          ojb_chain_tested(&timeline->chains[i], point->at[i]));
    return candidate;
}

char *ojb_timeline_label(const OjbTimeline *timeline, const OjbCandidate *candidate)
{
    g_autoptr(OjbCandidate) telling = ojb_candidate_new();

    for (unsigned i = 0; i < candidate->count; i++) {
        const OjbPin *pin = &candidate->pins[i];
        bool moves = g_strcmp0(pin->commit, ojb_candidate_get(timeline->end, pin->component)) != 0;

        for (unsigned k = 0; k < timeline->n_chains; k++)
            moves |= strcmp(timeline->chains[k].component, pin->component) == 0;
        if (moves)
            ojb_candidate_set(telling, pin->component, pin->commit);
    }
    return ojb_candidate_label(telling->count > 0 ? telling : candidate);
}

OjbPoint ojb_timeline_point_of(const OjbTimeline *timeline, unsigned chain, unsigned position)
{
    OjbPoint point = {0};

    for (unsigned i = 0; i < timeline->length && point.at[chain] < position; i++)
        point.at[timeline->order[i]]++;
    return point;
}

OjbSearch *ojb_timeline_search(const OjbTimeline *timeline, const OjbProblem *problem)
{
    g_autofree double *weights = g_new(double, timeline->length);
    OjbChain chains[OJB_MAX_CHAINS] = {0};
    OjbProblem whole = *problem;
    double *next = weights;

    for (unsigned i = 0; i < timeline->n_chains; i++) {
        const OjbCommitChain *chain = &timeline->chains[i];

        chains[i] =
            (OjbChain){.length = chain->length, .weights = next, .needs_build = chain->needs_build};
        for (unsigned k = 0; k < chain->length; k++)
            *next++ = chain->steps[k].weight;
    }
    whole.chains = chains;
    whole.n_chains = timeline->n_chains;
    whole.timeline = timeline->order;

    OjbSearch *search = ojb_search_new(&whole);
    for (unsigned i = 0; i < timeline->n_chains; i++) {
        for (unsigned position = 1; position < chains[i].length; position++) {
            if (ojb_chain_is_skipped(&timeline->chains[i], position))
                ojb_search_skip_position(search, i, position);
        }
    }
    return search;
}
