/* Groups the SHAs of successive lines into builds and ranges, under the words that label them. */

#include "mentions.h"

#define MOST_BUILDS 200
#define MOST_SPANS 200
#define MOST_UNUSED 8
#define MOST_SPELLINGS 4096
/* Lines without a SHA that may interrupt a banner or list. */
#define LIST_GAP 4
/* How far a heading reaches: a line of prose counts as PROSE_AGE lines of output. */
#define HEADING_REACH 20
#define PROSE_AGE 5
#define LABEL_BYTES 60
/* Words before a colon are about what follows them. */
#define NO_LABEL "(?![\\s\\w]*+:)"

static void span_free(void *span)
{
    ojb_quote_clear(&((OjbSpan *)span)->from);
    g_free(span);
}

OjbMentions *ojb_mentions_new(void)
{
    OjbMentions *self = g_new0(OjbMentions, 1);

    self->builds = g_ptr_array_new_with_free_func(ojb_build_free);
    self->spans = g_ptr_array_new_with_free_func(span_free);
    self->unused = g_ptr_array_new_with_free_func(ojb_fact_free);
    self->spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return self;
}

void ojb_mentions_free(OjbMentions *self)
{
    g_ptr_array_unref(self->builds);
    g_ptr_array_unref(self->spans);
    g_ptr_array_unref(self->unused);
    g_hash_table_unref(self->spellings);
    ojb_build_free(self->open);
    ojb_fact_clear(&self->banner_sha);
    for (size_t i = 0; i < G_N_ELEMENTS(self->test_sources); i++)
        ojb_fact_clear(&self->test_sources[i]);
    g_strfreev(self->columns);
    g_free(self->dangling);
    g_free(self);
}

/* A log prints its banner many times, and a list may give one component at a time. */
static bool joins_earlier(OjbMentions *self, const OjbMentionedBuild *build)
{
    for (unsigned i = self->builds->len; i-- > 0;) {
        OjbMentionedBuild *earlier = self->builds->pdata[i];

        if (earlier->post != build->post)
            break;
        if (earlier->wording.side == build->wording.side && !build->wording.is_pair &&
            earlier->wording.opening == earlier->wording.side && ojb_builds_agree(earlier, build)) {
            ojb_build_absorb(earlier, build);
            return true;
        }
    }
    return false;
}

static void close_build(OjbMentions *self)
{
    static const OjbComponentName vm = {"openj9"};
    OjbMentionedBuild *build = g_steal_pointer(&self->open);

    if (!build)
        return;
    if (self->banner_sha.value && !ojb_build_level(build, vm))
        ojb_build_add(build, vm, self->banner_sha.value, &self->banner_sha.from);
    ojb_fact_clear(&self->banner_sha);
    /* The logs of builds come last, and must find room however long the report was. */
    const unsigned room = MOST_BUILDS * (1 + (unsigned)build->role);
    if (build->levels->len == 0 || joins_earlier(self, build) || self->builds->len >= room)
        ojb_build_free(build);
    else
        g_ptr_array_add(self->builds, build);
}

static void forget_heading(OjbMentions *self)
{
    self->heading = (OjbWording){0};
    self->heading_order = 0;
    self->heading_is_label = self->heading_is_used = false;
    self->topic = (OjbComponentName){0};
}

static void set_heading(OjbMentions *self, const OjbReportLine *line, OjbWording wording,
                        bool is_label)
{
    self->heading = wording;
    self->heading_order = line->order;
    self->heading_is_label = is_label;
    self->heading_is_used = false;
    self->heading_age = 0;
    self->heading_failures = self->failures;
}

static void open_build(OjbMentions *self, const OjbReportLine *line)
{
    close_build(self);
    self->open = ojb_build_new(line);
    self->open->wording = self->heading;
    self->open->heading = self->heading_order;
    self->open->is_under_test = line->under_test;
    self->heading_is_used = true;
    self->open->failures_before = self->failures;
    self->open_until = line->order;
}

static bool read_banner(OjbMentions *self, const OjbReportLine *line)
{
    static OjbPattern form = {"(?:J9 VM [^(]{0,60}\\(build ([^,]{1,200}+), |^|1CIJAVAVERSION\\s++)"
                              "JRE (?:1\\.)?(\\d{1,2})\\b(?:\\S*+ (.{1,60}?)-\\d\\d\\b)?"
                              "(?:.*?\\b(20\\d{6})_(\\d{1,7})\\b)?"};
    static OjbPattern own_sha = {"-([\\da-f]{7,40})$"};
    static OjbPattern official = {"(?:^|-)(?:master|HEAD|openj9-\\d|v\\d.*release)|^2\\.\\d$"};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(&form, line->text, &match))
        return false;
    g_autofree char *name = ojb_match_text(match, 1);
    g_autofree char *platform = ojb_match_text(match, 3);
    open_build(self, line);
    self->open->jdk = ojb_match_number(match, 2);
    self->open->platform = platform ? g_str_hash(platform) : 0;
    /* A private build of an old commit has today's date. */
    if (!name || ojb_pattern_match(&official, name, NULL))
        self->open->date = (uint64_t)ojb_match_number(match, 4) << 32 | ojb_match_number(match, 5);
    self->banner_sha.value = name ? ojb_pattern_find(&own_sha, name) : NULL;
    self->banner_sha.from = ojb_line_quote(line);
    return true;
}

static void add_level(OjbMentions *self, const OjbReportLine *line, OjbComponentName component,
                      const char *sha)
{
    OjbQuote from = ojb_line_quote(line);

    if (!self->open || ojb_build_level(self->open, component))
        open_build(self, line);
    ojb_build_add(self->open, component, sha, &from);
    self->open_until = line->order;
    ojb_quote_clear(&from);
}

/* What a log says about the tests' sources, and the release file of a JDK that is not OpenJ9. */
static bool read_sources(OjbMentions *self, const OjbReportLine *line)
{
    static OjbPattern fetched = {"^Fetch URL: \\S*/([\\w.-]++)$"};
    static OjbPattern bare = {"^[\\da-f]{40}$"};
    static OjbPattern top_source = {"^SOURCE=\" ?\\.:(?:git:)?([\\da-f]{7,40})\\+?\""};
    g_autofree char *repository = ojb_pattern_find(&fetched, line->text);
    g_autofree char *source = ojb_pattern_find(&top_source, line->text);
    OjbFact *tests = &self->test_sources[line->role];

    if (repository)
        self->tests_fetched = !strcmp(ojb_component_of_repository(repository).name, "aqa-tests");
    if (source)
        add_level(self, line, (OjbComponentName){"jcl"}, source);
    if (self->tests_fetched && !tests->value && ojb_pattern_match(&bare, line->text, NULL))
        *tests = (OjbFact){g_strdup(line->text), ojb_line_quote(line)};
    self->tests_fetched &= repository || g_str_has_prefix(line->text, "sha");
    return repository || source;
}

/* The clause that leads up to something is the last one that has words. */
static char *last_clause(const char *text)
{
    static OjbPattern word = {"[A-Za-z]{2}|\xe2"};
    g_auto(GStrv) clauses = ojb_wording_clauses(text);

    for (unsigned i = g_strv_length(clauses); i-- > 0;) {
        if (ojb_pattern_match(&word, clauses[i], NULL))
            return g_strdup(g_strstrip(clauses[i]));
    }
    return g_strdup("");
}

/* The side in "SHA passes", "SHA (bad)" and "SHA | FAILED". */
static OjbWording read_suffix(const char *after)
{
    static OjbPattern form = {
        "(?i)^[\\s\\])]*+(?:\\(([^()]{1,60})\\)" NO_LABEL "|[-:|=<>\\s]*+("
        "(?:(?:is|was|still|also|already|does|did|not|doesn't|didn't|the|last|first|known) |"
        "\\d++ ?/ ?\\d++ )*+"
        "(?:pass(?:e[sd])?|works?|worked|good|ok|fine|clean|\xe2..|"
        "fail(?:s|ed|ure)?|crash(?:e[sd])?|hangs|bad|broken)"
        "(?:\\s*+(?:$|[.,;|)]|(?:and|but|while)\\b)| (?:with|w/) -X| \\d|"
        " (?:build|commit|one|every|all|the test)\\b" NO_LABEL ")))"};
    g_autofree char *words = ojb_pattern_find(&form, after);

    return words ? ojb_wording_read(words) : (OjbWording){0};
}

static bool is_called_same(const char *after)
{
    static OjbPattern form = {"(?i)^[\\s(,-]*+(?:(?:is |was )?(?:unchanged|the same)|no change|"
                              "(?:in|for|at) both)\\b"};

    return ojb_pattern_match(&form, after, NULL);
}

static void add_span(OjbMentions *self, const OjbReportLine *line, const OjbShaToken *first,
                     const OjbShaToken *second)
{
    g_autofree char *lead = last_clause(first->before);
    const bool reversed = read_suffix(first->after).side == OJB_SIDE_BAD &&
                          read_suffix(second->after).side == OJB_SIDE_GOOD;

    if ((line->kind == OJB_LINE_OUTPUT && first->tie < OJB_TIE_LINK) ||
        (line->kind == OJB_LINE_PASTED && first->tie == OJB_TIE_NONE && *first->before) ||
        self->spans->len >= MOST_SPANS)
        return;
    OjbSpan *span = g_new0(OjbSpan, 1);
    span->component = first->tie == OJB_TIE_NONE ? self->topic : first->component;
    g_strlcpy(span->good, (reversed ? second : first)->sha, sizeof span->good);
    g_strlcpy(span->bad, (reversed ? first : second)->sha, sizeof span->bad);
    span->from = ojb_line_quote(line);
    span->wording.narrows = self->heading.narrows || ojb_wording_read(first->before).narrows;
    span->wording.widens = self->heading.widens || ojb_wording_read(lead).widens;
    span->wording.side = ojb_wording_read(lead).side;
    span->post = line->post;
    span->order = line->order;
    g_ptr_array_add(self->spans, span);
}

/* Two SHAs side by side are a range only under words such as "good and bad". */
static void add_pair(OjbMentions *self, const OjbReportLine *line, const OjbShaToken *first,
                     const OjbShaToken *second)
{
    const OjbWording lead = ojb_wording_read(first->before);

    if (lead.side)
        set_heading(self, line, lead, false);
    if (self->heading.opening == OJB_SIDE_GOOD && self->heading.side == OJB_SIDE_BAD)
        add_span(self, line, first, second);
    else if (self->heading.opening == OJB_SIDE_BAD && self->heading.side == OJB_SIDE_GOOD)
        add_span(self, line, second, first);
    else
        forget_heading(self);
}

/* Whether a SHA states the level of a build, as opposed to naming a commit for another reason. */
static bool is_level(const OjbMentions *self, const OjbReportLine *line, const OjbShaToken *token,
                     const char *lead, bool has_suffix)
{
    static OjbPattern of_build = {
        "(?i)\\b(?:last|first) \\w++ (?:build|nightly|run) (?:used|had|has|"
        "was (?:at|built from)|is at)\\b"};
    static OjbPattern introduces = {"(?i)(?:\\W|\\b(?:with|at|on|in|had|has|used|uses|using|was|is|"
                                    "between|from|to|and))$"};
    static OjbPattern goes_on = {"^ (?!based on|and )[a-z]++ [a-z]"};

    if (token->tie == OJB_TIE_LIST)
        return true;
    if (line->kind == OJB_LINE_OUTPUT)
        return false;
    if (has_suffix || ojb_wording_is_label(lead) || ojb_pattern_match(&of_build, lead, NULL))
        return true;
    if (token->tie == OJB_TIE_WORD && self->open && self->open_until == line->order)
        return true;
    if (token->tie == OJB_TIE_WORD && !*lead)
        return !ojb_pattern_match(&goes_on, token->after, NULL);
    if (token->tie == OJB_TIE_WORD)
        return ojb_pattern_match(&introduces, lead, NULL) &&
               (ojb_wording_read(lead).side || ojb_wording_read(lead).is_pair);
    /* A link or a bare SHA alone in its line needs a plain label above it or beside it. */
    return (!*lead || strcmp(lead, "and") == 0) && token->tie != OJB_TIE_NEARBY &&
           (self->heading_is_label ||
            (self->open && self->open_until == line->order && token->tie == OJB_TIE_LINK));
}

/* Returns whether a suffix labelled the SHA, so that those words do not label the next one too. */
static bool add_token(OjbMentions *self, const OjbReportLine *line, const OjbShaToken *token,
                      bool lead_is_taken)
{
    const bool spoken = line->kind != OJB_LINE_OUTPUT;
    g_autofree char *lead = last_clause(spoken && !lead_is_taken ? token->before : "");
    const OjbWording prefix = ojb_wording_read(lead);
    const bool labelled = prefix.side || (self->open && self->open->heading == line->order &&
                                          self->open->wording.side && !lead_is_taken);
    const OjbWording suffix = spoken && !labelled ? read_suffix(token->after) : (OjbWording){0};
    OjbComponentName component = token->tie == OJB_TIE_NONE ? self->topic : token->component;

    if (spoken && !prefix.side && *token->component.name &&
        (prefix.is_same || is_called_same(token->after))) {
        add_span(self, line, token, token);
        return false;
    }
    if (!is_level(self, line, token, lead, suffix.side != OJB_SIDE_NONE))
        return false;
    if (prefix.side || prefix.is_pair) {
        set_heading(self, line, prefix, false);
        self->heading.narrows |= ojb_wording_read(token->before).narrows;
        /* The VM line of a banner comes before its SHAs, and keeps its date. */
        if (self->open && self->open->levels->len == 0)
            self->open->wording = self->heading;
        else
            close_build(self);
    } else if (lead_is_taken || (self->open && self->open->is_remark && !*lead &&
                                 self->open_until != line->order && suffix.side)) {
        close_build(self);
    }
    add_level(self, line, component, token->sha);
    self->open->is_remark |= token->tie != OJB_TIE_LIST;
    if (suffix.side)
        self->open->wording = suffix;
    return suffix.side != OJB_SIDE_NONE;
}

static bool read_shas(OjbMentions *self, const OjbReportLine *line)
{
    static OjbPattern comparison = {"/compare/([^\\s)>\\]]{1,100})"};
    static OjbPattern dangles = {"(?i)\\b(?:between|from)(?: `?[\\da-f]{7,40}`?(?: and| to)?)?$"};
    const bool is_prose = line->kind == OJB_LINE_PROSE;
    g_autofree char *dangling = g_steal_pointer(&self->dangling);
    g_autofree char *text = g_strjoin(" ", is_prose && dangling ? dangling : "", line->text, NULL);
    g_autoptr(GArray) tokens = ojb_shas_read(g_strchug(text), (const char *const *)self->columns);
    const OjbShaToken *all = (const OjbShaToken *)(void *)tokens->data;
    g_autofree char *compared = ojb_pattern_find(&comparison, line->text);
    bool lead_is_taken = false;

    if (is_prose && ojb_pattern_match(&dangles, line->text, NULL))
        self->dangling = g_strdup(line->text);
    for (unsigned i = 0; i < tokens->len; i++) {
        if (g_hash_table_size(self->spellings) < MOST_SPELLINGS)
            g_hash_table_add(self->spellings, g_strdup(all[i].sha));
        if (all[i].joint == OJB_JOINT_RANGE) {
            add_span(self, line, &all[i - 1], &all[i]);
            /* "Changes from the previous build" was about the range. */
            self->heading.side = self->heading.opening = OJB_SIDE_NONE;
            g_clear_pointer(&compared, g_free);
        } else if (all[i].joint == OJB_JOINT_LIST) {
            add_pair(self, line, &all[i - 1], &all[i]);
        } else if (i + 1 == tokens->len || !all[i + 1].joint) {
            lead_is_taken = add_token(self, line, &all[i], lead_is_taken);
        }
    }
    if (compared && self->unused->len < MOST_UNUSED) {
        OjbFact *fact = g_new(OjbFact, 1);

        *fact = (OjbFact){g_steal_pointer(&compared), ojb_line_quote(line)};
        g_ptr_array_add(self->unused, fact);
    }
    return tokens->len > 0;
}

static void read_trailer(OjbMentions *self, const OjbReportLine *line, const char *words)
{
    static OjbPattern form = {
        "(?i)^(?:\\^|[-=]++>|<-|(?:the )?above|th(?:is|at)(?: one| build)? (?:is |was )?"
        "\\w++\\W*+$|which |passes|works|fails|crashes)(?!.*:$)"};

    if (self->open && line->order <= self->open_until + LIST_GAP &&
        ojb_pattern_match(&form, words, NULL))
        self->open->trailer = ojb_wording_read(words).side;
}

static void read_heading(OjbMentions *self, const OjbReportLine *line)
{
    static OjbPattern points = {"(?i)[^.!?]$|\\b(?:this|these|following|below|here|build|nightly|"
                                "levels?|SDK|version)\\b"};
    static OjbPattern banner = {"^(?:\\$ |(?:openjdk|java) version)|Runtime (?:Env|Open|Cert)"};
    static OjbPattern loose = {
        "(?i)^(?!.*\\b(?:this (?:one|build)|these|following|below)\\b).*[^:]$"};
    static OjbPattern connects = {"(?i)^\\W*+(?:and|to|vs|versus)?\\W*+$"};
    g_autofree char *words = ojb_wording_plain(line->text);
    g_autofree char *clause = last_clause(words);
    const bool is_label = strlen(words) <= LABEL_BYTES && ojb_wording_is_label(words);

    if (!is_label && (line->kind != OJB_LINE_PROSE || ojb_pattern_match(&banner, words, NULL)))
        return;
    OjbWording wording = ojb_wording_read(clause);
    const OjbWording whole = ojb_wording_read(words);
    wording.narrows = whole.narrows;
    wording.is_loose = !is_label && ojb_pattern_match(&loose, clause, NULL);
    wording.is_pair |= whole.is_pair && !wording.side;
    /* A title is no label, nor is "A grinder passed." one of the banner that follows it. */
    if (line->is_title
            ? !g_str_has_suffix(words, ":") && !(is_label && wording.side == OJB_SIDE_GOOD)
            : !is_label && wording.side != OJB_SIDE_BAD &&
                  !ojb_pattern_match(&points, clause, NULL))
        wording.side = wording.opening = OJB_SIDE_NONE;
    read_trailer(self, line, words);
    if (*words && (!self->open || self->open->levels->len > 0 || wording.side))
        close_build(self);
    if (wording.side || wording.is_pair || wording.narrows || wording.widens)
        set_heading(self, line, wording, is_label && !line->is_title);
    else if (self->heading_is_used && !ojb_pattern_match(&connects, words, NULL))
        forget_heading(self);
    else
        self->heading_age += PROSE_AGE;
    const OjbComponentName topic = ojb_component_named(words);
    if (*topic.name && !line->is_title)
        self->topic = topic;
}

static void read_columns(OjbMentions *self, const OjbReportLine *line)
{
    if (line->kind == OJB_LINE_OUTPUT || !strchr(line->text, '|')) {
        g_clear_pointer(&self->columns, g_strfreev);
    } else if (!self->columns) {
        g_autofree char *words = ojb_wording_plain(line->text);

        self->columns = g_strsplit(words, "|", -1);
        for (char **column = self->columns; *column; column++)
            g_strstrip(*column);
    }
}

void ojb_mentions_line(OjbMentions *self, const OjbReportLine *line)
{
    if (line->post != self->post) {
        close_build(self);
        forget_heading(self);
        self->tests_fetched = false;
        self->post = line->post;
    }
    if (self->open && line->order > self->open_until + LIST_GAP)
        close_build(self);
    if (++self->heading_age > HEADING_REACH ||
        (self->heading.side == OJB_SIDE_GOOD && self->failures > self->heading_failures)) {
        forget_heading(self);
        self->heading_age = 0;
    }
    if (line->kind == OJB_LINE_OUTPUT && !(line->hints & OJB_HINT_SHA) && !self->tests_fetched)
        return;
    /* configure prints the banner of the JDK that it builds with. */
    if (strstr(line->text, "Boot JDK") || (line->in_log && read_sources(self, line)))
        return;
    if (!strchr(line->text, '|'))
        read_columns(self, line);
    const bool is_banner = read_banner(self, line);
    if (read_shas(self, line) || is_banner) {
        self->heading_age = 0;
    } else if (line->kind != OJB_LINE_OUTPUT) {
        read_columns(self, line);
        if (!self->columns)
            read_heading(self, line);
    }
}

void ojb_mentions_result(OjbMentions *self, const OjbReportLine *line, bool failed)
{
    close_build(self);
    OjbMentionedBuild *last = self->builds->len ? self->builds->pdata[self->builds->len - 1] : NULL;
    if (last && last->post == line->post && !line->in_log && last->outcome != OJB_SIDE_BAD)
        last->outcome = failed ? OJB_SIDE_BAD : OJB_SIDE_GOOD;
}

void ojb_mentions_finish(OjbMentions *self)
{
    close_build(self);
}
