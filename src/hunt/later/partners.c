#include "partners.h"

#include "../confirm/mendings.h"
#include "../confirm/variants.h"
#include "other_causes.h"

/* Of a longer chain, only so many commits are tested for a mending. */
#define MOST_SURVEYED 16

/* The builds along one chain. Position N has the index N + 1, and 0 stands for no fault at all. */
typedef struct {
    OjbChecker *checker;
    unsigned chain;
    OjbPoint end;
    GPtrArray *builds;     /* of OjbCandidate, which are NULL where they are skipped */
    OjbCandidate *control; /* the end without the culprit */
} Line;

static void line_clear(Line *line)
{
    g_ptr_array_unref(line->builds);
    ojb_candidate_free(line->control);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Line, line_clear)

static OjbCandidate *build_at(OjbChecker *checker, const OjbPoint *point)
{
    return ojb_checker_has_stopped(checker)
               ? NULL
               : ojb_other_causes_candidate(checker->hunter, point, &checker->error);
}

static OjbCandidate *control_of(OjbChecker *checker, OjbPoint point)
{
    point.at[checker->hunter->chain_index]--;
    return build_at(checker, &point);
}

bool ojb_partners_see_fault(OjbChecker *checker, const OjbPoint *point)
{
    g_autoptr(OjbCandidate) build = build_at(checker, point);
    g_autoptr(OjbCandidate) control = control_of(checker, *point);

    return ojb_checker_sees_fault(checker, build, control);
}

static Line line_to(OjbChecker *checker, unsigned chain, const OjbPoint *end)
{
    const OjbCommitChain *commits = &checker->hunter->timeline->chains[chain];
    GPtrArray *builds = g_ptr_array_new_with_free_func((GDestroyNotify)ojb_candidate_free);
    OjbPoint point = *end;

    g_ptr_array_add(builds, NULL);
    for (point.at[chain] = 0; point.at[chain] <= end->at[chain]; point.at[chain]++)
        g_ptr_array_add(builds, ojb_chain_is_skipped(commits, point.at[chain])
                                    ? NULL
                                    : build_at(checker, &point));
    return (Line){checker, chain, *end, builds, control_of(checker, *end)};
}

static bool is_mended_at(const Line *line, unsigned position)
{
    const OjbCandidate *build = line->builds->pdata[position + 1];

    return ojb_checker_test(line->checker, build, OJB_SIDE_WITH) == OJB_FINDING_PASSES &&
           ojb_checker_clear_build(line->checker, build, line->control) == OJB_FINDING_PASSES;
}

static bool removal_cures(const Line *line, OjbSuspect partner)
{
    OjbChecker *checker = line->checker;
    const OjbVariant variant =
        ojb_variant_without(ojb_other_causes_variant(checker->hunter, &line->end), partner);
    g_autoptr(OjbCandidate) build = NULL;

    if (ojb_checker_has_stopped(checker) ||
        !ojb_variant_candidate(checker->hunter, &variant, &build, &checker->error))
        return false;
    return ojb_checker_test(checker, build, OJB_SIDE_WITHOUT) == OJB_FINDING_PASSES;
}

/* A later position at which the failure is gone again, or 0. */
static unsigned find_mending(const Line *line, unsigned position)
{
    OjbChecker *checker = line->checker;
    const unsigned end = line->end.at[line->chain];
    OjbCause partner = {{line->chain, position}, .failing = line->end};
    OjbMendings mendings = {0};

    partner.failing.at[line->chain] = position;
    if (position + 1 >= end || ojb_checker_has_stopped(checker) ||
        !ojb_mendings_find(checker->hunter, &partner, &mendings, &checker->error))
        return 0;
    for (unsigned i = 0; i < mendings.count; i++) {
        const OjbSuspect later = mendings.commits[i];

        if (later.chain == line->chain && later.position < end &&
            is_mended_at(line, later.position))
            return later.position;
    }
    if (!ojb_hunter_can_make(checker->hunter) || removal_cures(line, partner.suspect))
        return 0;

    const unsigned stride = 1 + (end - position - 2) / MOST_SURVEYED;
    for (unsigned back = 1; position + back < end; back += stride) {
        if (is_mended_at(line, end - back))
            return end - back;
    }
    return 0;
}

OjbStatus ojb_partners_settle(OjbChecker *checker, unsigned chain, unsigned guess, OjbPoint *point)
{
    g_auto(Line) line = line_to(checker, chain, point);
    OjbBracket whole = {0, point->at[chain] + 1};

    if (ojb_checker_test(checker, line.builds->pdata[guess + 1], OJB_SIDE_WITH) ==
        OJB_FINDING_FAILS)
        ojb_checker_test(checker, line.builds->pdata[guess], OJB_SIDE_WITHOUT);
    while (!ojb_checker_has_stopped(checker)) {
        const OjbBracket found = ojb_checker_bisect(checker, line.builds, whole);
        const unsigned position = found.failing - 1;

        if (position == 0) {
            point->at[chain] = 0;
            return OJB_STATUS_NOT_IN_RANGE;
        }
        const OjbFinding before =
            ojb_checker_clear_build(checker, line.builds->pdata[found.passing], line.control);
        if (before == OJB_FINDING_FAILS && found.passing > whole.passing)
            continue;
        if (found.passing < position)
            return OJB_STATUS_AMBIGUOUS;
        if (before != OJB_FINDING_PASSES)
            break;

        const unsigned mended = find_mending(&line, position);
        if (mended == 0) {
            point->at[chain] = position;
            return OJB_STATUS_FOUND;
        }
        whole.passing = mended + 1;
    }
    return OJB_STATUS_INCONCLUSIVE;
}
