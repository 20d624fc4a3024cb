/* Which candidates a person should test, and on how many machines. */

#include "choice.h"

#include "../confirm/conclusion.h"
#include "../stages.h"

#include <math.h>

#define GRINDER_SECONDS (2 * 3600.0) /* what one machine should take */
#define TRIES_PER_CANDIDATE 4

void ojb_task_clear(OjbManualStep *task)
{
    g_clear_pointer(&task->candidate, ojb_candidate_free);
    g_clear_pointer(&task->urls, g_free);
    g_clear_pointer(&task->workspace, g_free);
    g_clear_pointer(&task->product, g_free);
    g_clear_pointer(&task->question, g_free);
    g_clear_pointer(&task->purpose, g_free);
}

char *ojb_manual_asked_text(const char *question, const char *point, const char *candidate)
{
    return question ? g_strjoin("\n", point, question, candidate, NULL) : g_strdup(point);
}

static bool is_due_inside(const OjbSession *session)
{
    return session->request->manual && session->request->until >= OJB_STAGE_INSIDE &&
           ojb_result_culprit(session->result);
}

/* Goes through the trials with the stored results. The work then says what is to be tested next. */
static bool replay_trials(const OjbHunt *hunt, OjbLabWork *work, GError **error)
{
    OjbSession *session = hunt->session;
    g_autoptr(OjbRunner) runner = ojb_runner_new(session, hunt->symptom, NULL, error);

    if (!runner)
        return false;
    g_autoptr(OjbAvailableBuilds) available =
        ojb_available_builds_new(session->recipe, ojb_store_folder(session->store));
    OjbHunter hunter = {hunt,           session, session->result, session->recipe,
                        hunt->timeline, runner,  available,       session->request->names_only};

    work->confirm = session->request->until >= OJB_STAGE_CONFIRM;
    work->stored_only = true;
    ojb_result_reopen(session->result);
    if (!ojb_lab_inquire(&hunter, work, error))
        return false;
    ojb_conclusion_store(&hunter, work);
    if (work->candidate || !is_due_inside(session))
        return true;
    hunter.by_hand = true;
    for (unsigned i = 0; i < session->result->culprits->len && !work->candidate; i++) {
        ojb_conclusion_take(&hunter, session->result->culprits->pdata[i]);
        if (!ojb_stage_inside_by_hand(&hunter, work, error))
            return false;
    }
    return true;
}

static bool has_held_trials(const OjbSession *session)
{
    return session->result->confirming || session->result->distrusts ||
           ojb_result_is_decided(session->result, session->recipe->search.confidence);
}

/* Gives the belief, after bringing the result up to date. */
static OjbSearch *catch_up(const OjbHunt *hunt, OjbLabWork *work, GError **error)
{
    const OjbSession *session = hunt->session;
    g_autoptr(OjbSearch) belief = ojb_hunt_belief(hunt, error);

    if (!belief)
        return NULL;
    const OjbStatus status = ojb_search_status(belief);
    const bool has_answer = status == OJB_STATUS_FOUND || status == OJB_STATUS_NOT_IN_RANGE;
    const bool due = has_answer && session->request->until >= OJB_STAGE_CONFIRM &&
                     !session->result->overruled && !session->recipe->test.metric;
    if (due || has_held_trials(session)) {
        g_clear_pointer(&belief, ojb_search_free);
        if (!replay_trials(hunt, work, error))
            return NULL;
        belief = ojb_hunt_belief(hunt, error);
    }
    if (belief)
        ojb_hunt_follow_belief(hunt, belief, session->result);
    return g_steal_pointer(&belief);
}

/*
 * Where an automatic hunt gave up, it did so on other evidence. But if it rejected a culprit for
 * the origin of its products, that stands until the evidence reopens the search.
 */
bool ojb_manual_reconsider(const OjbHunt *hunt, GError **error)
{
    OjbResult *result = hunt->session->result;
    g_auto(OjbLabWork) work = {0};
    g_autoptr(OjbSearch) belief = catch_up(hunt, &work, error);

    if (!belief)
        return false;
    if (ojb_search_status(belief) != OJB_STATUS_FOUND && !has_held_trials(hunt->session))
        g_clear_pointer(&result->overruled, ojb_struct_free);
    result->out_of_budget = false;
    ojb_hunt_follow_belief(hunt, belief, result);
    return true;
}

static void add_trial_step(OjbLabWork *work, GArray *steps)
{
    const bool on_timeline = strcmp(work->question, OJB_COMMIT_QUESTION) == 0;
    const OjbManualStep step = {g_steal_pointer(&work->candidate),
                                work->point,
                                work->runs,
                                .question = on_timeline ? NULL : g_steal_pointer(&work->question),
                                .purpose = g_steal_pointer(&work->purpose),
                                .clean = work->clean};

    g_array_append_val(steps, step);
}

static bool is_offered(const GArray *steps, const OjbPoint *point)
{
    for (unsigned i = 0; i < steps->len; i++) {
        if (ojb_point_equal(&g_array_index(steps, OjbManualStep, i).point, point))
            return true;
    }
    return false;
}

/* What a farm would start beside the work that is under way: a build, or else runs. */
static OjbAction next_beside(OjbSearch *belief)
{
    const OjbAction build = ojb_search_next(belief, false, true);

    return build.kind == OJB_ACTION_BUILD ? build : ojb_search_next(belief, true, false);
}

static void add_advised(const OjbHunt *hunt, OjbSearch *belief, OjbCosts costs, unsigned count,
                        GArray *steps)
{
    OjbAction action = ojb_search_advise(belief);
    const unsigned runs = action.runs;

    costs.runners = costs.builders = count;
    ojb_search_set_costs(belief, &costs);
    for (unsigned tries = 0; tries < TRIES_PER_CANDIDATE * count; tries++) {
        if (action.kind != OJB_ACTION_RUN && action.kind != OJB_ACTION_BUILD)
            return;
        if (!is_offered(steps, &action.point)) {
            const OjbManualStep step = {ojb_timeline_candidate(hunt->timeline, &action.point),
                                        action.point, runs};

            g_array_append_val(steps, step);
        }
        if (steps->len == count)
            return;
        if (action.kind == OJB_ACTION_BUILD)
            ojb_search_set_build(belief, &action.point, OJB_BUILD_STARTED);
        else
            ojb_search_add_pending(belief, &action.point, (int)runs);
        action = next_beside(belief);
    }
}

static unsigned machines_for(unsigned runs, double run_seconds)
{
    const double wanted = ceil(runs * run_seconds / GRINDER_SECONDS);

    return (unsigned)CLAMP(wanted, 1, MIN(runs, OJB_GRINDER_MACHINES));
}

GArray *ojb_manual_choose(const OjbHunt *hunt, unsigned count, GError **error)
{
    const OjbSession *session = hunt->session;
    const bool settled =
        ojb_result_is_decided(session->result, session->recipe->search.confidence) &&
        !session->result->confirming && !is_due_inside(session);
    g_auto(OjbLabWork) work = {0};
    g_autoptr(OjbSearch) belief =
        settled ? ojb_hunt_belief(hunt, error) : catch_up(hunt, &work, error);
    OjbTotals totals;

    if (!belief || !ojb_records_totals(session, &totals, error))
        return NULL;
    const OjbCosts costs = ojb_evidence_costs(session->recipe, &totals);
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(OjbManualStep));
    g_array_set_clear_func(steps, (GDestroyNotify)ojb_task_clear);
    if (work.candidate)
        add_trial_step(&work, steps);
    else if (!ojb_result_has_ended(session->result))
        add_advised(hunt, belief, costs, count, steps);

    g_autoptr(OjbAvailableBuilds) available =
        ojb_available_builds_new(session->recipe, ojb_store_folder(session->store));
    for (unsigned i = 0; i < steps->len; i++) {
        OjbManualStep *step = &g_array_index(steps, OjbManualStep, i);
        const OjbProduct *product =
            step->question ? NULL
                           : ojb_available_builds_at(available, hunt->timeline, &step->point);

        step->machines = machines_for(step->runs, costs.run);
        step->urls = product && product->url ? ojb_product_urls(product) : NULL;
    }
    return steps;
}
