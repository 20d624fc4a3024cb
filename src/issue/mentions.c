/* Groups the SHAs of successive lines into builds and ranges, under the words that label them. */

#include "mentions.h"

#include "labels.h"
#include "lists.h"

#define MOST_SPANS 200
#define MOST_UNUSED 8
#define MOST_SPELLINGS 4096
/* Lines without a SHA that may interrupt a banner or list. */
#define LIST_GAP 4
/* How far a heading reaches: a line of prose counts as PROSE_AGE lines of output. */
#define HEADING_REACH 20
#define PROSE_AGE 5
#define LABEL_BYTES 60

static void span_free(void *span)
{
    ojb_quote_clear(&((OjbMentionSpan *)span)->from);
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

static void forget_heading(OjbMentions *self)
{
    self->heading = (OjbWording){0};
    self->heading_order = 0;
    self->heading_is_label = self->heading_is_used = false;
    self->topic = (OjbComponentName){0};
}

static void set_heading(OjbMentions *self, const OjbIssueLine *line, OjbWording wording,
                        bool is_label)
{
    self->heading = wording;
    self->heading_order = line->order;
    self->heading_is_label = is_label;
    self->heading_is_used = false;
    self->heading_age = 0;
    self->heading_failures = self->failures;
}

static void add_span(OjbMentions *self, const OjbIssueLine *line, const OjbShaToken *first,
                     const OjbShaToken *second)
{
    g_autofree char *lead = ojb_lead_clause(first->before);
    const bool reversed =
        second->is_backward || (ojb_suffix_read(first->after).side == OJB_SIDE_BAD &&
                                ojb_suffix_read(second->after).side == OJB_SIDE_GOOD);

    if ((line->kind == OJB_LINE_OUTPUT && first->tie < OJB_TIE_LINK) ||
        (line->kind == OJB_LINE_PASTED && first->tie == OJB_TIE_NONE && *first->before) ||
        self->spans->len >= MOST_SPANS)
        return;
    OjbMentionSpan *span = g_new0(OjbMentionSpan, 1);
    span->component = first->tie == OJB_TIE_NONE ? self->topic : first->component;
    g_strlcpy(span->good, (reversed ? second : first)->sha, sizeof span->good);
    g_strlcpy(span->bad, (reversed ? first : second)->sha, sizeof span->bad);
    span->from = ojb_line_quote(line);
    span->wording.narrows = self->heading.narrows || ojb_wording_read(first->before).narrows;
    span->wording.widens = self->heading.widens || ojb_wording_read(lead).widens;
    span->wording.side = ojb_wording_read(lead).side;
    span->wording.is_elsewhere = (*lead ? ojb_wording_read(lead) : self->heading).is_elsewhere;
    span->post = line->post;
    span->order = line->order;
    g_ptr_array_add(self->spans, span);
}

/* Two SHAs side by side are a range only under words such as "good and bad". */
static void add_pair(OjbMentions *self, const OjbIssueLine *line, const OjbShaToken *first,
                     const OjbShaToken *second)
{
    const OjbWording lead = ojb_wording_read(first->before);
    const OjbSide one = ojb_suffix_read(first->after).side;
    const OjbSide other = ojb_suffix_read(second->after).side;

    if ((one == OJB_SIDE_GOOD && other == OJB_SIDE_BAD) ||
        (one == OJB_SIDE_BAD && other == OJB_SIDE_GOOD)) {
        add_span(self, line, first, second);
        return;
    }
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
static bool is_level(const OjbMentions *self, const OjbIssueLine *line, const OjbShaToken *token,
                     const char *lead, bool has_suffix)
{
    static OjbPattern of_build = {
        "(?i)\\b(?:last|first) \\w++ (?:build|nightly|run) (?:used|had|has|"
        "was (?:at|built from)|is at)\\b|"
        "\\b(?:last|first|oldest|earliest|newest) (?:commit|build|one|SHA) (?:that|I|we|where|to) "
        ".*\\b(?:success|pass|work|fail|crash|hang|repro).* (?:is|was):?$"};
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
               (ojb_wording_read(lead).side || ojb_wording_read(lead).is_pair ||
                (self->heading.is_pair && self->heading_is_used && strlen(lead) <= strlen("and:")));
    /* A link or a bare SHA alone in its line needs a plain label above it or beside it. */
    return (!*lead || strcmp(lead, "and") == 0) && token->tie != OJB_TIE_NEARBY &&
           (self->heading_is_label ||
            (self->open && self->open_until == line->order && token->tie == OJB_TIE_LINK));
}

/* A label within a line or a table's row does not reach to the next build with words of its own. */
static bool starts_anew(const OjbMentions *self, const OjbIssueLine *line, const OjbShaToken *token,
                        const char *lead)
{
    static OjbPattern word = {"(?i)\\b(?!(?:and|to|vs|the|with|omr|jcl)\\b)[a-z]{3}"};

    return self->open && self->open->heading == self->open->order && !self->heading.is_pair &&
           self->heading.side == self->heading.opening && line->kind == OJB_LINE_PROSE &&
           ojb_build_level(self->open, token->component) && ojb_pattern_match(&word, lead, NULL);
}

/* Returns whether a suffix labelled the SHA, so that those words do not label the next one too. */
static bool add_token(OjbMentions *self, const OjbIssueLine *line, const OjbShaToken *token,
                      const OjbShaToken *end, bool lead_is_taken)
{
    const bool spoken = line->kind != OJB_LINE_OUTPUT;
    g_autofree char *lead = ojb_lead_clause(spoken && !lead_is_taken ? token->before : "");
    OjbWording prefix = ojb_wording_read(lead);
    const bool has_suffix = spoken && ojb_suffix_follows(token, end);

    /* "The previous nightly, A, also fails." */
    if (prefix.is_implied && has_suffix)
        prefix.side = prefix.opening = OJB_SIDE_NONE;
    const bool labelled = prefix.side || (self->open && self->open->heading == line->order &&
                                          self->open->wording.side && !lead_is_taken);
    const OjbWording suffix = spoken && !labelled ? ojb_suffix_read(token->after) : (OjbWording){0};
    OjbComponentName component = token->tie == OJB_TIE_NONE ? self->topic : token->component;

    if (spoken && !prefix.side && *token->component.name &&
        (prefix.is_same || ojb_suffix_is_same(token->after))) {
        add_span(self, line, token, token);
        return false;
    }
    if (!is_level(self, line, token, lead, has_suffix))
        return false;
    if (prefix.side || prefix.is_pair) {
        set_heading(self, line, prefix, false);
        self->heading.narrows |= ojb_wording_read(token->before).narrows;
        /* The VM line of a banner comes before its SHAs, and keeps its date. */
        if (self->open && self->open->levels->len == 0)
            self->open->wording = self->heading;
        else
            ojb_list_close(self);
    } else if (starts_anew(self, line, token, lead)) {
        ojb_list_close(self);
        self->heading.side = self->heading.opening = OJB_SIDE_NONE;
    } else if (lead_is_taken || (self->open && self->open->is_remark && !*lead &&
                                 self->open_until != line->order && suffix.side)) {
        ojb_list_close(self);
    }
    ojb_list_add(self, line, component, token->sha);
    self->open->is_remark |= token->tie != OJB_TIE_LIST;
    if (suffix.side) {
        self->open->wording = suffix;
        self->open->wording.widens = prefix.widens;
    }
    return suffix.side != OJB_SIDE_NONE;
}

/* OpenJ9's issue template asks for three SHAs in a fixed order. */
static char *name_by_position(OjbMentions *self, const OjbIssueLine *line)
{
    static OjbPattern three = {
        "\\b([\\da-f]{7,40})[`,/ ]++([\\da-f]{7,40})[`,/ ]++([\\da-f]{7,40})\\b"};

    if (strstr(line->text, "(OpenJ9, OMR, JCL)"))
        self->positional_until = line->order + LIST_GAP;
    return line->order > self->positional_until
               ? g_strdup(line->text)
               : ojb_pattern_replace(&three, line->text, "OpenJ9: \\1 OMR: \\2 JCL: \\3");
}

static void read_heading(OjbMentions *self, const OjbIssueLine *line);

static bool read_shas(OjbMentions *self, const OjbIssueLine *line)
{
    static OjbPattern comparison = {"/compare/([^\\s)>\\]]{1,100})"};
    static OjbPattern dangles = {"(?i)\\b(?:between|from)(?: `?[\\da-f]{7,40}`?(?: and| to)?)?$"};
    const bool is_prose = line->kind == OJB_LINE_PROSE;
    g_autofree char *dangling = g_steal_pointer(&self->dangling);
    g_autofree char *named = name_by_position(self, line);
    g_autofree char *text = g_strjoin(" ", is_prose && dangling ? dangling : "", named, NULL);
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
            lead_is_taken = add_token(self, line, &all[i], all + tokens->len, lead_is_taken);
        }
    }
    /* The words after a link may introduce a banner. */
    if (is_prose && tokens->len > 0 && g_str_has_suffix(line->text, ":") &&
        ojb_wording_read(all[tokens->len - 1].after).side) {
        OjbIssueLine rest = *line;

        rest.text = all[tokens->len - 1].after;
        read_heading(self, &rest);
    }
    if (compared && self->unused->len < MOST_UNUSED) {
        OjbFact *fact = g_new(OjbFact, 1);

        *fact = (OjbFact){g_steal_pointer(&compared), ojb_line_quote(line)};
        g_ptr_array_add(self->unused, fact);
    }
    return tokens->len > 0;
}

static void read_trailer(OjbMentions *self, const OjbIssueLine *line, const char *words)
{
    static OjbPattern form = {
        "(?i)^(?:\\^|[-=]++>|<-|(?:the )?above|th(?:is|at)(?: one| build)? (?:is |was )?"
        "\\w++\\W*+$|(?:result|outcome|status|verdict)s?: |which "
        "|passes|works|fails|crashes)(?!.*:$)"};

    if (self->open && line->order <= self->open_until + LIST_GAP &&
        ojb_pattern_match(&form, words, NULL))
        self->open->trailer = ojb_wording_read(words).side;
}

static OjbSide contrary_side(const OjbMentions *self)
{
    const GPtrArray *builds = self->builds;
    const OjbMentionedBuild *last =
        self->open || builds->len == 0 ? self->open : builds->pdata[builds->len - 1];
    const OjbSide side = last ? last->wording.side : OJB_SIDE_NONE;

    return side == OJB_SIDE_GOOD ? OJB_SIDE_BAD : side == OJB_SIDE_BAD ? OJB_SIDE_GOOD : side;
}

static void read_heading(OjbMentions *self, const OjbIssueLine *line)
{
    static OjbPattern points = {"(?i)[^.!?]$|\\b(?:this|these|following|below|here|build|nightly|"
                                "levels?|SDK|version)\\b"};
    static OjbPattern banner = {
        "^(?:\\$ |[A-Z_]++=|(?:openjdk|java) version)|Runtime (?:Env|Open|Cert)"};
    static OjbPattern loose = {
        "(?i)^(?!.*\\b(?:this (?:one|build)|these|following|below)\\b).*[^:]$"};
    /* Builds that each have a job, or a part in the test, are not the ends of a range. */
    static OjbPattern own = {"(?i)/Test_openjdk|^\\W*+(?:the )?(?:client|(?:jit)?server)\\b"};
    static OjbPattern above = {
        "(?i)^the (?:(?:build|version|one) above|above (?:build|version|one))\\b.*:$"};
    static OjbPattern connects = {"(?i)^\\W*+(?:and|to|vs|versus)?\\W*+$"};
    /* In "$ good/bin/java -version" the folder is the label. */
    static OjbPattern folder = {"(?i)(?<![a-z])(good|bad|working|broken|passing|failing|old|new)(?!"
                                "[a-z])\\S*?[/\\\\](?:release|java(?:\\.exe)? -version)$"};
    g_autofree char *named = ojb_pattern_find(&folder, line->text);
    g_autofree char *words = ojb_wording_plain(named ? named : line->text);
    g_autofree char *clause = ojb_lead_clause(words);
    const bool is_label = strlen(words) <= LABEL_BYTES && ojb_wording_is_label(words);

    if (!is_label && (line->kind != OJB_LINE_PROSE || ojb_pattern_match(&banner, words, NULL)))
        return;
    OjbWording wording = ojb_wording_read(clause);
    const OjbWording whole = ojb_wording_read(words);
    wording.narrows = whole.narrows;
    wording.is_loose = !is_label && (wording.is_implied || ojb_pattern_match(&loose, clause, NULL));
    wording.is_pair |= whole.is_pair && !wording.side;
    /* "The build above is fine, and the next one is not:" */
    if (self->open && !self->open->wording.side && ojb_pattern_match(&above, words, NULL))
        self->open->wording.side = self->open->wording.opening = whole.opening;
    if (wording.is_contrary)
        wording.side = wording.opening = contrary_side(self);
    /* "I have a fix. With it, nothing fails:" */
    if (wording.side == OJB_SIDE_GOOD && !wording.is_edge && ojb_wording_is_fix(words))
        wording.side = wording.opening = OJB_SIDE_ASIDE;
    self->sightings +=
        !wording.side && (whole.is_repeat || ojb_pattern_match(&own, line->text, NULL));
    /* A title is no label, nor is "A grinder passed." one of the banner that follows it. */
    if (line->is_title
            ? !g_str_has_suffix(words, ":") && !(is_label && wording.side == OJB_SIDE_GOOD)
            : !is_label && wording.side != OJB_SIDE_BAD &&
                  !ojb_pattern_match(&points, clause, NULL))
        wording.side = wording.opening = OJB_SIDE_NONE;
    read_trailer(self, line, words);
    if (*words && (!self->open || self->open->levels->len > 0 || wording.side))
        ojb_list_close(self);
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

static void read_columns(OjbMentions *self, const OjbIssueLine *line)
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

void ojb_mentions_line(OjbMentions *self, const OjbIssueLine *line)
{
    if (line->post != self->post) {
        ojb_list_close(self);
        forget_heading(self);
        self->tests_fetched = false;
        self->post = line->post;
    }
    if (self->open && line->order > self->open_until + LIST_GAP)
        ojb_list_close(self);
    if (++self->heading_age > HEADING_REACH ||
        (self->heading.side == OJB_SIDE_GOOD && self->failures > self->heading_failures)) {
        forget_heading(self);
        self->heading_age = 0;
    }
    if (line->kind == OJB_LINE_OUTPUT && !(line->hints & OJB_HINT_SHA) && !self->tests_fetched)
        return;
    /* configure prints the banner of the JDK that it builds with. */
    if (strstr(line->text, "Boot JDK") || (line->in_log && ojb_list_read_sources(self, line)))
        return;
    if (!strchr(line->text, '|'))
        read_columns(self, line);
    const bool is_banner = ojb_list_read_banner(self, line);
    if (read_shas(self, line) || is_banner) {
        self->heading_age = 0;
    } else if (line->kind != OJB_LINE_OUTPUT) {
        read_columns(self, line);
        if (!self->columns)
            read_heading(self, line);
    }
}

void ojb_mentions_result(OjbMentions *self, const OjbIssueLine *line, bool failed)
{
    ojb_list_close(self);
    OjbMentionedBuild *last = self->builds->len ? self->builds->pdata[self->builds->len - 1] : NULL;
    if (last && last->post == line->post && !line->in_log && last->outcome != OJB_SIDE_BAD)
        last->outcome = failed ? OJB_SIDE_BAD : OJB_SIDE_GOOD;
}

void ojb_mentions_finish(OjbMentions *self)
{
    ojb_list_close(self);
}
