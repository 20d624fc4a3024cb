/* Picks the good and the bad build among those that a report mentions. */

#include "mentions.h"

#define MOST_LEVELS 32

static void level_clear(void *level)
{
    ojb_fact_clear(&((OjbMentionLevel *)level)->sha);
}

OjbMentionedBuild *ojb_build_new(const OjbIssueLine *line)
{
    OjbMentionedBuild *build = g_new0(OjbMentionedBuild, 1);

    build->levels = g_array_new(FALSE, FALSE, sizeof(OjbMentionLevel));
    g_array_set_clear_func(build->levels, level_clear);
    build->role = line->role;
    build->post = line->post;
    build->order = line->order;
    return build;
}

void ojb_build_free(void *build)
{
    if (build)
        g_array_unref(((OjbMentionedBuild *)build)->levels);
    g_free(build);
}

static const OjbMentionLevel *level_at(const OjbMentionedBuild *build, unsigned index)
{
    return &g_array_index(build->levels, OjbMentionLevel, index);
}

void ojb_build_add(OjbMentionedBuild *build, OjbComponentName component, const char *sha,
                   const OjbQuote *from)
{
    OjbMentionLevel level = {component};

    if (build->levels->len >= MOST_LEVELS)
        return;
    ojb_fact_set(&level.sha, sha, from);
    g_array_append_val(build->levels, level);
}

const OjbFact *ojb_build_level(const OjbMentionedBuild *build, OjbComponentName component)
{
    for (unsigned i = 0; i < build->levels->len; i++) {
        const OjbMentionLevel *level = level_at(build, i);

        if (strcmp(level->component.name, component.name) == 0 &&
            (!component.jdk || !level->component.jdk || level->component.jdk == component.jdk))
            return &level->sha;
    }
    return NULL;
}

bool ojb_builds_agree(const OjbMentionedBuild *a, const OjbMentionedBuild *b)
{
    for (unsigned i = 0; i < a->levels->len; i++) {
        const OjbFact *other = ojb_build_level(b, level_at(a, i)->component);

        if (other && !ojb_sha_same(other->value, level_at(a, i)->sha.value))
            return false;
    }
    return true;
}

void ojb_build_absorb(OjbMentionedBuild *build, const OjbMentionedBuild *other)
{
    for (unsigned i = 0; i < other->levels->len; i++) {
        const OjbMentionLevel *level = level_at(other, i);

        if (!ojb_build_level(build, level->component))
            ojb_build_add(build, level->component, level->sha.value, &level->sha.from);
    }
    build->is_under_test |= other->is_under_test;
    build->date = build->date ? build->date : other->date;
    build->jdk = build->jdk ? build->jdk : other->jdk;
}

static void set_aside(OjbMentionedBuild *build, OjbIssueFacts *report, const char *why)
{
    g_autofree char *place = ojb_quote_place(&level_at(build, 0)->sha.from);

    ojb_issue_note(report, "the build at %s is not used: %s", place, why);
    build->wording.side = OJB_SIDE_ASIDE;
}

static void set_pair(OjbMentionedBuild *good, OjbMentionedBuild *bad)
{
    good->wording.side = OJB_SIDE_GOOD;
    bad->wording.side = OJB_SIDE_BAD;
    good->wording.is_edge = bad->wording.is_edge = true;
}

/* Two builds with no labels of their own. False if they seem to be the ends, in unknown order. */
static bool label_pair(OjbMentionedBuild *a, OjbMentionedBuild *b, bool alone,
                       OjbIssueFacts *report)
{
    const bool shared =
        a->heading && a->heading == b->heading && a->wording.side == b->wording.side;
    const bool dated = a->date && b->date && a->date != b->date;
    /* Banners that each come with a failure are two sightings of it. */
    const bool bare = alone && !a->wording.side && !b->wording.side && a->jdk == b->jdk &&
                      a->platform == b->platform && a->failures_before == b->failures_before;

    if (shared && a->wording.opening != a->wording.side) {
        set_pair(a->wording.opening == OJB_SIDE_GOOD ? a : b,
                 a->wording.opening == OJB_SIDE_GOOD ? b : a);
    } else if ((shared && a->wording.is_pair) || (bare && dated)) {
        const bool swap = dated && a->date > b->date;

        set_pair(swap ? b : a, swap ? a : b);
        ojb_issue_note(report, "two builds have no labels, so the %s one is taken as good",
                       dated ? "older" : "first");
    } else if (bare) {
        return false;
    }
    return true;
}

/* A build that has no label is good if it sits at the start of a range and at the end of none. */
static OjbSide side_by_spans(const OjbMentionedBuild *build, const GPtrArray *spans)
{
    OjbSide side = OJB_SIDE_NONE;

    for (unsigned i = 0; i < spans->len; i++) {
        const OjbMentionSpan *span = spans->pdata[i];
        const OjbFact *level = ojb_build_level(build, span->component);

        if (!level || ojb_sha_same(span->good, span->bad))
            continue;
        if (ojb_sha_same(level->value, span->bad))
            return OJB_SIDE_BAD;
        if (ojb_sha_same(level->value, span->good))
            side = OJB_SIDE_GOOD;
    }
    return side;
}

/* In a list of results that turns from good to bad once, or back, the ends lie at the turn. */
static void mark_turn(OjbMentionedBuild **builds, unsigned count)
{
    unsigned turns = 0;
    unsigned turn = 0;

    for (unsigned i = 0; i < count; i++) {
        const OjbWording *wording = &builds[i]->wording;

        if (wording->is_edge || (wording->side != OJB_SIDE_GOOD && wording->side != OJB_SIDE_BAD))
            return;
        if (i > 0 && wording->side != builds[i - 1]->wording.side) {
            turns++;
            turn = i;
        }
    }
    if (turns == 1 && count > 2)
        builds[turn - 1]->wording.is_edge = builds[turn]->wording.is_edge = true;
}

/* Labels the `count` builds of one post. */
static void label_post(OjbMentionedBuild **builds, unsigned count, const OjbMentions *mentions,
                       OjbEnds *ends, OjbIssueFacts *report)
{
    const bool trailing =
        builds[count - 1]->trailer && builds[0]->trailer && (count > 1 || !builds[0]->wording.side);

    for (unsigned i = 0; i < count; i++) {
        OjbWording *wording = &builds[i]->wording;

        /* The only banner of a report is of its failure, unless it is plainly labelled. */
        if (wording->is_loose && mentions->builds->len == 1 && builds[i]->jdk)
            wording->side = wording->opening = OJB_SIDE_NONE;
        if (trailing && builds[i]->trailer != OJB_SIDE_ASIDE)
            wording->side = wording->opening = builds[i]->trailer;
        if (!wording->side && count > 1)
            wording->side = wording->opening = builds[i]->outcome;
        if (!wording->side)
            wording->side = wording->opening = side_by_spans(builds[i], mentions->spans);
    }
    mark_turn(builds, count);
    for (unsigned i = 0; i + 1 < count; i++) {
        if (!builds[i]->is_under_test && !builds[i + 1]->is_under_test &&
            !label_pair(builds[i], builds[i + 1], count == 2 && !mentions->spans->len, report) &&
            mentions->builds->len == 2) {
            ends->doubtful[0] = builds[i];
            ends->doubtful[1] = builds[i + 1];
        }
    }
}

/* Whether `later`, which the text mentions after `known`, is the tighter bad end. */
static bool is_better_bad(const OjbMentionedBuild *later, const OjbMentionedBuild *known,
                          bool bisecting)
{
    if (later->is_under_test != known->is_under_test && later->post == known->post)
        return later->is_under_test;
    /* A sentence before a report's own banner is mostly about an earlier failure. */
    if (later->jdk && known->is_remark && !known->wording.is_edge && !bisecting &&
        later->post == known->post)
        return true;
    if (later->wording.side && later->date && later->date < known->date)
        return true;
    if ((later->wording.is_repeat || later->wording.widens) && !later->wording.is_edge)
        return false;
    if (later->wording.narrows && later->wording.side)
        return true;
    if (later->wording.is_edge != known->wording.is_edge && later->wording.is_edge)
        return true;
    if (later->date && known->date && later->date != known->date && later->wording.side)
        return later->date < known->date;
    return later->wording.side && (bisecting || !known->wording.side) && !known->wording.is_edge;
}

static bool is_better_good(const OjbMentionedBuild *later, const OjbMentionedBuild *known)
{
    if (later->date && known->date && later->date != known->date)
        return later->date > known->date;
    return later->wording.is_edge || later->wording.narrows || later->post > known->post ||
           !known->wording.is_edge;
}

static OjbMentionedBuild *choose_bad(const GPtrArray *builds)
{
    OjbMentionedBuild *bad = NULL;
    bool bisecting = false;

    for (unsigned i = 0; i < builds->len; i++) {
        OjbMentionedBuild *build = builds->pdata[i];

        bisecting |= build->wording.side == OJB_SIDE_GOOD;
        if (build->role == OJB_TEXT_REPORT &&
            (build->wording.side == OJB_SIDE_BAD || !build->wording.side) &&
            (!bad || is_better_bad(build, bad, bisecting)))
            bad = build;
    }
    return bad;
}

/* Whether a build has the bad end's SHA in every component where both are known. */
static bool is_bad_end(const OjbMentionedBuild *build, const OjbMentionedBuild *bad,
                       const GPtrArray *spans)
{
    bool compared = false;

    for (unsigned i = 0; i < build->levels->len; i++) {
        const OjbMentionLevel *level = level_at(build, i);
        const OjbFact *fact = bad ? ojb_build_level(bad, level->component) : NULL;
        const char *end = fact ? fact->value : NULL;

        for (unsigned k = 0; k < spans->len && !fact; k++) {
            const OjbMentionSpan *span = spans->pdata[k];

            if (strcmp(span->component.name, level->component.name) == 0)
                end = span->bad;
        }
        /* Two JDK versions never share a class library. */
        if (!end || (bad && build->jdk && bad->jdk && build->jdk != bad->jdk &&
                     strcmp(level->component.name, "jcl") == 0))
            continue;
        if (!ojb_sha_same(end, level->sha.value))
            return false;
        compared = true;
    }
    return compared;
}

/* Builds of old commits that are made on one day come in any order. */
static bool is_too_new(const OjbMentionedBuild *good, const OjbMentionedBuild *bad)
{
    if (!bad->date || good->date <= bad->date)
        return false;
    return good->post != bad->post ||
           (good->wording.is_loose && good->date >> 32 > bad->date >> 32);
}

static OjbMentionedBuild *choose_good(const OjbMentions *mentions, const OjbMentionedBuild *bad,
                                      OjbIssueFacts *report)
{
    OjbMentionedBuild *good = NULL;

    for (unsigned i = 0; i < mentions->builds->len; i++) {
        OjbMentionedBuild *build = mentions->builds->pdata[i];

        if (build->role != OJB_TEXT_REPORT || build->wording.side != OJB_SIDE_GOOD)
            continue;
        if (is_bad_end(build, bad, mentions->spans))
            set_aside(build, report, "it passed, but has the same SHAs as the failing build");
        else if (bad && is_too_new(build, bad))
            set_aside(build, report, "it passed, but is newer than the failing build");
        else if (bad && bad->platform && build->platform && bad->platform != build->platform &&
                 !build->wording.is_edge)
            set_aside(build, report, "it passed, but on another platform");
        else if (!good || is_better_good(build, good))
            good = build;
    }
    return good;
}

/* The build that a log is of. Other JDKs may print their banners in it too. */
static const OjbMentionedBuild *choose_logged(const GPtrArray *builds, OjbTextRole role,
                                              OjbEnds *ends)
{
    OjbMentionedBuild *chosen = NULL;
    bool marked = false;

    for (unsigned i = 0; i < builds->len; i++) {
        const OjbMentionedBuild *build = builds->pdata[i];

        marked |= build->role == role && build->is_under_test;
    }
    for (unsigned i = 0; i < builds->len; i++) {
        OjbMentionedBuild *build = builds->pdata[i];

        if (build->role != role || build->is_under_test != marked)
            continue;
        if (chosen && !ojb_builds_agree(chosen, build)) {
            ends->doubtful[0] = chosen;
            ends->doubtful[1] = build;
        }
        chosen = chosen ? chosen : build;
    }
    return chosen;
}

OjbEnds ojb_builds_choose(OjbMentions *mentions, OjbIssueFacts *report)
{
    OjbMentionedBuild **builds = (OjbMentionedBuild **)mentions->builds->pdata;
    const unsigned count = mentions->builds->len;
    OjbEnds ends = {0};

    for (unsigned first = 0, end = 0; first < count; first = end) {
        while (end < count && builds[end]->post == builds[first]->post)
            end++;
        if (builds[first]->role == OJB_TEXT_REPORT)
            label_post(builds + first, end - first, mentions, &ends, report);
    }
    for (unsigned i = 0; i < count; i++) {
        if (builds[i]->wording.side == OJB_SIDE_ASIDE)
            set_aside(builds[i], report,
                      "it is a suspect, is untested, or has a fix or other options");
    }
    ends.bad = choose_logged(mentions->builds, OJB_TEXT_BAD_BUILD, &ends);
    ends.good = choose_logged(mentions->builds, OJB_TEXT_GOOD_BUILD, &ends);
    if (!ends.bad)
        ends.bad = choose_bad(mentions->builds);
    if (!ends.good)
        ends.good = choose_good(mentions, ends.bad, report);
    for (unsigned i = 0; i < count; i++) {
        if (builds[i] != ends.bad && builds[i]->role == OJB_TEXT_REPORT && !ends.doubtful[0] &&
            !builds[i]->wording.side && !ojb_builds_agree(builds[i], ends.bad))
            set_aside(builds[i], report,
                      "nothing calls it good, and another failing build is named");
    }
    return ends;
}
