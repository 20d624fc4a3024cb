/* Makes one range for each component out of the written ranges and the two chosen builds. */

#include "mentions.h"

#define MOST_COMPONENTS 32

typedef struct {
    const OjbMentions *mentions;
    OjbEnds ends;
    OjbIssueFacts *report;
    unsigned jdk;
} Resolver;

/* Gives a bare SHA the component that it has elsewhere in the report, or else the VM's. */
static void name_component(const Resolver *self, OjbComponentName *component, const char *a,
                           const char *b, const OjbQuote *from)
{
    const OjbMentions *mentions = self->mentions;

    for (unsigned i = 0; i < mentions->builds->len && !*component->name; i++) {
        const GArray *levels = ((OjbMentionedBuild *)mentions->builds->pdata[i])->levels;

        for (unsigned k = 0; k < levels->len && !*component->name; k++) {
            const OjbMentionLevel *level = &g_array_index(levels, OjbMentionLevel, k);

            if (ojb_sha_same(level->sha.value, a) || ojb_sha_same(level->sha.value, b))
                *component = level->component;
        }
    }
    for (unsigned i = 0; i < mentions->spans->len && !*component->name; i++) {
        const OjbMentionSpan *span = mentions->spans->pdata[i];

        if (ojb_sha_same(span->good, a) || ojb_sha_same(span->bad, b))
            *component = span->component;
    }
    if (!*component->name) {
        g_autofree char *place = ojb_quote_place(from);

        *component = (OjbComponentName){"openj9"};
        ojb_issue_note(self->report, "%s names no repository, so openj9 is assumed", place);
    }
}

static void name_components(const Resolver *self)
{
    for (unsigned i = 0; i < self->mentions->spans->len; i++) {
        OjbMentionSpan *span = self->mentions->spans->pdata[i];

        name_component(self, &span->component, span->good, span->bad, &span->from);
    }
    for (unsigned i = 0; i < self->mentions->builds->len; i++) {
        const GArray *levels = ((OjbMentionedBuild *)self->mentions->builds->pdata[i])->levels;

        for (unsigned k = 0; k < levels->len; k++) {
            OjbMentionLevel *level = &g_array_index(levels, OjbMentionLevel, k);

            name_component(self, &level->component, level->sha.value, level->sha.value,
                           &level->sha.from);
        }
    }
}

static void conflict(OjbIssueRange *range, const char *what, const char *first,
                     const OjbQuote *first_from, const char *second, const OjbQuote *second_from)
{
    g_autofree char *first_place = ojb_quote_place(first_from);
    g_autofree char *second_place = ojb_quote_place(second_from);

    g_free(range->conflict);
    range->conflict = g_strdup_printf("the report gives %s for %s, %s (%s) and %s (%s): choose "
                                      "with --%s GOOD..BAD",
                                      what, range->component, first, first_place, second,
                                      second_place, range->component);
}

static void span_conflict(OjbIssueRange *range, const OjbMentionSpan *span, const char *good,
                          const char *bad, const OjbQuote *from)
{
    g_autofree char *first = g_strdup_printf("%s..%s", span->good, span->bad);
    g_autofree char *second = g_strdup_printf("%s..%s", good, bad);

    conflict(range, "two ranges", first, &span->from, second, from);
}

static const OjbFact *level_of(const Resolver *self, const OjbMentionedBuild *build,
                               const char *name)
{
    OjbComponentName component = {.jdk = self->jdk};

    g_strlcpy(component.name, name, sizeof component.name);
    return build ? ojb_build_level(build, component) : NULL;
}

static bool is_at(const OjbFact *level, const char *sha)
{
    return level && ojb_sha_same(level->value, sha);
}

/* Replies quote the ranges before them. */
static bool is_repeated(const GPtrArray *spans, unsigned index)
{
    const OjbMentionSpan *span = spans->pdata[index];

    for (unsigned i = 0; i < index; i++) {
        const OjbMentionSpan *earlier = spans->pdata[i];

        if (strcmp(earlier->component.name, span->component.name) == 0 &&
            ojb_sha_same(earlier->good, span->good) && ojb_sha_same(earlier->bad, span->bad))
            return true;
    }
    return false;
}

/* A later range replaces an earlier one if it keeps one of its ends, or says that it narrows it. */
static const OjbMentionSpan *choose_span(const Resolver *self, OjbIssueRange *range)
{
    const OjbMentionSpan *chosen = NULL;

    for (unsigned i = 0; i < self->mentions->spans->len; i++) {
        const OjbMentionSpan *span = self->mentions->spans->pdata[i];
        g_autofree char *place = ojb_quote_place(&span->from);

        if (strcmp(span->component.name, range->component) != 0 ||
            (span->component.jdk && self->jdk && span->component.jdk != self->jdk))
            continue;
        const bool same_good = chosen && ojb_sha_same(span->good, chosen->good);
        const bool same_bad = chosen && ojb_sha_same(span->bad, chosen->bad);
        if (span->wording.is_elsewhere) {
            ojb_issue_note(self->report, "the range at %s is not used: it is %s", place,
                           "about a fix or another failure");
        } else if (!chosen) {
            chosen = span;
        } else if (is_repeated(self->mentions->spans, i) && !span->wording.narrows) {
            continue;
        } else if (span->wording.widens ||
                   (span->wording.side == OJB_SIDE_ASIDE && !same_good && !same_bad)) {
            ojb_issue_note(self->report, "the range at %s is not used: it is %s", place,
                           span->wording.widens ? "a wider one" : "about a suspect or a fix");
        } else if (same_good != same_bad ||
                   (!same_good && (span->wording.narrows || chosen->wording.widens))) {
            ojb_issue_note(self->report, "%s %s..%s gives way to the range at %s", range->component,
                           chosen->good, chosen->bad, place);
            g_clear_pointer(&range->conflict, g_free);
            chosen = span;
        } else if (!same_good) {
            span_conflict(range, chosen, span->good, span->bad, &span->from);
        }
    }
    return chosen;
}

/* Whether a build that is tested after a range was written moves an end of it. */
static bool moves_end(const OjbMentionedBuild *build, const OjbMentionSpan *span)
{
    if (build->role != OJB_TEXT_REPORT)
        return true;
    if (build->order < span->order || !build->wording.side)
        return false;
    /* Most later failures are of later nightlies, and would only widen the range. */
    const bool is_private = build->is_remark || (build->jdk && !build->date);
    return build->wording.side == OJB_SIDE_GOOD ||
           (!build->wording.is_repeat &&
            (build->wording.narrows || build->wording.is_edge || is_private));
}

static void combine(const Resolver *self, OjbIssueRange *range, const OjbMentionSpan *span,
                    const OjbFact *good, const OjbFact *bad)
{
    const OjbMentionedBuild *good_build = self->ends.good;
    const OjbMentionedBuild *bad_build = self->ends.bad;
    const bool reversed = is_at(good, span->bad) && is_at(bad, span->good);

    ojb_fact_set(&range->good, reversed ? span->bad : span->good, &span->from);
    ojb_fact_set(&range->bad, reversed ? span->good : span->bad, &span->from);
    if (reversed && !ojb_sha_same(span->good, span->bad)) {
        ojb_issue_note(self->report, "the range of %s is written from bad to good",
                       range->component);
        return;
    }
    if (good && bad && !is_at(good, span->good) && !is_at(bad, span->bad) &&
        good_build->post == bad_build->post && good_build->post <= span->post &&
        bad_build->wording.side && !span->wording.narrows && !good_build->wording.narrows &&
        !bad_build->wording.narrows) {
        span_conflict(range, span, good->value, bad->value, &good->from);
        return;
    }
    if (good && !is_at(good, span->good) && moves_end(good_build, span))
        ojb_fact_set(&range->good, good->value, &good->from);
    if (bad && !is_at(bad, span->bad) && moves_end(bad_build, span))
        ojb_fact_set(&range->bad, bad->value, &bad->from);
}

/* An abbreviation gives way to a longer one, unless the longer ones disagree. */
static void lengthen(const Resolver *self, OjbFact *end)
{
    const char *longest = end->value;
    GHashTableIter iter;
    void *spelling;

    for (unsigned pass = 0; end->value && pass < 2; pass++) {
        g_hash_table_iter_init(&iter, self->mentions->spellings);
        while (g_hash_table_iter_next(&iter, &spelling, NULL)) {
            if (g_str_has_prefix(spelling, longest))
                longest = spelling;
            else if (g_str_has_prefix(spelling, end->value) && !ojb_sha_same(spelling, longest))
                return;
        }
    }
    char *copy = g_strdup(longest);
    g_free(end->value);
    end->value = copy;
}

/* A test job prints the commit of its tests apart from any banner. */
static bool resolve_tests(const Resolver *self, OjbIssueRange *range)
{
    const OjbFact *fetched = self->mentions->test_sources;
    const OjbFact *good = &fetched[OJB_TEXT_GOOD_BUILD];
    const OjbFact *bad =
        &fetched[fetched[OJB_TEXT_BAD_BUILD].value ? OJB_TEXT_BAD_BUILD : OJB_TEXT_REPORT];

    ojb_fact_set(&range->good, good->value, &good->from);
    ojb_fact_set(&range->bad, bad->value, &bad->from);
    return good->value || bad->value;
}

static void resolve(const Resolver *self, OjbIssueRange *range)
{
    const OjbEnds *ends = &self->ends;
    const OjbMentionSpan *span = choose_span(self, range);
    const OjbFact *good = level_of(self, ends->good, range->component);
    const OjbFact *bad = level_of(self, ends->bad, range->component);
    const OjbFact *one = level_of(self, ends->doubtful[0], range->component);
    const OjbFact *other = level_of(self, ends->doubtful[1], range->component);

    if (!span && strcmp(range->component, "aqa-tests") == 0 && resolve_tests(self, range))
        return;
    if (good && bad && ends->good->jdk && ends->bad->jdk && ends->good->jdk != ends->bad->jdk &&
        strcmp(range->component, "jcl") == 0) {
        ojb_issue_note(self->report, "the good build's jcl is not used: it is of JDK %u",
                       ends->good->jdk);
        good = NULL;
    }
    if (good && bad && ends->good->role != OJB_TEXT_REPORT && ends->bad->role != OJB_TEXT_REPORT) {
        g_clear_pointer(&range->conflict, g_free);
        span = NULL;
    }
    if (span) {
        combine(self, range, span, good, bad);
    } else {
        if (good)
            ojb_fact_set(&range->good, good->value, &good->from);
        if (bad)
            ojb_fact_set(&range->bad, bad->value, &bad->from);
    }
    if (one && other && !is_at(one, other->value))
        conflict(range, "two builds without labels", one->value, &one->from, other->value,
                 &other->from);
    if (range->conflict) {
        ojb_fact_clear(&range->good);
        ojb_fact_clear(&range->bad);
    }
    lengthen(self, &range->good);
    lengthen(self, &range->bad);
}

static void add_range(const Resolver *self, const char *component)
{
    GPtrArray *ranges = self->report->ranges;

    if (ojb_issue_range(self->report, component) || ranges->len >= MOST_COMPONENTS)
        return;
    OjbIssueRange *range = g_new0(OjbIssueRange, 1);
    range->component = g_strdup(component);
    g_ptr_array_add(ranges, range);
    resolve(self, range);
    if (!range->good.value && !range->bad.value && !range->conflict)
        g_ptr_array_remove_index(ranges, ranges->len - 1);
}

static void add_ranges_of(const Resolver *self, const OjbMentionedBuild *build)
{
    for (unsigned i = 0; build && i < build->levels->len; i++)
        add_range(self, g_array_index(build->levels, OjbMentionLevel, i).component.name);
}

/* A banner that follows the ranges and fits none would mix two nightlies in one bad end. */
static bool is_later_sighting(const Resolver *self)
{
    const OjbMentionedBuild *build = self->ends.bad;
    bool differs = false;

    for (unsigned i = 0; build && i < self->mentions->spans->len; i++) {
        const OjbMentionSpan *span = self->mentions->spans->pdata[i];
        const OjbFact *level = ojb_build_level(build, span->component);

        if (build->post <= span->post || moves_end(build, span) || is_at(level, span->bad))
            return false;
        differs |= level != NULL;
    }
    return differs;
}

void ojb_ranges_resolve(OjbMentions *mentions, OjbIssueFacts *report)
{
    Resolver self = {mentions, .report = report};

    if (report->jdk.value)
        self.jdk = (unsigned)g_ascii_strtoull(report->jdk.value, NULL, 10);
    name_components(&self);
    self.ends = ojb_builds_choose(mentions, report);
    if (is_later_sighting(&self))
        self.ends.bad = NULL;
    add_range(&self, "openj9");
    add_range(&self, "omr");
    add_ranges_of(&self, self.ends.bad);
    add_ranges_of(&self, self.ends.good);
    for (unsigned i = 0; i < mentions->spans->len; i++)
        add_range(&self, ((OjbMentionSpan *)mentions->spans->pdata[i])->component.name);
    add_range(&self, "aqa-tests");
    for (unsigned i = 0; i < mentions->unused->len; i++) {
        const OjbFact *compared = mentions->unused->pdata[i];
        g_autofree char *place = ojb_quote_place(&compared->from);

        ojb_issue_note(report, "the comparison at %s is not used: '%s' is not two SHAs", place,
                       compared->value);
    }
}
