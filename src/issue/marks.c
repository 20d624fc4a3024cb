#include "marks.h"

#include "respell.h"

#define MOST_MARKS 200
#define RESULT_BYTES 30
#define BUILD_NUMBER OJB_VERSION_KINDS
/* In lower case, "may" is far more often the verb. */
#define MONTH                                                                                      \
    "\\b(?!may)(?i:(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"                              \
    "(?:[a-z]{0,4}(?:ary|ber)|ch|il|e|y|ust|t)?)\\b\\.?"
#define DAY "\\b([0-3]?\\d)(?:st|nd|rd|th)?\\b"
#define SPOKEN_DATE "(?:" MONTH " " DAY "|" DAY "(?: of)? " MONTH ")(?:,? (20\\d\\d)\\b)?"

typedef struct {
    OjbVersionKind kind; /* or BUILD_NUMBER */
    char text[32];       /* as it was written */
    OjbSide side;
    bool needs_label; /* Without a side it may be any number. */
    OjbQuote from;
    unsigned post;
} Mark;

void ojb_marks_clear(OjbMarks *self)
{
    g_clear_pointer(&self->marks, g_array_unref);
}

/* The first date in a text. One without a year is at most a month after `reference`, if that is
 * valid. */
static bool read_date(const char *text, const GDate *reference, GDate *date)
{
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    static OjbPattern numeric = {
        "\\b(20[12]\\d)(?|[-/](\\d\\d)[-/](\\d\\d)|(\\d\\d)(\\d\\d))(?!\\d)"};
    static OjbPattern spoken = {SPOKEN_DATE};
    g_autoptr(GMatchInfo) digits = NULL;
    g_autoptr(GMatchInfo) words = NULL;
    unsigned year = 0;
    unsigned month = 0;
    unsigned day = 0;

    if (ojb_pattern_match(&spoken, text, &words)) {
        g_autofree char *before = ojb_match_text(words, 1);
        g_autofree char *after = ojb_match_text(words, 4);

        month = (unsigned)(strcasestr(months, before ? before : after) - months) / 3 + 1;
        day = ojb_match_number(words, before ? 2 : 3);
        year = ojb_match_number(words, 5);
    } else if (ojb_pattern_match(&numeric, text, &digits)) {
        year = ojb_match_number(digits, 1);
        month = ojb_match_number(digits, 2);
        day = ojb_match_number(digits, 3);
    }
    if (!year && month && reference && g_date_valid(reference)) {
        const int ahead = (int)month - (int)g_date_get_month(reference);

        year = g_date_get_year(reference) - (ahead > 1) + (ahead == -11);
    }
    if (!g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return false;
    g_date_set_dmy(date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    return true;
}

static unsigned day_number(const GDate *date)
{
    return g_date_get_year(date) * 10000U + g_date_get_month(date) * 100U + g_date_get_day(date);
}

void ojb_marks_find_year(OjbMarks *self, const char *raw)
{
    static OjbPattern whole = {"(20[12]\\d[-/]\\d\\d[-/]\\d\\d)"};

    if (g_date_valid(&self->reference) || !strstr(raw, "20") ||
        read_date(raw, NULL, &self->reference))
        return;
    /* The line's first date may be one without a year. */
    g_autofree char *later = ojb_pattern_find(&whole, raw);
    if (later)
        read_date(later, NULL, &self->reference);
}

void ojb_marks_read_row(const char *text, OjbVmLine *vm)
{
    static OjbPattern row = {"^\\W*?#(\\d{1,7})\\b"};
    g_autoptr(GMatchInfo) match = NULL;
    GDate date = {0};

    vm->number = ojb_pattern_match(&row, text, &match) ? ojb_match_number(match, 1) : 0;
    vm->day = vm->number && read_date(text, NULL, &date) ? day_number(&date) : 0;
}

/* Other programs have versions too, and "0.45" is as often a measurement. */
static bool is_ours(Mark *mark, const char *before, const char *clause)
{
    static OjbPattern ours = {"(?i)(?:j9|jdk|jre|java|semeru|runtimes?|edition|open(?=-))\\W{0,2}(?"
                              ":version |release |v)?$"};
    static OjbPattern other = {"(?:\\w[-_/:]|\\w[^.!?:]*? [A-Z]\\w++ (?:version )?)v?$"};
    static OjbPattern is_short = {"^0\\.\\d++$"};
    static OjbPattern topic = {"(?i)j9|release|version|grad(?:e|ing)"};

    mark->needs_label |= mark->kind == BUILD_NUMBER;
    if (mark->kind >= OJB_VERSION_DATE || ojb_pattern_match(&ours, before, NULL))
        return true;
    mark->needs_label |=
        ojb_pattern_match(&is_short, mark->text, NULL) && !ojb_pattern_match(&topic, clause, NULL);
    return !ojb_pattern_match(&other, before, NULL);
}

/* This waits for the end of the clause, where the label of a whole list may come. */
static void drop_unlabelled(GArray *marks, unsigned first)
{
    for (unsigned i = marks->len; i-- > first;) {
        const Mark *mark = &g_array_index(marks, Mark, i);

        if (mark->needs_label && !mark->side)
            g_array_remove_index(marks, i);
    }
}

static void read_clause(OjbMarks *self, const OjbIssueLine *line, const char *clause)
{
    static OjbPattern form = {
        "(?<![\\d.])(?:(?<release>0\\.[1-9]\\d(?:\\.\\d)?+|0\\.[89]\\.0)(?! ?(?:%|m?s\\b|sec))|"
        "(?<jdk>8u\\d{3}|[Uu]pdate "
        "[1-5]\\d[125]|1\\.8\\.0_\\d{3}|8\\.0\\.\\d{3}|[12]\\d\\.0\\.\\d\\d?)(?:\\.\\d)?|"
        "(?<![\\w/-])(?:(?<date>20[12]\\d(?:-\\d\\d-\\d\\d|/\\d\\d/"
        "\\d\\d|[01]\\d[0-3]\\d)|" SPOKEN_DATE ")|"
        "(?<number>\\d{2,6})(?![\\w/%])))(?!\\.?\\d)"};
    static const char *const groups[] = {"release", "jdk", "date", "number"};
    /* "It fails since we left 0.17" does not say that 0.17 fails. */
    static OjbPattern introduces = {
        "(?i)(?:^|[:(]|\\b(?:with|at|on|in|since|using|is|was|and|or|until|as of|good|bad))\\W*+"
        "(?:(?:the|build|nightly|of|release|version|openj9|semeru|jdk|java|v)\\W*+)*+$"};
    static OjbPattern brings = {"(?i)\\b(?:introduced|broken) in (?:\\w++ )?v?$"};
    static OjbPattern lists = {"(?i)^\\W*+(?:and|or)?\\W*+$"};
    g_autoptr(GMatchInfo) match = NULL;
    OjbSide previous = OJB_SIDE_NONE;
    const unsigned first = self->marks->len;
    unsigned list_start = first;
    bool had_suffix = false;
    int done = 0;

    for (ojb_pattern_match(&form, clause, &match);
         g_match_info_matches(match) && self->marks->len < MOST_MARKS;
         g_match_info_next(match, NULL)) {
        Mark mark = {.from = ojb_line_quote(line), .post = line->post};
        const int from = done;
        int start = 0;

        g_match_info_fetch_pos(match, 0, &start, &done);
        for (unsigned kind = 0; kind < G_N_ELEMENTS(groups) && !*mark.text; kind++) {
            g_autofree char *text = g_match_info_fetch_named(match, groups[kind]);

            mark.kind = (OjbVersionKind)kind;
            g_strlcpy(mark.text, text ? text : "", sizeof mark.text);
        }
        g_autofree char *before = g_strndup(clause + from, (size_t)(start - from));
        const OjbWording lead = ojb_wording_read(before);
        /* The words after a bracket are not about what is in it. */
        const bool in_brackets = clause[done] == ')' && !g_str_has_suffix(before, "(");
        const OjbSide after = in_brackets ? OJB_SIDE_NONE : ojb_wording_after(clause + done).side;
        /* Words that labelled the mark before this one do not label this one too. */
        const bool is_taken = had_suffix && lead.side == previous;
        if (!is_taken && (lead.side == OJB_SIDE_ASIDE ||
                          (!lead.is_implied && ojb_pattern_match(&introduces, before, NULL))))
            mark.side = lead.side;
        /* A commit that is said to bring the failure is a suspect, but such a release has it. */
        if (mark.side == OJB_SIDE_ASIDE && ojb_pattern_match(&brings, before, NULL))
            mark.side = OJB_SIDE_BAD;
        had_suffix = !mark.side && after;
        mark.side = had_suffix ? after : mark.side;
        /* One label covers a whole list, whether it comes before it or after it. */
        if (!ojb_pattern_match(&lists, before, NULL))
            list_start = self->marks->len;
        else if (!mark.side)
            mark.side = previous;
        for (unsigned i = list_start; !previous && i < self->marks->len; i++)
            g_array_index(self->marks, Mark, i).side = mark.side;
        previous = mark.side;
        mark.needs_label = line->kind != OJB_LINE_PROSE;
        if (is_ours(&mark, before, clause))
            g_array_append_val(self->marks, mark);
    }
    drop_unlabelled(self->marks, first);
}

bool ojb_marks_line(OjbMarks *self, const OjbIssueLine *line)
{
    static OjbPattern printed = {
        "^(?:openjdk|java) (?:version|\\d)|Runtime (?:Env|Open|Cert)|J9 VM |^[A-Z_]++="};

    /* People put short lists of results into code blocks. */
    if ((line->kind != OJB_LINE_PROSE &&
         (line->kind != OJB_LINE_PASTED || strlen(line->text) > RESULT_BYTES)) ||
        ojb_pattern_match(&printed, line->text, NULL))
        return false;
    g_autofree char *named = ojb_respell_versions(line->text);
    g_autofree char *words = ojb_wording_plain(named);
    g_auto(GStrv) clauses = ojb_wording_clauses(words);
    self->marks = self->marks ? self->marks : g_array_new(FALSE, FALSE, sizeof(Mark));
    const unsigned known = self->marks->len;
    bool labels = false;
    for (char **clause = clauses; *clause; clause++)
        read_clause(self, line, *clause);
    for (unsigned i = known; i < self->marks->len; i++)
        labels |= g_array_index(self->marks, Mark, i).side != OJB_SIDE_NONE;
    return labels;
}

/* NULL for a date whose year is not known. */
static char *value_of(const OjbMarks *self, const Mark *mark)
{
    GDate date = {0};

    if (mark->kind != OJB_VERSION_DATE)
        return mark->kind == BUILD_NUMBER ? g_strdup(mark->text)
                                          : ojb_version_parse(mark->kind, mark->text);
    if (!read_date(mark->text, &self->reference, &date))
        return NULL;
    g_autofree char *digits = g_strdup_printf("%u", day_number(&date));
    return ojb_version_parse(OJB_VERSION_DATE, digits);
}

/* NULL if the banner does not say. */
static char *value_in(const OjbVmLine *vm, OjbVersionKind kind)
{
    g_autofree char *digits = g_strdup_printf("%u", kind == BUILD_NUMBER ? vm->number : vm->day);

    if (kind == BUILD_NUMBER)
        return g_steal_pointer(&digits);
    return ojb_version_parse(kind, kind == OJB_VERSION_RELEASE ? vm->release
                                   : kind == OJB_VERSION_JDK   ? vm->update
                                                               : digits);
}

OjbSide ojb_marks_side_of(const OjbMarks *self, const OjbVmLine *vm)
{
    OjbSide side = OJB_SIDE_NONE;

    for (unsigned i = 0; self->marks && i < self->marks->len; i++) {
        const Mark *mark = &g_array_index(self->marks, Mark, i);
        g_autofree char *value =
            mark->side && mark->side != OJB_SIDE_ASIDE ? value_of(self, mark) : NULL;
        g_autofree char *own = value ? value_in(vm, mark->kind) : NULL;

        /* A build that passed once and failed once is a bad one. */
        if (own && strcmp(own, value) == 0)
            side = MAX(side, mark->side);
    }
    return side;
}

/* A release, update or day, with all that is said of it. */
typedef struct {
    OjbFact fact;
    OjbSide side;
    unsigned post;
} Version;

static void version_clear(void *version)
{
    ojb_fact_clear(&((Version *)version)->fact);
}

static int compare_versions(const void *a, const void *b)
{
    return strverscmp(((const Version *)a)->fact.value, ((const Version *)b)->fact.value);
}

/* Takes the value, which may be NULL. */
static void add_version(GArray *versions, Version version)
{
    for (unsigned i = 0; version.fact.value && i < versions->len; i++) {
        Version *known = &g_array_index(versions, Version, i);

        if (compare_versions(known, &version) == 0) {
            /*
             * The text below a title overrides it, since titles are terse. A remark about a fix
             * does not.
             */
            if (version.side && (!known->side || version.side != OJB_SIDE_ASIDE))
                known->side = version.side;
            g_clear_pointer(&version.fact.value, g_free);
        }
    }
    if (version.fact.value)
        g_array_append_val(versions, version);
}

/* The different ones of a kind that may be ends, the oldest first. */
static GArray *list_versions(const OjbMarks *self, OjbVersionKind kind,
                             const OjbMentionedBuild *bad, OjbIssueFacts *report)
{
    GArray *versions = g_array_new(FALSE, FALSE, sizeof(Version));
    const gint64 jdk = report->jdk.value ? g_ascii_strtoll(report->jdk.value, NULL, 10) : 0;

    g_array_set_clear_func(versions, version_clear);
    for (unsigned i = 0; self->marks && i < self->marks->len; i++) {
        const Mark *mark = &g_array_index(self->marks, Mark, i);
        char *value = mark->kind == kind ? value_of(self, mark) : NULL;

        if (mark->kind == kind && !value && mark->side == OJB_SIDE_GOOD)
            ojb_issue_note(report,
                           "'%s' at line %u of %s is not used, since nothing tells its year: give "
                           "it with --good",
                           mark->text, mark->from.line, mark->from.source);
        add_version(versions, (Version){{value, mark->from}, mark->side, mark->post});
    }
    /* A release is built long after its commits, so its build date cannot serve as an end. */
    if (bad && versions->len > 0 && !(kind == OJB_VERSION_DATE && *bad->vm.release))
        add_version(versions,
                    (Version){{value_in(&bad->vm, kind), bad->from}, OJB_SIDE_BAD, bad->post});
    for (unsigned i = versions->len; i-- > 0;) {
        const Version *version = &g_array_index(versions, Version, i);

        if (version->side == OJB_SIDE_ASIDE ||
            (kind == OJB_VERSION_JDK && jdk &&
             g_ascii_strtoll(version->fact.value, NULL, 10) != jdk))
            g_array_remove_index(versions, i);
    }
    g_array_sort(versions, compare_versions);
    /* A newer one that a reply merely names is a milestone, or the day of another failure. */
    while (versions->len > 1 && !g_array_index(versions, Version, versions->len - 1).side &&
           g_array_index(versions, Version, versions->len - 1).post >
               g_array_index(versions, Version, versions->len - 2).post)
        g_array_set_size(versions, versions->len - 1);
    return versions;
}

/* The bad end is the oldest that fails, and the good end the newest before it that passes. */
static void choose(const GArray *versions, OjbVersionKind kind, OjbIssueFacts *report)
{
    const Version *all = (const Version *)(void *)versions->data;
    const Version *good = NULL;
    const Version *bad = NULL;

    for (unsigned i = 0; i < versions->len && !bad; i++) {
        if (all[i].side == OJB_SIDE_GOOD)
            good = &all[i];
        else if (all[i].side == OJB_SIDE_BAD)
            bad = &all[i];
    }
    if (!bad && good && good + 1 < all + versions->len)
        bad = &all[versions->len - 1];
    if (!bad && !good && versions->len == 1 && kind != OJB_VERSION_DATE)
        bad = &all[0];
    /* Threads are full of dates, so only those of one post make a pair. */
    if (!good && versions->len == 2 && !all[0].side && all[1].side != OJB_SIDE_GOOD &&
        (kind != OJB_VERSION_DATE || all[0].post == all[1].post)) {
        good = &all[0];
        bad = &all[1];
        ojb_issue_note(report, "a guess: %s is taken as good, since it is older than %s",
                       good->fact.value, bad->fact.value);
    }
    if (good)
        ojb_fact_set(&report->versions[kind].good, good->fact.value, &good->fact.from);
    if (bad)
        ojb_fact_set(&report->versions[kind].bad, bad->fact.value, &bad->fact.from);
}

void ojb_marks_choose(const OjbMarks *self, const OjbMentionedBuild *bad, OjbIssueFacts *report)
{
    bool has_good = false;
    bool has_bad = false;

    for (unsigned i = 0; i < report->ranges->len; i++) {
        const OjbIssueRange *range = report->ranges->pdata[i];

        has_good |= range->good.value || range->conflict;
        has_bad |= range->bad.value || range->conflict;
    }
    for (unsigned kind = 0; kind < OJB_VERSION_KINDS && !(has_good && has_bad); kind++) {
        g_autoptr(GArray) versions = list_versions(self, (OjbVersionKind)kind, bad, report);

        choose(versions, (OjbVersionKind)kind, report);
    }
}
