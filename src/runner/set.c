#include "ojbisect/runner/set.h"

#define NOTHING_MORE_PRIOR 0.7

OjbSet ojb_set_begin(OjbPoint all, bool cumulative)
{
    return (OjbSet){OJB_STATUS_NOT_IN_RANGE, g_array_new(FALSE, FALSE, sizeof(unsigned)), 1, all,
                    cumulative};
}

void ojb_set_clear(OjbSet *set)
{
    g_clear_pointer(&set->items, g_array_unref);
}

bool ojb_set_is_open(const OjbSet *set)
{
    return !ojb_point_equal(&set->open, &(OjbPoint){0});
}

void ojb_set_take(OjbSet *set, OjbSearch *search, OjbStatus status)
{
    g_autoptr(GArray) suspects = ojb_search_suspects(search);
    const bool group = status == OJB_STATUS_AMBIGUOUS;
    const unsigned found = group ? ojb_search_shortlist(search) : status == OJB_STATUS_FOUND;
    double probability = status == OJB_STATUS_FOUND ? 0 : ojb_search_base_probability(search);

    for (unsigned i = 0; i < MIN(found, suspects->len); i++) {
        const OjbSuspect *suspect = &g_array_index(suspects, OjbSuspect, i);
        const unsigned item = suspect->position - 1;

        g_array_append_val(set->items, item);
        set->open.at[suspect->chain] =
            set->cumulative ? 0 : MIN(set->open.at[suspect->chain], item);
        probability += suspect->probability;
    }
    if (found > 0 || status == OJB_STATUS_NOT_IN_RANGE)
        set->confidence *= probability;
    if (found == 0)
        set->open = (OjbPoint){0};
    /*
     * NOT_IN_RANGE only means that no more items are needed. One ambiguous group makes the whole
     * set ambiguous.
     */
    if (status != OJB_STATUS_NOT_IN_RANGE &&
        (status != OJB_STATUS_FOUND || set->status != OJB_STATUS_AMBIGUOUS))
        set->status = status;
}

typedef struct {
    const OjbSetQuestion *question;
    bool *held;
    bool *members;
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
                       GError **error)
{
    const OjbChain chain = {.length = set->open.at[0], .weights = round->question->weights};
    g_autofree char *name = name_round(round);
    const OjbQuestion question = {name, describe, review, round,
                                  .skips_early = round->question->skips_early};
    OjbProblem problem = *known;
    OjbStatus status = OJB_STATUS_RUNNING;

    problem.chains = &chain;
    problem.n_chains = 1;
    if (set->items->len > 0) {
        problem.base_prior = NOTHING_MORE_PRIOR;
        problem.reproduced = true;
    }
    g_autoptr(OjbSearch) search = ojb_search_new(&problem);
    if (!ojb_runner_search(runner, &question, search, &status, error) ||
        !ojb_runner_carry_rates(runner, name, search, known, error))
        return false;
    ojb_set_take(set, search, status);
    for (unsigned i = 0; i < set->items->len; i++)
        round->held[g_array_index(set->items, unsigned, i)] = true;
    return true;
}

bool ojb_runner_find_set(OjbRunner *runner, const OjbSetQuestion *question, OjbProblem *problem,
                         OjbSet *set, GError **error)
{
    g_autofree bool *held = g_new0(bool, question->count + 1);
    g_autofree bool *members = g_new0(bool, question->count + 1);
    Round round = {question, held, members};

    *set = ojb_set_begin((OjbPoint){{question->count}}, false);
    while (ojb_set_is_open(set)) {
        if (!play_round(runner, &round, problem, set, error))
            return false;
    }
    g_array_set_size(set->items, 0);
    for (unsigned i = 0; i < question->count; i++) {
        if (held[i])
            g_array_append_val(set->items, i);
    }
    return true;
}
