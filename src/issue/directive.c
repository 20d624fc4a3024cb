/* The line "ojbisect: openj9 A..B omr C..D", with which anyone can settle the ends of a thread. */

#include "mentions.h"

#define SHA "([[:xdigit:]]{7,64})"
#define PART                                                                                       \
    "\\G[\\s,;]*+(?:--)?(?:(good|bad)[\\s=:]++([\\w.+/-]*\\w)|([a-z][\\w-]{0,46})[\\s=:]++(?:" SHA \
    "?(\\.{2,3}|\xe2\x80\xa6))?" SHA ")(?![\\w-])"

static OjbPattern part = {"(?i)" PART};

/* Sets *kind too. NULL if the text is no release, JDK update or date. */
static char *parse_version(const char *text, unsigned *kind)
{
    for (*kind = 0; *kind < OJB_VERSION_KINDS; ++*kind) {
        char *value = ojb_version_parse((OjbVersionKind)*kind, text);

        if (value)
            return value;
    }
    return NULL;
}

static bool is_well_formed(const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    unsigned kind = 0;
    int end = 0;

    for (ojb_pattern_match(&part, text, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *given = ojb_match_text(match, 2);
        g_autofree char *version = given ? parse_version(given, &kind) : NULL;

        if (given && !version)
            return false;
        g_match_info_fetch_pos(match, 0, NULL, &end);
    }
    return end > 0 && !text[end + (int)strspn(text + end, ". ")];
}

bool ojb_directive_line(OjbMentions *self, const OjbIssueLine *line)
{
    static OjbPattern form = {"(?i)^[-#\\s]*+@?ojbisect:\\s*+(.++)"};
    static OjbPattern attempt = {"(?i)^(?:(?:good|bad) \\S*\\d|[\\w-]++[\\s=:]++\\S*\\.\\.)"};

    if (line->role != OJB_TEXT_REPORT || line->kind == OJB_LINE_OUTPUT ||
        !strcasestr(line->text, "ojbisect"))
        return false;
    g_autofree char *words = ojb_wording_plain(line->text);
    g_autofree char *text = ojb_pattern_find(&form, words);
    /* Our own error messages begin in the same way, and people paste them. */
    if (!text || (!is_well_formed(text) && !ojb_pattern_match(&attempt, text, NULL)))
        return false;
    const OjbQuote from = ojb_line_quote(line);
    if (!line->is_quoted)
        ojb_fact_set(&self->directive, text, &from);
    return true;
}

static void add_span(OjbMentions *self, const GMatchInfo *match, const char *name)
{
    g_autofree char *good = ojb_match_text(match, 4);
    g_autofree char *dots = ojb_match_text(match, 5);
    g_autofree char *bad = ojb_match_text(match, 6);
    g_autofree char *older = g_ascii_strdown(good ? good : dots ? "" : bad, -1);
    g_autofree char *newer = g_ascii_strdown(bad, -1);
    OjbSpan span = {ojb_component_of_repository(name), .from = self->directive.from};

    g_strlcpy(span.good, older, sizeof span.good);
    g_strlcpy(span.bad, newer, sizeof span.bad);
    g_ptr_array_add(self->spans, g_memdup2(&span, sizeof span));
}

void ojb_directive_apply(OjbMentions *self, OjbIssueFacts *report)
{
    const OjbFact *directive = &self->directive;
    g_autoptr(GMatchInfo) match = NULL;

    ojb_mentions_forget_builds(self);
    ojb_marks_clear(&self->marks);
    ojb_fact_clear(&self->unused);
    g_ptr_array_set_size(self->spans, 0);
    g_clear_pointer(&self->logged[OJB_TEXT_REPORT], ojb_build_free);
    /* Its author found the rest of the thread misleading, so that is not used as a fallback. */
    if (!is_well_formed(directive->value)) {
        ojb_issue_note(
            report,
            "line %u of %s cannot be read, so no ends are taken: write it as in 'ojbisect: openj9 "
            "SHA..SHA omr SHA..SHA' or 'ojbisect: good 0.41.0 bad 2024-05-07'",
            directive->from.line, directive->from.source);
        return;
    }
    for (ojb_pattern_match(&part, directive->value, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *side = ojb_match_text(match, 1);
        g_autofree char *text = ojb_match_text(match, side ? 2 : 3);
        unsigned kind = 0;
        g_autofree char *version = side ? parse_version(text, &kind) : NULL;

        if (version)
            ojb_fact_set(g_ascii_tolower(*side) == 'g' ? &report->versions[kind].good
                                                       : &report->versions[kind].bad,
                         version, &directive->from);
        else
            add_span(self, match, text);
    }
}
