/* Takes a hunt through its stages. */

#include "stages.h"

#include "ojbisect/base/files.h"
#include "ojbisect/exec/executor.h"
#include "ojbisect/exec/jenkins.h"

#define LEAST_CONFIDENCE 0.95

json_t *ojb_stage_finding(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *note = g_strdup_vprintf(format, args);
    va_end(args);
    return json_pack("{so}", "note", ojb_json_text(note));
}

bool ojb_hunter_overrule(OjbHunter *hunter, OjbStatus status, const char *why, GError **error)
{
    hunter->session->status = status;
    json_object_del(hunter->session->findings, "unsettled");
    return ojb_session_conclude(hunter->session, "verdict", ojb_stage_finding("%s", why), error);
}

const char *ojb_hunter_obstacle(const OjbHunter *hunter, bool made_here)
{
    const OjbRecipe *recipe = hunter->recipe;
    const OjbExecutorRecipe *needs_commit =
        hunter->chain->needs_build ? &recipe->build_executor : &recipe->test_executor;

    if (!recipe->test.run && recipe->test_executor.kind != OJB_EXECUTOR_JENKINS)
        return "there is no test command";
    if (!ojb_recipe_can_build(recipe))
        return "there is no build command";
    if (made_here && !ojb_executor_for(needs_commit)->shares_files)
        return "it needs commits that exist only here, where Jenkins cannot fetch them";
    return NULL;
}

char *ojb_hunter_name(const OjbHunter *hunter, OjbStage stage)
{
    g_autofree char *point = ojb_point_text(&hunter->failing);

    return g_strdup_printf("%s:%.10s@%s", ojb_stage_names[stage], hunter->step->commit, point);
}

OjbProblem ojb_hunter_problem(const OjbHunter *hunter, double base_prior)
{
    OjbProblem problem = hunter->known;

    problem.base_prior = base_prior;
    problem.confidence = MAX(problem.confidence, LEAST_CONFIDENCE);
    return problem;
}

bool ojb_hunter_describe(void *data, const OjbPoint *point, OjbSubject *subject,
                         GError **error G_GNUC_UNUSED)
{
    const OjbHunter *hunter = data;

    subject->candidate = ojb_timeline_candidate(hunter->timeline, point);
    if (!ojb_origin_wants_ours(hunter->session->findings, point))
        ojb_available_builds_assign(
            ojb_available_builds_at(hunter->available, hunter->timeline, point), subject);
    return true;
}

bool ojb_hunter_offer(const OjbHunter *hunter, const OjbQuestion *question, const OjbPoint *point,
                      OjbSearch *search, GError **error)
{
    g_auto(OjbSubject) subject = {0};
    g_autoptr(OjbProduct) product = NULL;

    if (!question->describe(question->data, point, &subject, error) ||
        !ojb_runner_product(hunter->runner, &subject, &product, error))
        return false;
    if (product)
        ojb_search_set_build(search, point, OJB_BUILD_READY);
    return true;
}

OjbSuspect ojb_leader_of(OjbSearch *search)
{
    g_autoptr(GArray) suspects = ojb_search_suspects(search);

    return g_array_index(suspects, OjbSuspect, 0);
}

bool ojb_hunt_check_recipe(const OjbRecipe *recipe, const char *state, GError **error)
{
    g_autoptr(OjbAvailableBuilds) available = ojb_available_builds_new(recipe, state);

    if (!ojb_recipe_can_build(recipe) && available->foreign == 0)
        return ojb_fail_usage(error,
                              "no build command: give --build, or build.run in a recipe (see "
                              "'ojbisect init'), or import builds with 'ojbisect builds import'");
    /* Or it would show only after the first build. */
    if (recipe->test.run && ojb_command_starts_in(recipe->test.run, recipe->dir))
        return ojb_fail_usage(error,
                              "test.run starts with a relative path, but the test runs in an empty "
                              "folder: put \"$OJB_RECIPE_DIR\"/ in front of it");
    return ojb_recipe_check_test(recipe, error) && ojb_jenkins_check_recipe(recipe, error);
}

static bool run_later_stages(OjbHunter *hunter, GError **error)
{
    static const OjbStageFunc stages[] = {[OJB_STAGE_INSIDE] = ojb_stage_inside,
                                          [OJB_STAGE_PARTNER] = ojb_stage_partner,
                                          [OJB_STAGE_REVERT] = ojb_stage_revert,
                                          [OJB_STAGE_HANDOFF] = ojb_stage_handoff};
    const OjbObserver *observer = ojb_runner_observer(hunter->runner);

    for (OjbStage stage = OJB_STAGE_INSIDE; stage <= hunter->hunt->until; stage++) {
        const char *name = ojb_stage_names[stage];
        g_autoptr(json_t) finding = NULL;

        if (ojb_hunt_has_finished(hunter->session->findings, stage) &&
            !(stage == OJB_STAGE_HANDOFF && ojb_handoff_has_moved(hunter->session)))
            continue;
        if (!stages[stage](hunter, &finding, error)) {
            g_prefix_error(error, "the culprit is known, but the stage '%s' stopped: ", name);
            return false;
        }
        if (!finding) {
            if (hunter->session->status == OJB_STATUS_FOUND)
                ojb_observer_note(observer, OJB_NOTE_WARNING,
                                  "the budget ran out in the stage '%s'", name);
            break;
        }
        if (ojb_json_get_text(finding, "note"))
            ojb_observer_note(observer, OJB_NOTE_STEP, "%s: %s", name,
                              ojb_json_get_text(finding, "note"));
        if (!ojb_session_conclude(hunter->session, name, g_steal_pointer(&finding), error))
            return false;
    }
    return true;
}

bool ojb_hunt_run(OjbSession *session, const OjbObserver *observer, GError **error)
{
    g_autoptr(OjbHunt) hunt = ojb_hunt_open(session, error);
    g_autoptr(OjbRunner) runner =
        hunt ? ojb_runner_new(session, hunt->symptom, observer, error) : NULL;

    if (!runner)
        return false;
    g_autoptr(OjbAvailableBuilds) available =
        ojb_available_builds_new(session->recipe, ojb_store_folder(session->store));
    OjbHunter hunter = {hunt, session, session->recipe, hunt->timeline, runner, available};
    const bool ended = ojb_stage_commit(&hunter, error) &&
                       (session->status != OJB_STATUS_FOUND || run_later_stages(&hunter, error));

    /* Warnings are worth keeping after an error too. */
    return ojb_session_save(session, ended ? error : NULL) && ended;
}
