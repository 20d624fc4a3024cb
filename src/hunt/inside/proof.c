#include "proof.h"

#include "undoing.h"

/* Each round learns of at least one more build, and few lines need more than three. */
#define MOST_ROUNDS 24
/* Of a longer line, only so many commits are tested for a mending. */
#define MOST_SURVEYED 16
/* The commits before a doubtful suspect that are tried alone. */
#define MOST_EARLIER 4

typedef enum {
    VERDICT_UPHELD,
    VERDICT_REFUTED, /* A new search will find something else. */
    VERDICT_OPEN,    /* No build can decide it. */
} Verdict;

static const char *end_of(const OjbStretch *stretch, OjbSide side)
{
    return (side == OJB_SIDE_WITH) == stretch->backwards ? stretch->older : stretch->newer;
}

static bool has_same_end(const OjbStretch *one, const OjbStretch *other, OjbSide side)
{
    return ojb_graph_same_files(one->graph, end_of(one, side), end_of(other, side));
}

static bool is_skipped(const OjbInside *inside, const char *commit)
{
    return g_strv_contains((const char *const *)inside->chain->skipped, commit);
}

/* NULL if it must not be tested. An error goes to the checker, as in the next two. */
static OjbCandidate *build_of(OjbInside *inside, const OjbGraph *graph, const char *head)
{
    if (!head || ojb_checker_has_stopped(inside->checker) ||
        !ojb_inside_can_test(inside, graph, head))
        return NULL;
    return ojb_inside_candidate(inside, graph, head, &inside->checker->error);
}

static const char *apply(OjbInside *inside, const OjbGraph *graph, const char *onto,
                         OjbChange change)
{
    g_autofree char *made = NULL;

    if (ojb_checker_has_stopped(inside->checker) ||
        !ojb_graph_apply(graph, onto, change, OJB_CONFLICT_KEEPS, &made, &inside->checker->error))
        return NULL;
    return made && !ojb_graph_same_files(graph, made, onto) ? ojb_inside_keep(inside, made) : NULL;
}

static const char *merge(OjbInside *inside, const OjbGraph *graph, const char *onto,
                         const char *commit, OjbOnConflict rule)
{
    g_autofree char *made = NULL;

    if (!onto || ojb_checker_has_stopped(inside->checker) ||
        !ojb_graph_merge(graph, onto, commit, rule, &made, &inside->checker->error))
        return NULL;
    return ojb_inside_keep(inside, made);
}

static OjbFinding test(OjbInside *inside, const OjbGraph *graph, const char *head, OjbSide guess)
{
    g_autoptr(OjbCandidate) build = build_of(inside, graph, head);

    return ojb_checker_test(inside->checker, build, guess);
}

static OjbFinding clear(OjbInside *inside, const OjbStretch *ends, const char *head)
{
    g_autoptr(OjbCandidate) build = build_of(inside, ends->graph, head);
    g_autoptr(OjbCandidate) control = build_of(inside, ends->graph, end_of(ends, OJB_SIDE_WITHOUT));

    return ojb_checker_clear_build(inside->checker, build, control ? control : build);
}

/*
 * Puts the change on the passing end, and takes it off the failing end. Its lines in conflict are
 * left out, since they would bring those of other commits along.
 */
static void intervene(OjbInside *inside, const OjbStretch *ends, OjbChange change,
                      OjbFinding findings[2])
{
    const OjbGraph *graph = ends->graph;
    const char *added = apply(inside, graph, ends->older, change);
    const char *dropped = apply(inside, graph, ends->newer, (OjbChange){change.to, change.from});

    /* The change is all that lies between the ends, which are known to differ. */
    if (added && ojb_graph_same_files(graph, added, ends->newer)) {
        findings[OJB_SIDE_WITH] = OJB_FINDING_FAILS;
        findings[OJB_SIDE_WITHOUT] = OJB_FINDING_PASSES;
        return;
    }
    g_autoptr(OjbCandidate) with = build_of(inside, graph, ends->backwards ? dropped : added);
    g_autoptr(OjbCandidate) without = build_of(inside, graph, ends->backwards ? added : dropped);
    ojb_checker_test_pair(inside->checker, (OjbCandidate *[]){without, with}, findings);
}

static bool agree(const OjbFinding findings[2])
{
    return findings[OJB_SIDE_WITH] == OJB_FINDING_FAILS &&
           findings[OJB_SIDE_WITHOUT] == OJB_FINDING_PASSES;
}

bool ojb_proof_try_commit(OjbInside *inside, const OjbStretch *ends, const char *commit,
                          bool *proven, GError **error)
{
    g_autoptr(OjbCommit) found = ojb_graph_commit(ends->graph, commit, error);
    OjbFinding findings[2] = {0};

    if (!found)
        return false;
    /* What a merge does itself is how it differs from the one that git would make. */
    const char *before = found->parents[0];
    for (unsigned i = 1; i < g_strv_length(found->parents); i++)
        before = merge(inside, ends->graph, before, found->parents[i], OJB_CONFLICT_TAKES);
    if (before)
        intervene(inside, ends, (OjbChange){before, commit}, findings);
    *proven = agree(findings);
    return ojb_checker_report(inside->checker, &inside->out_of_budget, error);
}

/* Whether the fault starts between the builds on either side of the suspects that were found. */
static Verdict check_neighbours(OjbInside *inside, const OjbStretch *ends, const OjbStretch *found)
{
    const OjbGraph *graph = ends->graph;
    const char *failing = end_of(found, OJB_SIDE_WITH);
    const char *passing = end_of(found, OJB_SIDE_WITHOUT);

    if (has_same_end(ends, found, OJB_SIDE_WITH)) {
        g_autoptr(OjbCandidate) build = build_of(inside, graph, failing);
        g_autoptr(OjbCandidate) control = build_of(inside, graph, end_of(ends, OJB_SIDE_WITHOUT));

        if (!ojb_checker_sees_fault(inside->checker, build, control ? control : build))
            return VERDICT_OPEN;
    } else if (test(inside, graph, failing, OJB_SIDE_WITH) != OJB_FINDING_FAILS) {
        return VERDICT_REFUTED;
    }
    /* What led to these ends has cleared the passing one, unless it fails for another reason. */
    if (has_same_end(ends, found, OJB_SIDE_WITHOUT))
        return test(inside, graph, passing, OJB_SIDE_WITHOUT) == OJB_FINDING_PASSES ? VERDICT_UPHELD
                                                                                    : VERDICT_OPEN;
    if (test(inside, graph, passing, OJB_SIDE_WITHOUT) != OJB_FINDING_PASSES)
        return VERDICT_REFUTED;

    const OjbFinding finding = clear(inside, ends, passing);
    if (finding == OJB_FINDING_UNKNOWN)
        return VERDICT_OPEN;
    return finding == OJB_FINDING_PASSES ? VERDICT_UPHELD : VERDICT_REFUTED;
}

/* No run has narrowed such a stretch, so there is nothing to check. */
static bool has_same_ends(const OjbStretch *ends, const OjbStretch *found)
{
    return has_same_end(ends, found, OJB_SIDE_WITH) && has_same_end(ends, found, OJB_SIDE_WITHOUT);
}

/* What is left of a line, which starts anew after a commit that mends the failure. */
typedef struct {
    OjbInside *inside;
    OjbStretch ends;
    GPtrArray *line; /* of OjbCommit, which it does not own */
} Part;

static const char *commit_at(const Part *part, unsigned index)
{
    return ((const OjbCommit *)part->line->pdata[index])->sha;
}

/* The index of the newest suspect, which is the line's length for "all else". */
static unsigned newest_of(const GPtrArray *line, const OjbStretch *found)
{
    unsigned newest = 0;

    for (unsigned i = 0; i < found->suspects->len; i++) {
        const char *commit = ojb_stretch_at(found, i)->commit;

        for (unsigned k = 0; commit && k < line->len; k++) {
            if (strcmp(((const OjbCommit *)line->pdata[k])->sha, commit) == 0)
                newest = MAX(newest, k);
        }
        if (!commit)
            return line->len;
    }
    return newest;
}

/* A conflict is settled both ways, since either may leave out what the failure needs. */
static bool starts_again_after(Part *part, unsigned index)
{
    OjbInside *inside = part->inside;
    const OjbStretch *ends = &part->ends;
    const char *commit = commit_at(part, index);

    if (is_skipped(inside, commit))
        return false;
    const char *theirs = merge(inside, ends->graph, ends->older, commit, OJB_CONFLICT_TAKES);
    const char *ours = merge(inside, ends->graph, ends->older, commit, OJB_CONFLICT_KEEPS);
    if (!theirs || ojb_graph_same_files(ends->graph, theirs, ends->newer) ||
        test(inside, ends->graph, theirs, OJB_SIDE_WITH) != OJB_FINDING_PASSES)
        return false;
    if (test(inside, ends->graph, ours, OJB_SIDE_WITHOUT) == OJB_FINDING_FAILS ||
        clear(inside, ends, theirs) != OJB_FINDING_PASSES)
        return false;
    part->ends.older = theirs;
    g_ptr_array_remove_range(part->line, 0, index + 1);
    return true;
}

/* If the newer end passes without the suspect, only the diffs can point to a mending. */
static bool finds_mending(Part *part, unsigned suspect, bool removal_cures)
{
    OjbInside *inside = part->inside;
    const unsigned length = part->line->len;

    if (part->ends.backwards || !inside->can_make || suspect + 1 >= length ||
        ojb_checker_has_stopped(inside->checker))
        return false;
    g_autoptr(GArray) undone =
        ojb_undoing_find(inside, &part->ends, part->line, suspect, &inside->checker->error);
    for (unsigned i = 0; undone && i < undone->len; i++) {
        if (starts_again_after(part, g_array_index(undone, unsigned, i)))
            return true;
    }
    const unsigned stride = 1 + (length - suspect - 2) / MOST_SURVEYED;
    for (unsigned back = 1; !removal_cures && suspect + back < length; back += stride) {
        if (starts_again_after(part, length - back))
            return true;
    }
    return false;
}

/* Commits that pass on their own branch may yet fail together with the main line. */
static bool own_branch_misleads(const Part *part)
{
    const OjbStretch *ends = &part->ends;
    const char *partly = merge(part->inside, ends->graph, ends->older,
                               commit_at(part, part->line->len - 1), OJB_CONFLICT_KEEPS);

    return clear(part->inside, ends, partly) ==
           (ends->backwards ? OJB_FINDING_PASSES : OJB_FINDING_FAILS);
}

/*
 * A build may hide the failure in all its variations, if their commits leave the code at fault
 * where it is. So a suspect that is neither enough nor needed gives way to one that is both.
 */
static bool blames_earlier(const Part *part, OjbStretch *found)
{
    OjbInside *inside = part->inside;
    const OjbStretch *ends = &part->ends;
    const unsigned suspect = newest_of(part->line, found);
    const unsigned others = ends->backwards ? part->line->len - 1 - suspect : suspect;

    for (unsigned i = 1; i <= MIN(others, MOST_EARLIER); i++) {
        const OjbCommit *commit = part->line->pdata[ends->backwards ? suspect + i : suspect - i];
        const OjbChange change = {commit->parents[0], commit->sha};
        OjbFinding findings[2] = {0};

        if (change.from && !is_skipped(inside, change.to))
            intervene(inside, ends, change, findings);
        if (!agree(findings))
            continue;
        found->older = ends->older;
        found->newer = apply(inside, ends->graph, ends->older, change);
        *ojb_stretch_at(found, 0) = (OjbStretchSuspect){
            ojb_inside_keep(inside, change.to), ojb_inside_keep(inside, change.from), found->newer};
        inside->checker->saw_hiding = true;
        return true;
    }
    return false;
}

static Verdict examine(Part *part, OjbStretch *found, unsigned ways)
{
    OjbInside *inside = part->inside;
    const OjbStretchSuspect *first = ojb_stretch_at(found, 0);
    OjbFinding findings[2] = {0};

    if (has_same_ends(&part->ends, found))
        return VERDICT_UPHELD;
    if (found->suspects->len == 1 && first->commit && first->parent)
        intervene(inside, &part->ends, (OjbChange){first->parent, first->commit}, findings);
    /* Where small steps add up, the one that crosses the cut is no more to blame than the others.
     */
    if (inside->hunter->result->metric && findings[OJB_SIDE_WITH] == OJB_FINDING_PASSES &&
        findings[OJB_SIDE_WITHOUT] == OJB_FINDING_FAILS) {
        inside->creeps = true;
        return VERDICT_OPEN;
    }

    const Verdict verdict =
        agree(findings) ? VERDICT_UPHELD : check_neighbours(inside, &part->ends, found);
    if (verdict != VERDICT_UPHELD)
        return verdict;
    if (!first->commit && (ways & OJB_WAY_OWN) && own_branch_misleads(part)) {
        inside->shuns_own = true;
        return VERDICT_REFUTED;
    }
    bool removal_cures = findings[OJB_SIDE_WITHOUT] == OJB_FINDING_PASSES;
    if (findings[OJB_SIDE_WITHOUT] == OJB_FINDING_FAILS &&
        findings[OJB_SIDE_WITH] != OJB_FINDING_FAILS)
        removal_cures = blames_earlier(part, found);
    return finds_mending(part, newest_of(part->line, found), removal_cures) ? VERDICT_REFUTED
                                                                            : VERDICT_UPHELD;
}

static void start_over(OjbStretch *stretch, const OjbStretch *ends)
{
    stretch->older = ends->older;
    stretch->newer = ends->newer;
    g_array_set_size(stretch->suspects, 0);
}

static bool nominate(OjbInside *inside, OjbStretch *stretch, const GPtrArray *line, unsigned others,
                     unsigned *ways, GError **error)
{
    const OjbStretch ends = *stretch;

    if (!ojb_ways_narrow_line(inside, stretch, line, others, ways, error))
        return false;
    if (ends.backwards || has_same_ends(&ends, stretch))
        return true;

    g_autoptr(GArray) undone =
        ojb_undoing_find(inside, &ends, line, newest_of(line, stretch), error);
    inside->needs_proofs |= undone && undone->len > 0;
    return undone != NULL;
}

bool ojb_proof_narrow_line(OjbInside *inside, OjbStretch *stretch, const GPtrArray *line,
                           unsigned others, unsigned *ways, GError **error)
{
    if (!inside->proves)
        return nominate(inside, stretch, line, others, ways, error);

    g_autoptr(GPtrArray) left = g_ptr_array_new();
    Part part = {inside, *stretch, left};
    Verdict verdict = VERDICT_REFUTED;

    g_ptr_array_extend(left, (GPtrArray *)line, NULL, NULL);
    inside->shuns_own = false;
    for (unsigned round = 0; verdict == VERDICT_REFUTED && round < MOST_ROUNDS; round++) {
        *ways = 0;
        inside->bisects |= round > 0;
        start_over(stretch, &part.ends);
        if (!ojb_ways_narrow_line(inside, stretch, left, others, ways, error))
            return false;
        if (!inside->out_of_budget)
            verdict = examine(&part, stretch, *ways);
        if (!ojb_checker_report(inside->checker, &inside->out_of_budget, error))
            return false;
        if (inside->out_of_budget || verdict == VERDICT_UPHELD)
            return true;
    }
    *ways = 0;
    start_over(stretch, &part.ends);
    return ojb_ways_fill(inside, stretch, left, others, error);
}

bool ojb_proof_search(OjbInside *inside, OjbStretch *stretch, const GArray *waypoints,
                      GError **error)
{
    Verdict verdict = VERDICT_REFUTED;

    for (unsigned round = 0; verdict == VERDICT_REFUTED && round < MOST_ROUNDS; round++) {
        g_auto(OjbStretch) found = *stretch;
        bool narrowed = false;

        found.suspects = g_array_copy(stretch->suspects);
        inside->bisects |= round > 0;
        if (!ojb_stretch_search(inside, &found, waypoints, &narrowed, error))
            return false;
        verdict = inside->proves && !has_same_ends(stretch, &found)
                      ? check_neighbours(inside, stretch, &found)
                      : VERDICT_UPHELD;
        if (!ojb_checker_report(inside->checker, &inside->out_of_budget, error))
            return false;
        if (inside->out_of_budget)
            break;
        if (verdict == VERDICT_UPHELD) {
            ojb_stretch_clear(stretch);
            *stretch = found;
            found.suspects = NULL;
        }
    }
    return true;
}
