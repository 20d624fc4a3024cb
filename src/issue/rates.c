/* How often the test fails, as people word it. */

#include "facts.h"
#include "wording.h"

#include <math.h>

#define MOST_RUNS 1000000

/* From the least to the most telling. */
enum {
    OTHER_OPTIONS = 1,
    OTHER_BUILD,
    ROUGH,
    COUNTED
};

#define COUNT "(?:[1-9]\\d{0,2}(?:,\\d{3})++|[1-9]\\d*+|0)"
#define START "(?<![\\w/.,#:-])"
#define SOME "(" COUNT "|once|twice|one|two|three|four|five|six|seven|eight|nine|ten|a single)"
#define ALL                                                                                        \
    "(?:about |around |roughly |~ ?)?(" COUNT "|two|three|four|five|six|seven|eight|nine|ten|"     \
    "twenty|thirty|forty|fifty|a hundred|a thousand)"
#define FAILURES                                                                                   \
    "(?:failures?|fails?|failed|crash(?:es|ed)?|repeats?|hangs?|hung|timeouts?|timed "             \
    "out|hits?|asserts?|assertions?|segfaults?|gpfs?|errors?|occurrences?|(?:wrong|bad|failed|"    \
    "failing) \\w++)"
#define RUNS "(?:runs|iterations|iters|times|attempts|tries|executions)"

static unsigned count_of(const GMatchInfo *match, int group)
{
    static const struct {
        const char *word;
        unsigned value;
    } words[] = {{"once", 1},   {"a single", 1},    {"one", 1},          {"twice", 2},
                 {"two", 2},    {"three", 3},       {"four", 4},         {"five", 5},
                 {"six", 6},    {"seven", 7},       {"eight", 8},        {"nine", 9},
                 {"ten", 10},   {"twenty", 20},     {"thirty", 30},      {"forty", 40},
                 {"fifty", 50}, {"a hundred", 100}, {"a thousand", 1000}};
    g_autofree char *text = ojb_match_text(match, group);

    for (size_t i = 0; text && i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(text, words[i].word) == 0)
            return words[i].value;
    }
    return ojb_match_number(match, group);
}

/* "30x", "5 x 20x", "12x x 5", "x200" and "100 iterations"; 0 if the text has none. */
static unsigned read_size(const char *text)
{
    static OjbPattern form = {
        "(?i)" START "(?|([1-9]\\d*+)(?:x| machines| nodes)? ?[x*] ?(\\d++)x?|(" COUNT
        ") ?x|x(" COUNT ")(?<!x86|x64)|(" COUNT ")[ -](?:\\w++ )?(?:runs?|iterations?|iters)|"
        "(?:ran|run)(?: \\w++){0,2}? (" COUNT ") times)\\b"};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(&form, text, &match))
        return 0;
    const uint64_t size = (uint64_t)ojb_match_number(match, 1) * MAX(ojb_match_number(match, 2), 1);
    return size <= MOST_RUNS ? (unsigned)size : 0;
}

/* "5/30", "1 in 50", "twice out of 100 runs" and "98/100 passed". */
static bool read_fraction(const char *text, OjbIssueRate *rate)
{
    static OjbPattern form = {
        "(?i)(\\b(?:on|since|from|until|by|of|tests:|jdk|java|versions?) |\\bpass(?:e[sd]| "
        "rate)?(?: is| of|:)? |"
        "success rate: )?" START SOME "(?: ?x| times?| runs?| iterations?| " FAILURES ")?"
        "(?: ?/ ?| (?:out of|in every|in|of|per|every)(?: the| an?)? )" ALL
        "x?(?![\\w/%]|\\.\\d|-\\d)"
        "(?:(?: " RUNS
        ")? (passe[sd]|pass\\b|succe)|( (?:sub)?tests| test ?cases| machines| platforms| "
        "days|[ -]bit| the (?!time)| seconds| minutes| threads))?"};
    static OjbPattern topic = {"(?i)fail|crash|repro|recreat|\\brate\\b|grind|\\bpass|\\bh[au]ng|"
                               "time.?out|occur|happen|\\bs(?:een|aw)\\b|\\bhits?\\b|intermittent|"
                               "frequency|default|assert|segf|segv|gpf|\\bbad\\b|\\brun "
                               "in\\b|[[:xdigit:]]{7} ?\\||\\b" RUNS "\\b"};
    static OjbPattern rate_of = {
        "(?i)\\b(?:rate|frequency|chance) of |fail\\w++ on \\S++ (?:out )?of "};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(&topic, text, NULL))
        return false;
    for (ojb_pattern_match(&form, text, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *before = ojb_match_text(match, 1);
        g_autofree char *passed = ojb_match_text(match, 4);
        g_autofree char *not_runs = ojb_match_text(match, 5);
        const bool passes = passed || (before && strchr("pPsS", *before) && before[1] != 'i');
        const unsigned some = count_of(match, 2);
        const unsigned all = count_of(match, 3);

        /* "since 5/30" is a date. */
        if (not_runs || some > all ||
            (before && !passes && !ojb_pattern_match(&rate_of, text, NULL)))
            continue;
        *rate = (OjbIssueRate){passes ? all - some : some, all};
        if (rate->failures > 0)
            return true;
    }
    return false;
}

/* "45 passed, 5 failed", or of `size` runs: "(2 failures)", "failed twice" and "all failed". */
static bool read_tally(const char *text, unsigned size, OjbIssueRate *rate)
{
    static OjbPattern all = {"(?i)\\ball (?:of them |\\d++ |" RUNS
                             " )*+failed|\\bfail(?:s|ed) (?:in |on )?(?:all|every)"};
    /* Group 1 counts the failures, and group 2 the passes. */
    static OjbPattern some = {"(?i)(?|^(?=.*?" START "(" COUNT ") (?:" RUNS " )?" FAILURES "\\b)"
                              "(?=.*?" START "(" COUNT ") (?:" RUNS
                              " )?pass(?:e[sd])\\b)(?!.*\\btests\\b)|" START
                              "(?<!that |this |previous |last |first |other )" SOME
                              " (?:of (?:them|which) |more )?" FAILURES "\\b|"
                              "\\b(?:failed|crashed|reproduced|hung|hit)(?: it| on| in)? " SOME
                              "(?:(?<=ce)| times?| runs?| iterations?)\\b)"};
    g_autoptr(GMatchInfo) match = NULL;

    if (ojb_pattern_match(&some, text, &match))
        *rate = (OjbIssueRate){count_of(match, 1), g_match_info_get_match_count(match) > 2
                                                       ? count_of(match, 1) + count_of(match, 2)
                                                       : size};
    else
        *rate = (OjbIssueRate){size, ojb_pattern_match(&all, text, NULL) ? size : 0};
    return rate->runs > 0;
}

/* "fails 5% of the time", "a failure rate of 1-3%" and "fails every time". */
static bool read_share(const char *text, OjbIssueRate *rate)
{
    static OjbPattern form = {
        "(?<![\\w.])(\\d{1,3}(?:\\.\\d{1,2})?)%?(?: ?(?:-|to) ?(\\d{1,3}(?:\\.\\d{1,2})?))? ?%"};
    static OjbPattern topic = {
        "(?i)(?:failure|fail|crash|repro\\w*+) rate|% (?:failure|repro)|"
        "(?:fail|crash|repro|hang|occur|happen).{0,80}% of (?:the )?(?:time|" RUNS
        ")|\\b(?:fails|reproduces|reproducible) (?:\\w++ |~)?[\\d.]++ ?%"};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(&topic, text, NULL) || !ojb_pattern_match(&form, text, &match))
        return false;
    g_autofree char *low = ojb_match_text(match, 1);
    g_autofree char *high = ojb_match_text(match, 2);
    const double percent =
        (g_ascii_strtod(low, NULL) + g_ascii_strtod(high ? high : low, NULL)) / 2;
    rate->failures = (unsigned)lround(100 * percent);
    for (rate->runs = 10000; rate->runs > 100 && rate->failures % 10 == 0; rate->runs /= 10)
        rate->failures /= 10;
    return true;
}

static void read_clause(OjbFactReader *self, const OjbIssueLine *line, const char *clause)
{
    static OjbPattern earlier = {"(?i)\\b(?:old(?:er)?|previous|earlier|good|baseline) (?:\\w++ )?"
                                 "(?:i?build|nightly|SDK|JDK|level|release)"};
    const unsigned size = read_size(clause);
    OjbIssueRate rate = {0};
    unsigned rank = COUNTED;

    if (size > 0 || self->grinder_post != line->post)
        self->grinder_size = size;
    self->grinder_post = line->post;
    if (!read_fraction(clause, &rate) && !read_tally(clause, self->grinder_size, &rate) &&
        read_share(clause, &rate))
        rank = ROUGH;
    if (ojb_pattern_match(&earlier, clause, NULL))
        rank = OTHER_BUILD;
    if (ojb_wording_is_variant(clause))
        rank = OTHER_OPTIONS;
    if (rank > self->rate_rank && rate.failures > 0 && rate.failures <= rate.runs &&
        rate.runs <= MOST_RUNS) {
        self->report->rate = (OjbIssueRate){rate.failures, rate.runs, ojb_line_quote(line)};
        self->rate_rank = rank;
    }
}

void ojb_rates_line(OjbFactReader *self, const OjbIssueLine *line)
{
    /* TKG sums up the repeats of a test. */
    const bool is_summary = line->hints & OJB_HINT_TARGET && strstr(line->text, "(success rate: ");

    if ((line->kind != OJB_LINE_PROSE && !is_summary) || self->rate_rank == COUNTED)
        return;
    g_autofree char *words = ojb_wording_plain(line->text);
    g_auto(GStrv) clauses = ojb_wording_clauses(words);
    for (char **clause = clauses; *clause; clause++)
        read_clause(self, line, *clause);
}
