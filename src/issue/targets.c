/* The TKG targets that failed. */

#include "facts.h"
#include "wording.h"

#define MOST_TARGETS 50
#define MOST_TALLIES 20000
#define NAME_BYTES 200

bool ojb_target_is_plain(const char *name)
{
    return g_ascii_isalpha(*name) &&
           name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.-")] == '\0';
}

void ojb_targets_add(OjbFactReader *self, const char *name, OjbQuote from)
{
    static OjbPattern numbered = {"_\\d{1,3}$"};
    const bool is_variation = ojb_pattern_match(&numbered, name, NULL);
    GPtrArray *list = self->report->tests;

    if (!ojb_target_is_plain(name) || strlen(name) >= NAME_BYTES ||
        is_variation < self->has_variations)
        return;
    if (is_variation && !self->has_variations)
        g_ptr_array_set_size(list, 0);
    self->has_variations = is_variation;
    for (unsigned i = 0; i < list->len; i++) {
        if (strcmp(((OjbFact *)list->pdata[i])->value, name) == 0)
            return;
    }
    if (list->len < MOST_TARGETS)
        g_ptr_array_add(list, g_memdup2(&(OjbFact){g_strdup(name), from}, sizeof(OjbFact)));
}

static void add(OjbFactReader *self, const OjbIssueLine *line, const char *name)
{
    /* Jobs, groups of tests, platforms and encodings look like targets. */
    static OjbPattern other = {
        "^(?:Test_openjdk|Build_JDK|Grinder|Pipeline|(?:sanity|extended|special|dev)(?:\\.|$)|"
        "(?:linux|aix|zos|win|osx|x86|ppc\\w*|s390x?|aarch64)_|TLSv|jdk\\d)|testList|^(?!.*TEST)[A-"
        "Z\\d_]++$|"
        "^(?:Compiled_method|Method_being_compiled|Module_base_address)$"};

    if (!ojb_pattern_match(&other, name, NULL))
        ojb_targets_add(self, name, ojb_line_quote(line));
}

static void add_matches(OjbFactReader *self, const OjbIssueLine *line, OjbPattern *form,
                        const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;

    for (ojb_pattern_match(form, text, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = ojb_match_text(match, 1);

        add(self, line, name);
    }
}

void ojb_targets_result(OjbFactReader *self, const OjbIssueLine *line, const char *name,
                        bool failed)
{
    unsigned *tally = g_hash_table_lookup(self->tallies, name);

    if (!tally && line->in_log && g_hash_table_size(self->tallies) < MOST_TALLIES)
        g_hash_table_insert(self->tallies, g_strdup(name), tally = g_new0(unsigned, 2));
    if (tally)
        tally[failed]++;
    if (failed)
        ojb_targets_add(self, name, ojb_line_quote(line));
}

#define ALONE "(?<![\\w/\\\\.$=:@-])"
#define VARIATION                                                                                  \
    "((?:[A-Z]\\w*+\\.)*[A-Za-z][\\w-]*?_\\d{1,3})(?:_FAILED)?(?![\\w/\\\\(=$-]|\\.\\w)"

static void read_prose(OjbFactReader *self, const OjbIssueLine *line)
{
    static OjbPattern variation = {ALONE "_?" VARIATION};
    /* Without its number, a target is known by its shape, and only where it is sure to be named. */
    static OjbPattern family = {
        ALONE "([A-Za-z][A-Za-z\\d]*+(?:_[A-Za-z\\d]++)++|"
              "[A-Z][A-Za-z\\d]+(?:Tests?|Workload|Suite))(?![\\w/(=$:-]|\\.\\w)"};
    static OjbPattern failed = {"\\b([A-Za-z]\\w*?)_FAILED\\b"};
    static OjbPattern suite = {ALONE "(cmdLineTester_\\w++|\\w+LoadTest\\w*+)(?![/(=$:-]|\\.\\w)"};
    g_autofree char *words = ojb_wording_plain(line->text);
    g_auto(GStrv) clauses = ojb_wording_clauses(words);

    for (char **clause = clauses; *clause; clause++) {
        if (!line->is_title && !strchr(*clause, '_') && !strstr(*clause, "Test"))
            continue;
        const OjbWording wording = ojb_wording_read(*clause);
        if (!line->is_title && wording.side == OJB_SIDE_GOOD && wording.opening == OJB_SIDE_GOOD)
            continue;
        add_matches(self, line, &variation, *clause);
        add_matches(self, line, &failed, *clause);
        if (self->report->tests->len == 0)
            add_matches(self, line, line->is_title || !strchr(words, ' ') ? &family : &suite,
                        *clause);
    }
}

void ojb_targets_line(OjbFactReader *self, const OjbIssueLine *line)
{
    static OjbPattern stated = {
        "(?:^not ok \\d++ - |\\bmake _|(?<!\\w)TARGET=|\\bTESTLIST(?:=|%3D)|"
        "^\\W*+(?i:test name|test target|target)\\**+:[\\s*`]*+)([A-Za-z][\\w.-]*\\w)"
        "(?![\\w/]|=)"};
    static OjbPattern listed = {"\\bTESTLIST(?:=|%3D)([\\w,%.-]++)"};
    static OjbPattern alone = {"^" VARIATION "(?:$| -X| Start Time)"};
    /* A javacore tags each line, and has names such as sse4_1 and those of threads. */
    static OjbPattern javacore = {"^\\d[A-Z]{2}[A-Z\\d]{2,}+\\s"};
    g_autofree char *name = NULL;

    if (line->kind != OJB_LINE_OUTPUT || self->in_failed_list)
        name = ojb_pattern_find(&alone, line->text);
    if (name && (line->kind != OJB_LINE_PROSE || self->in_failed_list))
        add(self, line, name);
    self->in_failed_list =
        (self->in_failed_list && name) ||
        (line->hints & OJB_HINT_TARGET && strstr(line->text, "FAILED test targets"));
    if (line->kind == OJB_LINE_PROSE && !ojb_pattern_match(&javacore, line->text, NULL))
        read_prose(self, line);
    /* A job's log echoes the targets that it was asked to run, whether or not they fail. */
    if (!(line->hints & OJB_HINT_TARGET) ||
        (line->in_log && !g_str_has_prefix(line->text, "not ok")))
        return;
    add_matches(self, line, &stated, line->text);
    g_autofree char *list = ojb_pattern_find(&listed, line->text);
    g_autofree char *decoded = list ? g_uri_unescape_string(list, NULL) : NULL;
    g_auto(GStrv) names = g_strsplit(decoded ? decoded : "", ",", MOST_TARGETS);
    for (char **each = names; *each; each++)
        add(self, line, *each);
}

void ojb_targets_finish(OjbFactReader *self)
{
    const OjbFact *first = self->report->tests->len ? self->report->tests->pdata[0] : NULL;
    const unsigned *tally = first ? g_hash_table_lookup(self->tallies, first->value) : NULL;

    if (tally && tally[1] > 0 && tally[0] + tally[1] > 1 && self->report->rate.runs == 0)
        self->report->rate = (OjbIssueRate){tally[1], tally[0] + tally[1], first->from};
}
