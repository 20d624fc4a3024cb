/*
 * Each round finds the last item that is needed: with the items found so far held, it looks for
 * the shortest prefix of those before them that still fails.
 */

#include "ojbisect/runner/set.h"

#define NOTHING_MORE_PRIOR 0.7

typedef struct {
    const OjbSetQuestion *question;
    bool *held;
    bool *members;
    unsigned open; /* the items before this one are still in question */
} Round;

static const bool *members_at(Round *round, const OjbPoint *point)
{
    for (unsigned i = 0; i < round->question->count; i++)
        round->members[i] = round->held[i] || i < point->at[0];
    return round->members;
}

static bool describe(void *data, const OjbPoint *point, OjbRunSpec *spec, GError **error)
{
    Round *round = data;

    return round->question->describe(round->question->data, members_at(round, point), spec, error);
}

static bool review(void *data, const OjbPoint *point, const OjbRun *run, OjbRunVerdict *verdict,
                   GError **error)
{
    Round *round = data;
    const OjbSetQuestion *question = round->question;

    return !question->review ||
           question->review(question->data, members_at(round, point), run, verdict, error);
}

void ojb_set_clear(OjbSet *set)
{
    g_clear_pointer(&set->items, g_array_unref);
}

/* Holds the suspects that the search names. */
static void hold_found(Round *round, OjbSearch *search, bool group, OjbSet *set)
{
    g_autoptr(GArray) suspects = ojb_search_suspects(search);
    const unsigned count = group ? ojb_search_shortlist(search) : 1;
    double probability = group ? ojb_search_base_probability(search) : 0;

    for (unsigned i = 0; i < MIN(count, suspects->len); i++) {
        const OjbSuspect *suspect = &g_array_index(suspects, OjbSuspect, i);

        round->held[suspect->position - 1] = true;
        round->open = MIN(round->open, suspect->position - 1);
        probability += suspect->probability;
    }
    set->confidence *= probability;
}

static char *name_round(const Round *round)
{
    GString *name = g_string_new(round->question->name);

    g_string_append(name, ":with");
    for (unsigned i = 0; i < round->question->count; i++) {
        if (round->held[i] && (i == 0 || !round->held[i - 1]))
            g_string_append_printf(name, "+%u", i);
        else if (round->held[i] && (i + 1 == round->question->count || !round->held[i + 1]))
            g_string_append_printf(name, "-%u", i);
    }
    return g_string_free(name, FALSE);
}

static bool play_round(OjbRunner *runner, Round *round, OjbProblem *known, OjbSet *set,
                       OjbStatus *status, GError **error)
{
    const bool first = round->open == round->question->count;
    const OjbChain chain = {.length = round->open, .weights = round->question->weights};
    g_autofree char *name = name_round(round);
    const OjbQuestion question = {name, describe, review, round,
                                  .skips_early = round->question->skips_early};
    OjbProblem problem = *known;

    problem.chains = &chain;
    problem.n_chains = 1;
    if (!first) {
        problem.base_prior = NOTHING_MORE_PRIOR;
        problem.reproduced = true;
    }
    g_autoptr(OjbSearch) search = ojb_search_new(&problem);
    if (!ojb_runner_search(runner, &question, search, status, error) ||
        !ojb_runner_carry_rates(runner, name, search, known, error))
        return false;
    if (*status == OJB_STATUS_FOUND || *status == OJB_STATUS_AMBIGUOUS)
        hold_found(round, search, *status == OJB_STATUS_AMBIGUOUS, set);
    else if (*status == OJB_STATUS_NOT_IN_RANGE)
        set->confidence *= ojb_search_base_probability(search);
    return true;
}

bool ojb_runner_find_set(OjbRunner *runner, const OjbSetQuestion *question, OjbProblem *problem,
                         OjbSet *set, GError **error)
{
    g_autofree bool *held = g_new0(bool, question->count + 1);
    g_autofree bool *members = g_new0(bool, question->count + 1);
    Round round = {question, held, members, question->count};

    *set = (OjbSet){question->count > 0 ? OJB_STATUS_FOUND : OJB_STATUS_NOT_IN_RANGE,
                    g_array_new(FALSE, FALSE, sizeof(unsigned)), 1};
    for (unsigned before = UINT_MAX; round.open > 0 && round.open < before;) {
        OjbStatus status = OJB_STATUS_RUNNING;

        before = round.open;
        if (!play_round(runner, &round, problem, set, &status, error))
            return false;
        const bool complete = status == OJB_STATUS_NOT_IN_RANGE && before < question->count;
        if (status != OJB_STATUS_FOUND && !complete)
            set->status = status;
    }
    for (unsigned i = 0; i < question->count; i++) {
        if (held[i])
            g_array_append_val(set->items, i);
    }
    return true;
}
