/* Which commit of the pull request, or of the submodule whose pin the culprit moves? */

#include "inside/descent.h"
#include "later/other_causes.h"
#include "stages.h"

static void say_ways(GString *note, const OjbDescent *descent)
{
    if (descent->commits == 1 && !descent->own_doing && !descent->group) {
        g_string_append(note, descent->submodule ? "It moves a submodule by one commit. "
                                                 : "The merge brings in one commit. ");
        return;
    }
    if (descent->ways & OJB_WAY_REPLAYED)
        g_string_append(note,
                        "Its commits were searched by applying them to its parent in order. ");
    if (descent->ways & OJB_WAY_OWN)
        g_string_append(note, "Commits that did not apply there, or could not be tested there, "
                              "were tested on their own branch. ");
    if (descent->ways & OJB_WAY_PARTLY)
        g_string_append(note, "Commits were applied without their conflicting lines. ");
    if (descent->ways & OJB_WAY_BORROWED)
        g_string_append(note, "Commits that do not build were tested with the later fix applied. ");
}

static void say_proof(GString *note, const OjbInside *inside, const OjbDescent *descent)
{
    if (inside->checker->saw_hiding)
        g_string_append(note, "Some builds have the fault but do not show it. ");
    if (descent->confirmed)
        return;
    g_string_append(note, inside->can_make
                              ? "This is not confirmed, because too few similar builds could be "
                                "tested to rule out that one hides the failure. "
                              : "This is not confirmed, because that needs builds of commits that "
                                "exist only here. ");
}

static const char *obstacle_to(const OjbInside *inside)
{
    const OjbHunter *hunter = inside->hunter;
    const bool needs_made = ojb_other_causes_reach(hunter, &hunter->failing);

    if (!inside->asking)
        return ojb_hunter_obstacle(hunter, needs_made);
    return needs_made && hunter->names_only ? "it needs commits that exist only here" : NULL;
}

static void conclude(const OjbInside *inside, const OjbDescent *descent)
{
    OjbHunter *hunter = inside->hunter;
    OjbCulprit *culprit = hunter->culprit;
    g_autoptr(GString) note = g_string_new(NULL);

    if (strcmp(descent->commit, hunter->step->commit) != 0) {
        ojb_member_set_text(&culprit->inner_commit, descent->commit);
        ojb_member_set_text(&culprit->inner_subject, descent->subject);
        ojb_member_set_text(&culprit->inner_submodule, descent->submodule);
    }
    if (descent->submodule)
        g_string_append_printf(note, "It is a commit of the submodule %s. ", descent->submodule);
    if (descent->pull_request)
        g_string_append_printf(note, "It came with pull request #%u. ", descent->pull_request);
    if (descent->own_doing)
        g_string_append(
            note, "The merge itself is to blame, and none of the commits that it brings in. ");
    if (descent->group && !inside->can_test)
        g_string_append_printf(note, "Left out, because %s. ", obstacle_to(inside));
    else if (descent->group && inside->creeps)
        g_string_append(note,
                        "The slowdown is spread over its commits, and none makes half of it. ");
    else if (descent->group)
        g_string_append_printf(note, "Within it, the cause is %s. No build could tell them apart. ",
                               descent->group);
    else
        say_ways(note, descent);
    if (culprit->inner_commit || descent->own_doing) {
        culprit->inner_confirmed = descent->confirmed ? OJB_YES : OJB_NO;
        say_proof(note, inside, descent);
    }
    ojb_hunter_end_stage(hunter, OJB_STAGE_INSIDE, "%s",
                         note->len > 0 ? g_strchomp(note->str) : "The culprit is not a merge.");
}

static bool search(OjbHunter *hunter, OjbLabWork *asking, GError **error)
{
    const OjbCommitChain *chain = hunter->chain;
    const bool backwards = hunter->step->removes;
    const unsigned older = hunter->position - !backwards;
    const unsigned newer = hunter->position - backwards;
    g_autoptr(OjbGraph) graph =
        ojb_graph_open(ojb_runner_history(hunter->runner), chain->component, error);
    g_auto(OjbInside) inside =
        ojb_inside_new(hunter, chain, &hunter->failing, ojb_stage_names[OJB_STAGE_INSIDE]);
    const OjbStretch ends = {graph, ojb_chain_tested(chain, older), ojb_chain_tested(chain, newer),
                             backwards};
    g_auto(OjbChecker) checker = {hunter, asking};
    OjbDescent descent;

    if (!graph)
        return false;
    inside.checker = &checker;
    inside.asking = asking;
    inside.clean = hunter->result->distrusts;
    inside.can_test = !obstacle_to(&inside);
    inside.can_make = ojb_hunter_can_make(hunter);
    if (!ojb_descend(&inside, &ends, hunter->step->commit, ojb_chain_head(chain, older), &descent,
                     error))
        return false;
    const bool gave_up = inside.can_test && (descent.group || !descent.confirmed);
    if (gave_up && !asking && !inside.out_of_budget &&
        !ojb_hunter_rule_out_outage(hunter, &inside.out_of_budget, error))
        return false;
    if (!inside.out_of_budget)
        conclude(&inside, &descent);
    return true;
}

bool ojb_stage_inside(OjbHunter *hunter, GError **error)
{
    return search(hunter, NULL, error);
}

bool ojb_stage_inside_by_hand(OjbHunter *hunter, OjbLabWork *work, GError **error)
{
    OjbCulprit *culprit = hunter->culprit;

    /* The result that ended the stage may have been taken back. */
    g_clear_pointer(&culprit->inner_commit, g_free);
    g_clear_pointer(&culprit->inner_subject, g_free);
    g_clear_pointer(&culprit->inner_submodule, g_free);
    culprit->inner_confirmed = OJB_UNKNOWN;
    g_clear_pointer(&culprit->inner_files, g_strfreev);
    g_clear_pointer(&culprit->author, g_free);
    g_clear_pointer(&culprit->notes[OJB_STAGE_INSIDE], g_free);
    return search(hunter, work, error);
}
