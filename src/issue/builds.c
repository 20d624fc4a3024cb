#include "builds.h"

#include "ojbisect/base/sha.h"

#define MOST_LEVELS 32

static void level_clear(void *level)
{
    ojb_fact_clear(&((OjbLevel *)level)->sha);
}

OjbMentionedBuild *ojb_build_new(const OjbIssueLine *line)
{
    const OjbMentionedBuild build = {g_array_new(FALSE, FALSE, sizeof(OjbLevel)),
                                     .from = ojb_line_quote(line), .post = line->post,
                                     .order = line->order};

    g_array_set_clear_func(build.levels, level_clear);
    return g_memdup2(&build, sizeof build);
}

void ojb_build_free(void *data)
{
    OjbMentionedBuild *build = data;

    if (!build)
        return;
    g_array_unref(build->levels);
    g_free(build);
}

void ojb_build_add(OjbMentionedBuild *build, OjbComponentName component, const char *sha,
                   const OjbQuote *from)
{
    if (build->levels->len < MOST_LEVELS)
        g_array_append_vals(build->levels, &(OjbLevel){component, {g_strdup(sha), *from}}, 1);
}

const OjbFact *ojb_build_level(const OjbMentionedBuild *build, OjbComponentName component)
{
    for (unsigned i = 0; build && i < build->levels->len; i++) {
        const OjbLevel *level = &g_array_index(build->levels, OjbLevel, i);

        if (ojb_component_same(level->component, component))
            return &level->sha;
    }
    return NULL;
}

bool ojb_builds_agree(const OjbMentionedBuild *a, const OjbMentionedBuild *b)
{
    for (unsigned i = 0; i < a->levels->len; i++) {
        const OjbLevel *level = &g_array_index(a->levels, OjbLevel, i);
        const OjbFact *other = ojb_build_level(b, level->component);

        if (other && !ojb_sha_matches(other->value, level->sha.value))
            return false;
    }
    return true;
}

/* Returns why a build cannot be the good end for that bad end, or NULL if it can. */
static const char *objection(const OjbMentionedBuild *good, const OjbMentionedBuild *bad)
{
    if (bad && good->levels->len <= bad->levels->len && ojb_builds_agree(good, bad))
        return "it passed, but has the same SHAs as the failing build";
    /* Builds of old commits that someone makes for one post come in any order. */
    if (bad && good->post != bad->post && ojb_vm_line_compare(&good->vm, &bad->vm) > 0)
        return "it passed, but is newer than the failing build";
    if (bad && good->vm.platform && bad->vm.platform && good->vm.platform != bad->vm.platform)
        return "it passed, but on another platform";
    return NULL;
}

/* Whether the build at `index` lies nearer to the other end than `known`, which comes before it. */
static bool is_nearer(const GPtrArray *builds, unsigned index, const OjbMentionedBuild *known)
{
    const OjbMentionedBuild *build = builds->pdata[index];
    const int age = ojb_vm_line_compare(&build->vm, &known->vm);
    const bool is_good = build->label.side == OJB_SIDE_GOOD;
    bool by_other_end = false;

    if (!build->label.side)
        return build->vm.jdk && known->is_remark && known->post == build->post &&
               !known->label.narrows;
    /* The rows of a job's history are not failures just because they are listed. */
    if (!known->label.side && !known->vm.jdk && known->post == build->post)
        return true;
    if (age != 0)
        return is_good == (age > 0);
    /* In a list of results the ends are neighbours, and in a thread the latest results are. */
    for (unsigned i = 0; i < builds->len && i <= index + 1; i++) {
        const OjbMentionedBuild *other = builds->pdata[i];

        if (i + 1 >= index || known->post != build->post)
            by_other_end |= other->label.side == (is_good ? OJB_SIDE_BAD : OJB_SIDE_GOOD);
    }
    return by_other_end || build->label.narrows ||
           (!known->label.side && known->post == build->post) ||
           (is_good && known->post != build->post);
}

/* Two builds with no failure shown between them are being compared, so the older one is good. */
static void guess(const GPtrArray *builds, OjbReportEnds *ends, OjbIssueFacts *report)
{
    const OjbMentionedBuild *first = ends->bad;

    for (unsigned i = 0; i < builds->len; i++) {
        const OjbMentionedBuild *build = builds->pdata[i];
        const int age = ojb_vm_line_compare(&build->vm, &ends->bad->vm);
        /* A reply that holds only an older banner answers the question of what worked. */
        const bool is_sighting = build->post == first->post
                                     ? build->sightings != first->sightings
                                     : build->sightings || build->precedes_failure;

        if (build == first || build->label.side || is_sighting ||
            build->vm.platform != first->vm.platform)
            continue;
        if (age > 0 && build->post == first->post && !first->label.side)
            *ends = (OjbReportEnds){ends->bad, build};
        else if (age < 0 && (!ends->good || ojb_vm_line_compare(&build->vm, &ends->good->vm) > 0))
            ends->good = build;
        else if (age == 0 && builds->len == 2 && build->post == first->post && !first->label.side)
            *ends = (OjbReportEnds){first, build, true};
    }
    if (ends->good && !ends->is_unordered)
        ojb_issue_note(
            report, "a guess: the report calls no build good, so the older one is taken as good");
}

OjbReportEnds ojb_builds_choose(const GPtrArray *builds, bool may_guess, OjbIssueFacts *report)
{
    OjbReportEnds ends = {0};

    for (unsigned i = 0; i < builds->len; i++) {
        const OjbMentionedBuild *build = builds->pdata[i];

        may_guess &= build->label.side != OJB_SIDE_GOOD;
        if ((!build->label.side || build->label.side == OJB_SIDE_BAD) &&
            (!ends.bad || is_nearer(builds, i, ends.bad)))
            ends.bad = build;
    }
    if (may_guess && ends.bad)
        guess(builds, &ends, report);
    for (unsigned i = 0; i < builds->len; i++) {
        const OjbMentionedBuild *build = builds->pdata[i];
        const char *why = NULL;

        if (build->label.side == OJB_SIDE_GOOD)
            why = objection(build, ends.bad);
        else if (build->label.side == OJB_SIDE_ASIDE)
            why = "it is a suspect, is untested, or has a fix or other options";
        else if (!build->label.side && build != ends.good && !ojb_builds_agree(build, ends.bad))
            why = "the report does not call it good, and names another failing build";
        if (why)
            ojb_issue_note(report, "the build at line %u of %s is not used: %s", build->from.line,
                           build->from.source, why);
        else if (build->label.side == OJB_SIDE_GOOD &&
                 (!ends.good || is_nearer(builds, i, ends.good)))
            ends.good = build;
    }
    return ends;
}
