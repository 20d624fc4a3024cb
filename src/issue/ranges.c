/* Makes one range for each component out of the written ranges and the two chosen builds. */

#include "ojbisect/base/sha.h"

#include "mentions.h"

#define MOST_COMPONENTS 32

typedef struct {
    const OjbMentions *mentions;
    OjbIssueFacts *report;
    OjbReportEnds ends;
} Resolver;

/* Gives a bare SHA the component that it has elsewhere in the report, or else the VM's. */
static void name_component(const Resolver *self, OjbComponentName *component, const char *a,
                           const char *b, const OjbQuote *from)
{
    GHashTableIter iter;
    void *sha;
    void *name;

    g_hash_table_iter_init(&iter, self->mentions->spellings);
    while (!*component->name && g_hash_table_iter_next(&iter, &sha, &name)) {
        if (ojb_sha_matches(sha, a) || ojb_sha_matches(sha, b))
            g_strlcpy(component->name, name, sizeof component->name);
    }
    if (!*component->name) {
        *component = (OjbComponentName){"openj9"};
        ojb_issue_note(self->report, "line %u of %s names no repository, so openj9 is assumed",
                       from->line, from->source);
    }
}

static bool is_at(const OjbFact *level, const char *sha)
{
    return level && ojb_sha_matches(level->value, sha);
}

/* Names the components of a build, and gives it the side that the lines around it imply. */
static void complete_build(const Resolver *self, OjbMentionedBuild *build)
{
    const GPtrArray *builds = self->mentions->builds;
    unsigned trailers = 0;
    unsigned company = 0;

    for (unsigned i = 0; i < build->levels->len; i++) {
        OjbLevel *level = &g_array_index(build->levels, OjbLevel, i);

        name_component(self, &level->component, level->sha.value, level->sha.value,
                       &level->sha.from);
    }
    for (unsigned i = 0; i < builds->len; i++) {
        const OjbMentionedBuild *other = builds->pdata[i];

        company += other->post == build->post;
        trailers += other->post == build->post && other->trailer;
    }
    /* The only banner of a report is of its failure, unless it is plainly labelled. */
    if (builds->len == 1 && build->vm.jdk && build->is_loose && !self->mentions->spans->len &&
        build->label.side != OJB_SIDE_BAD)
        build->label = (OjbWording){0};
    /* A line between two builds is about the upper one only if every build has such a line. */
    if (trailers == company && (company > 1 || (!build->label.side && builds->len > 1)))
        build->label.side = build->trailer;
    if (!build->label.side && builds->len > 1)
        build->label.side = ojb_marks_side_of(&self->mentions->marks, &build->vm);
    const bool is_bare = !build->label.side;
    for (unsigned i = 0; is_bare && i < self->mentions->spans->len; i++) {
        const OjbSpan *span = self->mentions->spans->pdata[i];
        const OjbFact *level = ojb_build_level(build, span->component);

        if (is_at(level, span->good) != is_at(level, span->bad) &&
            build->label.side != OJB_SIDE_BAD)
            build->label.side = is_at(level, span->bad) ? OJB_SIDE_BAD : OJB_SIDE_GOOD;
    }
}

static void conflict(OjbIssueRange *range, const char *what, const OjbFact *a, const OjbFact *b)
{
    g_free(range->conflict);
    range->conflict =
        g_strdup_printf("the report gives %s for %s, %s (line %u of %s) and %s (line %u of %s): "
                        "choose with --%s GOOD..BAD",
                        what, range->component, a->value, a->from.line, a->from.source, b->value,
                        b->from.line, b->from.source, range->component);
}

static void span_conflict(OjbIssueRange *range, const OjbSpan *span, const char *good,
                          const char *bad, const OjbQuote *from)
{
    g_autofree char *first = g_strdup_printf("%s..%s", span->good, span->bad);
    g_autofree char *second = g_strdup_printf("%s..%s", good, bad);

    conflict(range, "two ranges", &(OjbFact){first, span->from}, &(OjbFact){second, *from});
}

/* A later range replaces an earlier one if it keeps one of its ends, or says that it narrows it. */
static const OjbSpan *choose_span(const Resolver *self, OjbComponentName component,
                                  OjbIssueRange *range)
{
    static OjbPattern wider = {
        "(?i)\\b(?:full|whole|wider|entire|original) (?:\\w++ )?(?:range|diff|window)"};
    static OjbPattern elsewhere = {"(?i)^\\W*+(?:(?:the|my|a|proposed|it was) "
                                   ")*+(?:fix(?:e[sd])?|backport|unrelated)\\b(?! (?:link|range))|"
                                   "\\b(?:different|separate|another) "
                                   "(?:issue|bug|problem)|\\b(?:went away|disappeared|was fixed)"};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const OjbSpan *chosen = NULL;

    for (unsigned i = 0; i < self->mentions->spans->len; i++) {
        const OjbSpan *span = self->mentions->spans->pdata[i];
        const OjbWording lead = ojb_wording_read(span->lead);

        /* Replies quote the ranges before them. */
        if (!ojb_component_same(span->component, component) ||
            (!g_hash_table_add(seen, g_strdup_printf("%.7s%.7s", span->good, span->bad)) &&
             !lead.narrows))
            continue;
        const bool keeps_end = chosen && (ojb_sha_matches(span->good, chosen->good) ||
                                          ojb_sha_matches(span->bad, chosen->bad));
        if (ojb_pattern_match(&elsewhere, span->lead, NULL) ||
            (chosen && (ojb_pattern_match(&wider, span->lead, NULL) ||
                        (lead.side == OJB_SIDE_ASIDE && !keeps_end)))) {
            ojb_issue_note(self->report,
                           "the range at line %u of %s is not used: it is a wider one, or that of "
                           "a suspect, a fix or another failure",
                           span->from.line, span->from.source);
        } else if (!chosen || keeps_end || lead.narrows ||
                   ojb_pattern_match(&wider, chosen->lead, NULL)) {
            g_clear_pointer(&range->conflict, g_free);
            chosen = span;
        } else {
            span_conflict(range, chosen, span->good, span->bad, &span->from);
        }
    }
    return chosen;
}

/* Most later failures are of later nightlies, and would only widen a range that was written. */
static bool moves_end(const OjbMentionedBuild *build, const OjbSpan *span)
{
    if (!build)
        return false;
    const bool is_private = build->is_remark || (build->vm.jdk && !build->vm.day);

    return build->order >= span->order && build->label.side &&
           (build->label.side == OJB_SIDE_GOOD || build->label.narrows || is_private);
}

/* Sets the ends that the span gives, and unsets the builds' levels that give way to it. */
static void apply_span(const Resolver *self, OjbIssueRange *range, const OjbSpan *span,
                       const OjbFact **good, const OjbFact **bad)
{
    const OjbMentionedBuild *good_build = self->ends.good;
    const OjbMentionedBuild *bad_build = self->ends.bad;

    ojb_fact_set(&range->good, *span->good ? span->good : NULL, &span->from);
    ojb_fact_set(&range->bad, span->bad, &span->from);
    /* The link is written from bad to good. */
    if (is_at(*good, span->bad) && is_at(*bad, span->good))
        return;
    if (*good && *bad && !is_at(*good, span->good) && !is_at(*bad, span->bad) &&
        good_build->post == bad_build->post && good_build->post <= span->post &&
        bad_build->label.side && !ojb_wording_read(span->lead).narrows)
        span_conflict(range, span, (*good)->value, (*bad)->value, &(*good)->from);
    if (*good && (!moves_end(good_build, span) || (!bad_build && is_at(*good, span->bad))))
        *good = NULL;
    if (*bad && !moves_end(bad_build, span))
        *bad = NULL;
}

/* A short SHA is replaced by a longer spelling from the report, unless the longer ones disagree. */
static void lengthen(const Resolver *self, OjbFact *end)
{
    const char *longest = end->value;
    GHashTableIter iter;
    void *spelling;

    g_hash_table_iter_init(&iter, self->mentions->spellings);
    while (end->value && g_hash_table_iter_next(&iter, &spelling, NULL)) {
        if (g_str_has_prefix(spelling, longest))
            longest = spelling;
        else if (g_str_has_prefix(spelling, end->value) && !ojb_sha_matches(spelling, longest))
            return;
    }
    ojb_fact_set(end, longest, &end->from);
}

/* The level in a log. A log that shows two is a conflict. */
static const OjbFact *logged_level(const Resolver *self, OjbTextRole role,
                                   OjbComponentName component, OjbIssueRange *range)
{
    const OjbMentionedBuild *build = self->mentions->logged[role];
    const OjbFact *first = ojb_build_level(build, component);

    for (unsigned i = 0; first && !range->conflict && i < build->levels->len; i++) {
        const OjbLevel *level = &g_array_index(build->levels, OjbLevel, i);

        if (ojb_component_same(level->component, component) && !is_at(first, level->sha.value))
            conflict(range, "two builds in one log", first, &level->sha);
    }
    return first;
}

static void resolve(const Resolver *self, OjbComponentName component, OjbIssueRange *range)
{
    const OjbReportEnds *ends = &self->ends;
    OjbMentionedBuild *const *logged = self->mentions->logged;
    const OjbMentionedBuild *good_build =
        logged[OJB_TEXT_GOOD_BUILD] ? logged[OJB_TEXT_GOOD_BUILD] : ends->good;
    const bool is_logged = ojb_build_level(logged[OJB_TEXT_GOOD_BUILD], component) &&
                           ojb_build_level(logged[OJB_TEXT_BAD_BUILD], component);
    const OjbSpan *span = is_logged ? NULL : choose_span(self, component, range);
    const OjbFact *good = ojb_build_level(ends->good, component);
    const OjbFact *bad = ojb_build_level(ends->bad, component);

    if (span)
        apply_span(self, range, span, &good, &bad);
    if (logged[OJB_TEXT_GOOD_BUILD])
        good = logged_level(self, OJB_TEXT_GOOD_BUILD, component, range);
    if (logged[OJB_TEXT_BAD_BUILD])
        bad = logged_level(self, OJB_TEXT_BAD_BUILD, component, range);
    else if (!bad && !span)
        bad = logged_level(self, OJB_TEXT_REPORT, component, range);
    /* Two JDK versions never share a class library. */
    if (good && bad && strcmp(component.name, "jcl") == 0 && good_build->vm.jdk && component.jdk &&
        good_build->vm.jdk != component.jdk)
        ojb_issue_note(self->report, "the good build's jcl is not used: it is of JDK %u",
                       good_build->vm.jdk);
    else if (good)
        ojb_fact_set(&range->good, good->value, &good->from);
    if (bad)
        ojb_fact_set(&range->bad, bad->value, &bad->from);
    lengthen(self, &range->good);
    lengthen(self, &range->bad);
    if (ends->is_unordered && good && bad && !is_at(good, bad->value)) {
        conflict(range, "two builds without labels", good, bad);
        range->unordered[0] = g_strdup(good->value);
        range->unordered[1] = g_strdup(bad->value);
    }
    if (range->conflict) {
        ojb_fact_clear(&range->good);
        ojb_fact_clear(&range->bad);
    }
}

static void add_range(const Resolver *self, OjbComponentName component)
{
    GPtrArray *ranges = self->report->ranges;
    const char *jdk = self->report->jdk.value;

    if (ojb_issue_range(self->report, component.name) || ranges->len >= MOST_COMPONENTS)
        return;
    OjbIssueRange *range = g_new0(OjbIssueRange, 1);
    range->component = g_strdup(component.name);
    g_ptr_array_add(ranges, range);
    component.jdk = jdk ? (unsigned)g_ascii_strtoull(jdk, NULL, 10) : 0;
    resolve(self, component, range);
    if (!range->good.value && !range->bad.value && !range->conflict)
        g_ptr_array_remove_index(ranges, ranges->len - 1);
}

/* A banner that follows the ranges and fits none would mix two nightlies in one bad end. */
static bool is_later_sighting(const OjbMentionedBuild *build, const GPtrArray *spans)
{
    bool differs = false;

    for (unsigned i = 0; build && i < spans->len; i++) {
        const OjbSpan *span = spans->pdata[i];
        const OjbFact *level = ojb_build_level(build, span->component);

        if (build->post <= span->post || moves_end(build, span) || is_at(level, span->bad))
            return false;
        differs |= level != NULL;
    }
    return differs;
}

/* The report's JDK version is that of its first banner, which may be the good build's. */
static void take_jdk_of_bad_end(const OjbReportEnds *ends, OjbIssueFacts *report)
{
    if (!ends->good || !ends->bad || !ends->bad->vm.jdk || !ends->good->vm.jdk ||
        ends->good->vm.jdk == ends->bad->vm.jdk)
        return;
    g_autofree char *jdk = g_strdup_printf("%u", ends->bad->vm.jdk);
    ojb_fact_set(&report->jdk, jdk, &ends->bad->from);
}

void ojb_ranges_resolve(OjbMentions *mentions, OjbIssueFacts *report)
{
    const GPtrArray *spans = mentions->spans;
    OjbMentionedBuild *const *logged = mentions->logged;
    Resolver self = {mentions, report};

    if (mentions->directive.value)
        ojb_directive_apply(mentions, report);
    for (unsigned i = 0; i < spans->len; i++) {
        OjbSpan *span = spans->pdata[i];

        name_component(&self, &span->component, span->good, span->bad, &span->from);
    }
    for (unsigned i = 0; i < mentions->builds->len; i++)
        complete_build(&self, mentions->builds->pdata[i]);
    self.ends = ojb_builds_choose(
        mentions->builds,
        !spans->len && !logged[OJB_TEXT_GOOD_BUILD] && !logged[OJB_TEXT_BAD_BUILD], report);
    if (is_later_sighting(self.ends.bad, spans))
        self.ends.bad = NULL;
    take_jdk_of_bad_end(&self.ends, report);

    const OjbMentionedBuild *named[] = {self.ends.bad, self.ends.good, logged[OJB_TEXT_BAD_BUILD],
                                        logged[OJB_TEXT_GOOD_BUILD], logged[OJB_TEXT_REPORT]};
    add_range(&self, (OjbComponentName){"openj9"});
    add_range(&self, (OjbComponentName){"omr"});
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        for (unsigned k = 0; named[i] && k < named[i]->levels->len; k++)
            add_range(&self, g_array_index(named[i]->levels, OjbLevel, k).component);
    }
    for (unsigned i = 0; i < spans->len; i++)
        add_range(&self, ((OjbSpan *)spans->pdata[i])->component);
    ojb_marks_choose(&mentions->marks, self.ends.bad, report);
    if (mentions->unused.value)
        ojb_issue_note(report, "the comparison at line %u of %s is not used: '%s' is not two SHAs",
                       mentions->unused.from.line, mentions->unused.from.source,
                       mentions->unused.value);
}
