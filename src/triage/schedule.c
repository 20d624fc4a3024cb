/* Sharing out a pass's time among its hunts. */

#include "bot.h"

#include "ojbisect/base/signals.h"
#include "ojbisect/hunt/summary.h"
#include "ojbisect/hunt/watch.h"

#include <math.h>

typedef struct {
    const OjbCase *first; /* of those that share the hunt */
    json_t *memory;
    bool over;
} Turn;

static void turn_clear(void *turn)
{
    json_decref(((Turn *)turn)->memory);
}

static int compare_waiting(const void *a, const void *b)
{
    const double first = ojb_json_get_number(((const Turn *)a)->memory, "worked");
    const double second = ojb_json_get_number(((const Turn *)b)->memory, "worked");
    const int over = ((const Turn *)b)->over - ((const Turn *)a)->over;

    return over ? over : (first > second) - (first < second);
}

/*
 * Hunts that are over come first, so that their comments go out while the token is fresh. Then
 * comes the one that has waited longest, so that a long one cannot starve the others.
 */
static GArray *order_hunts(const OjbBot *bot, GError **error)
{
    g_autoptr(GArray) turns = g_array_new(FALSE, FALSE, sizeof(Turn));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    g_array_set_clear_func(turns, turn_clear);
    for (unsigned i = 0; i < bot->pass->cases->len; i++) {
        Turn turn = {.first = g_ptr_array_index(bot->pass->cases, i)};

        if (!turn.first->hunt || !g_hash_table_add(seen, turn.first->hunt))
            continue;
        turn.memory = ojb_bot_recall(bot, OJB_MEMORY_HUNT, turn.first->hunt, error);
        if (!turn.memory)
            return NULL;
        turn.over = !ojb_bot_is_unfinished(bot, turn.first->session);
        g_array_append_val(turns, turn);
    }
    g_array_sort(turns, compare_waiting);
    return g_steal_pointer(&turns);
}

/* `seconds` may be INFINITY. */
static bool give_budget(OjbSession *session, double seconds, GError **error)
{
    const double century = 100 * 365 * 86400.0;
    g_autofree char *text = g_strdup_printf("%.0fms", ceil(1000 * MIN(seconds, century)));

    session->budget_from = session->spent;
    if (isinf(seconds) && session->recipe->search.budget == 0)
        return true;
    return ojb_recipe_set(session->recipe, "search.budget", text, "triage", error) &&
           ojb_session_save(session, error);
}

static bool hunt(OjbBot *bot, const Turn *turn, double seconds, GError **error)
{
    g_autoptr(OjbSession) session = ojb_session_open(bot->store, turn->first->session, error);
    g_autoptr(OjbSummary) summary = session ? ojb_summary_make(session, error) : NULL;

    if (!summary)
        return false;
    if (seconds <= 0 || summary->busy || ojb_bot_hunt_is_over(summary))
        return true;

    g_autoptr(OjbSession) claimed = ojb_session_claim(bot->store, session->id, error);
    json_object_set_new(turn->memory, "worked", json_integer(g_get_real_time()));
    json_object_del(turn->memory, "failed_with");
    if (!claimed || !give_budget(claimed, seconds, error) ||
        !ojb_bot_remember(bot, OJB_MEMORY_HUNT, turn->first->hunt, turn->memory, error))
        return false;
    ojb_observer_note(bot->observer, OJB_NOTE_STEP, "%s: session %u", turn->first->name,
                      session->id);
    return ojb_watch_drive(claimed, ojb_hunt_run, bot->observer, error);
}

/* `failure` is what stopped the hunt in this pass, or NULL. */
static void report(OjbBot *bot, OjbCase *item, const OjbSummary *summary, const GError *failure)
{
    g_autoptr(GError) error = NULL;

    if (summary)
        ojb_case_set_result(item, summary);
    if (failure && item->culprit)
        ojb_bot_problem(bot, "the hand-off for %s failed: %s", item->name, failure->message);
    else if (failure)
        ojb_case_set_status(item, OJB_CASE_FAILED, "%s", failure->message);
    if (bot->post && item->issue && item->report && item->status != OJB_CASE_FAILED &&
        !ojb_bot_comment(bot, item, summary, &error))
        ojb_bot_problem(bot, "cannot comment on %s: %s", item->name, error->message);
}

static bool take_turn(OjbBot *bot, const Turn *turn, double seconds, GError **error)
{
    g_autoptr(GError) failure = NULL;

    if (!hunt(bot, turn, seconds, &failure)) {
        if (!ojb_signals_check(error))
            return false;
        json_object_set_new(turn->memory, "failed_with", json_string(bot->recipe_hash));
        if (!ojb_bot_remember(bot, OJB_MEMORY_HUNT, turn->first->hunt, turn->memory, error))
            return false;
    }

    GError **second = failure ? NULL : &failure;
    g_autoptr(OjbSession) session = ojb_session_open(bot->store, turn->first->session, second);
    g_autoptr(OjbSummary) summary = session ? ojb_summary_make(session, second) : NULL;
    for (unsigned i = 0; i < bot->pass->cases->len; i++) {
        OjbCase *item = g_ptr_array_index(bot->pass->cases, i);

        if (g_strcmp0(item->hunt, turn->first->hunt) == 0)
            report(bot, item, summary, failure);
    }
    return ojb_signals_check(error);
}

static double or_endless(double budget)
{
    return budget > 0 ? budget : INFINITY;
}

bool ojb_bot_run_hunts(OjbBot *bot, GError **error)
{
    const OjbTriageRecipe *triage = &bot->recipe->triage;
    const double deadline = ojb_clock() + or_endless(triage->budget_per_pass);
    const double each = or_endless(triage->budget_per_issue > 0 ? triage->budget_per_issue
                                                                : bot->recipe->search.budget);
    g_autoptr(GArray) turns = order_hunts(bot, error);

    for (unsigned i = 0; turns && i < turns->len; i++) {
        const double left = deadline - ojb_clock();

        if (!take_turn(bot, &g_array_index(turns, Turn, i), MIN(each, left), error))
            return false;
    }
    return turns != NULL;
}
