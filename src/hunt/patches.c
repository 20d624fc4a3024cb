/*
 * A patch that does not apply is left out of a build. If the failure needs the patch, the commit
 * from which it applies looks just like the culprit.
 */

#include "checks.h"
#include "confirm/pair.h"

#include "ojbisect/git/patches.h"

/* Adds the patches that a candidate is built without. A test's patches are never left out. */
static bool find_unfit(const OjbHunter *hunter, const OjbCommitChain *chain,
                       const OjbCandidate *candidate, GPtrArray *paths, GError **error)
{
    return !chain->needs_build ||
           ojb_history_unfit_patches(ojb_runner_history(hunter->runner), chain->component,
                                     ojb_candidate_get(candidate, chain->component), paths, error);
}

static bool warn_of_end(OjbHunter *hunter, const OjbPoint *point, GError **error)
{
    g_autoptr(OjbCandidate) end = ojb_timeline_candidate(hunter->timeline, point);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();

    for (unsigned i = 0; i < hunter->timeline->n_chains; i++) {
        if (!find_unfit(hunter, &hunter->timeline->chains[i], end, paths, error))
            return false;
    }
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *name = g_path_get_basename(paths->pdata[i]);

        ojb_runner_warn(hunter->runner,
                        "the patch %s does not apply to the %s end. Candidates to which it does "
                        "not apply are built without it",
                        name, ojb_point_depth(point) == 0 ? "passing" : "failing");
    }
    return true;
}

bool ojb_patches_warn(OjbHunter *hunter, GError **error)
{
    const OjbPoint end = ojb_timeline_end(hunter->timeline);

    return !ojb_recipe_can_build(hunter->recipe) ||
           (warn_of_end(hunter, &(OjbPoint){0}, error) && warn_of_end(hunter, &end, error));
}

static bool forgo(const OjbHunter *hunter, OjbCandidate *candidate, const GPtrArray *paths,
                  GError **error)
{
    const char *component = hunter->chain->component;
    g_autofree char *commit =
        ojb_history_forgo_patches(ojb_runner_history(hunter->runner), component,
                                  ojb_candidate_get(candidate, component), paths, error);

    if (commit)
        ojb_candidate_set(candidate, component, commit);
    return commit != NULL;
}

static void withdraw(OjbHunter *hunter, const char *patch)
{
    g_autofree char *name = g_path_get_basename(patch);
    g_autofree char *why = g_strdup_printf(
        "The test's outcome changes at %s %.10s, but the patch %s applies on only one side of that "
        "commit, and builds without the patch show no difference there. Make the patch apply to "
        "the whole range, or list a second one for the other commits.",
        hunter->chain->component, hunter->step->commit, name);

    ojb_result_overrule(hunter->result, OJB_STATUS_INCONCLUSIVE, why);
}

bool ojb_patches_check_culprit(OjbHunter *hunter, bool *stands, GError **error)
{
    g_autoptr(OjbCandidate) passing = ojb_timeline_candidate(hunter->timeline, &hunter->passing);
    g_autoptr(OjbCandidate) failing = ojb_timeline_candidate(hunter->timeline, &hunter->failing);
    g_autoptr(GPtrArray) of_passing = g_ptr_array_new();
    g_autoptr(GPtrArray) of_failing = g_ptr_array_new();
    g_autoptr(GPtrArray) differing = g_ptr_array_new();
    OjbTrialOutcome outcome = OJB_TRIAL_RUNNING;

    *stands = true;
    if (ojb_hunter_obstacle(hunter, true))
        return true;
    if (!find_unfit(hunter, hunter->chain, passing, of_passing, error) ||
        !find_unfit(hunter, hunter->chain, failing, of_failing, error))
        return false;
    for (unsigned i = 0; i < of_passing->len; i++) {
        if (!g_ptr_array_remove(of_failing, of_passing->pdata[i]))
            g_ptr_array_add(differing, of_passing->pdata[i]);
    }
    g_ptr_array_extend(differing, of_failing, NULL, NULL);
    if (differing->len == 0)
        return true;
    if (!forgo(hunter, passing, differing, error) || !forgo(hunter, failing, differing, error))
        return false;
    if (!ojb_pair_try(hunter, passing, failing, &outcome, error))
        return false;
    *stands = outcome == OJB_TRIAL_DIFFER;
    if (outcome == OJB_TRIAL_RUNNING) {
        ojb_result_reopen(hunter->result);
        ojb_result_set_search(hunter->result, OJB_STATUS_OUT_OF_BUDGET);
    } else if (!*stands) {
        withdraw(hunter, differing->pdata[0]);
    }
    return true;
}
