/*
 * The price of a point's build depends on what the workspace built last. Sessions share the prices.
 */

#include "internal.h"

#include "ojbisect/builds/key.h"
#include "ojbisect/builds/price.h"
#include "ojbisect/git/change.h"

#include <math.h>

/* Even a build that compiles nothing is checked out and copied. */
#define LEAST_SHARE 0.05

/* As "COMPONENT/PATH". NULL if git cannot tell, which costs only the price. */
static GStrv changed_files(const OjbRunner *runner, const OjbCandidate *candidate)
{
    g_autoptr(OjbCandidate) sources =
        ojb_candidate_of_role(runner->recipe, candidate, OJB_ROLE_BUILD);
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();

    for (unsigned i = 0; i < sources->count; i++) {
        const OjbPin *pin = &sources->pins[i];
        const OjbChange change = {ojb_candidate_get(runner->last_built, pin->component),
                                  pin->commit};
        g_auto(GStrv) paths =
            ojb_history_changed_files(runner->history, pin->component, change, NULL);

        if (!paths)
            return NULL;
        for (char **path = paths; *path; path++) {
            g_autofree char *whole = g_build_filename(pin->component, *path, NULL);

            g_strv_builder_add(all, whole);
        }
    }
    return g_strv_builder_end(all);
}

bool ojb_pricing_note_build(OjbRunner *runner, const OjbTask *task, double seconds, GError **error)
{
    const OjbRecipe *recipe = runner->recipe;

    /* With several workspaces, nobody knows which one a build will get. */
    if (recipe->build.cost > 0 || !task->build_workspace ||
        ojb_evidence_costs(recipe, &(OjbTotals){0}).builders > 1)
        return true;
    g_autofree char *key = g_strconcat("prices:", runner->recipe_key, NULL);
    if (!runner->prices && !ojb_store_recall(runner->session->store, key, &runner->prices, error))
        return false;
    if (!runner->prices)
        runner->prices = json_object();

    const bool is_measure =
        runner->last_built && task->start == OJB_START_INCREMENTAL && !isnan(seconds);
    g_auto(GStrv) changed = is_measure ? changed_files(runner, task->state->spec.candidate) : NULL;
    ojb_candidate_free(runner->last_built);
    runner->last_built = ojb_candidate_copy(task->state->spec.candidate);
    runner->builds_noted++;
    if (!changed)
        return true;
    ojb_prices_learn(runner->prices, changed, seconds);
    return ojb_store_remember(runner->session->store, key, runner->prices, error);
}

double ojb_pricing_share(const OjbPoint *point, void *data)
{
    OjbLoop *loop = data;
    const OjbRunner *runner = loop->runner;
    OjbPointState *state = ojb_point_state_get(loop, point, NULL);

    if (!state || !state->spec.candidate || state->spec.key || state->spec.product ||
        state->spec.clean)
        return 1;
    if (state->priced_at != runner->builds_noted) {
        g_auto(GStrv) changed = changed_files(runner, state->spec.candidate);

        state->price = changed ? ojb_prices_predict(runner->prices, changed) : NAN;
        state->priced_at = runner->builds_noted;
    }
    return isnan(state->price) ? 1 : MAX(state->price / runner->build_seconds.mean, LEAST_SHARE);
}
