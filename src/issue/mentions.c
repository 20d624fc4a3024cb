/* Groups the SHAs of successive lines into builds and ranges, under the words that label them. */

#include "mentions.h"

#include "ojbisect/base/sha.h"

#define MOST_MENTIONS 200
#define MOST_SPELLINGS 4096
/* Lines without a SHA that may interrupt a banner or list, and that a heading reaches over. */
#define LIST_GAP 4
#define HEADING_REACH 20
#define LABEL_BYTES 40

OjbMentions *ojb_mentions_new(void)
{
    OjbMentions *self = g_new0(OjbMentions, 1);

    self->builds = g_ptr_array_new_with_free_func(ojb_build_free);
    self->spans = g_ptr_array_new_with_free_func(g_free);
    self->spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return self;
}

void ojb_mentions_free(OjbMentions *self)
{
    g_ptr_array_unref(self->builds);
    g_ptr_array_unref(self->spans);
    g_hash_table_unref(self->spellings);
    ojb_marks_clear(&self->marks);
    ojb_fact_clear(&self->directive);
    ojb_fact_clear(&self->unused);
    for (size_t i = 0; i < G_N_ELEMENTS(self->logged); i++)
        ojb_build_free(self->logged[i]);
    ojb_build_free(self->open);
    g_strfreev(self->columns);
    g_free(self);
}

static OjbMentionedBuild *last_build(const OjbMentions *self)
{
    OjbMentionedBuild *last = self->builds->len ? self->builds->pdata[self->builds->len - 1] : NULL;

    return last && last->post == self->post ? last : NULL;
}

/* A post may repeat a banner, or give one component of a build at a time. */
static bool joins_earlier(const OjbMentions *self, const OjbMentionedBuild *build)
{
    for (unsigned i = 0; i < self->builds->len; i++) {
        OjbMentionedBuild *earlier = self->builds->pdata[i];

        if (earlier->post != build->post || earlier->label.side != build->label.side ||
            !ojb_builds_agree(earlier, build))
            continue;
        for (unsigned k = 0; k < build->levels->len; k++) {
            const OjbLevel *level = &g_array_index(build->levels, OjbLevel, k);

            if (!ojb_build_level(earlier, level->component))
                ojb_build_add(earlier, level->component, level->sha.value, &level->sha.from);
        }
        earlier->vm = earlier->vm.jdk ? earlier->vm : build->vm;
        return true;
    }
    return false;
}

static void close_build(OjbMentions *self)
{
    static const OjbComponentName vm = {"openj9"};
    OjbMentionedBuild *build = g_steal_pointer(&self->open);

    if (!build)
        return;
    if (*build->vm.commit && !ojb_build_level(build, vm))
        ojb_build_add(build, vm, build->vm.commit, &build->from);
    /* Only a job that builds has an OMR_SHA. A Grinder's OPENJ9_SHA picks the tests' sources. */
    const bool is_tests = build->levels->len == 1 && strstr(build->from.text, "OPENJ9_SHA");
    if (build->levels->len == 0 || is_tests || joins_earlier(self, build) ||
        self->builds->len >= MOST_MENTIONS)
        ojb_build_free(build);
    else
        g_ptr_array_add(self->builds, build);
}

static void open_build(OjbMentions *self, const OjbIssueLine *line)
{
    close_build(self);
    /* Words about two builds apply in order, once the second has come. */
    if (++self->heading.builds == 2 && self->heading.label.side != self->heading.label.opening &&
        last_build(self))
        last_build(self)->label.side = self->heading.label.opening;
    self->open = ojb_build_new(line);
    self->open->label = self->heading.label;
    self->open->sightings = self->sightings;
    self->open->is_loose =
        self->heading.label.side && !ojb_wording_is_plain_pass(self->heading.words);
    ojb_marks_read_row(line->text, &self->open->vm);
    if (self->open->vm.number && self->heading.names_build)
        self->open->label = self->heading.label = (OjbWording){0};
    self->open_until = line->order;
}

static void set_heading(OjbMentions *self, const OjbIssueLine *line, OjbWording label,
                        const char *words)
{
    const OjbComponentName topic = ojb_component_named(words);

    self->heading.label = label;
    g_strlcpy(self->heading.words, words, sizeof self->heading.words);
    self->heading.is_short = strlen(words) <= LABEL_BYTES || g_str_has_suffix(words, ":");
    self->heading.topic = *topic.name && !line->is_title ? topic : self->heading.topic;
    self->heading.until = line->order + HEADING_REACH;
    self->heading.sightings = self->sightings;
    self->heading.builds = 0;
}

static void add_span(OjbMentions *self, const OjbIssueLine *line, const OjbShaToken *first,
                     const OjbShaToken *second, bool reversed)
{
    if ((line->kind == OJB_LINE_OUTPUT && first->tie < OJB_TIE_LINK) ||
        (line->kind == OJB_LINE_PASTED && !first->tie && *first->before) ||
        self->spans->len >= MOST_MENTIONS)
        return;
    OjbSpan span = {first->tie ? first->component : self->heading.topic,
                    .from = ojb_line_quote(line), .post = line->post, .order = line->order};
    const char *lead = strpbrk(first->before, G_CSET_a_2_z) ? first->before : self->heading.words;
    g_strlcpy(span.lead, lead, sizeof span.lead);
    g_strlcpy(span.good, (reversed ? second : first)->sha, sizeof span.good);
    g_strlcpy(span.bad, (reversed ? first : second)->sha, sizeof span.bad);
    g_ptr_array_add(self->spans, g_memdup2(&span, sizeof span));
    /* "Changes from the previous build" was about the range, not about a banner below it. */
    if (self->heading.label.side == self->heading.label.opening)
        self->heading.label = (OjbWording){0};
}

/*
 * Two SHAs side by side are a range only with a verdict on each, or under words such as "between".
 */
static void add_pair(OjbMentions *self, const OjbIssueLine *line, const OjbShaToken *first)
{
    const OjbShaToken *second = first + 1;
    g_autofree char *lead = ojb_wording_lead(first->before);
    const OjbWording own = ojb_wording_read(lead);
    OjbWording label = {ojb_wording_after(second->after).side,
                        ojb_wording_after(first->after).side};

    if (own.side != own.opening)
        set_heading(self, line, own, first->before);
    if (!label.side || !label.opening || label.side == label.opening)
        label = second->joint == OJB_JOINT_LIST ? self->heading.label : (OjbWording){0};
    if (second->joint != OJB_JOINT_LIST || label.side != label.opening)
        add_span(self, line, first, second,
                 second->joint == OJB_JOINT_BACKWARD || label.opening == OJB_SIDE_BAD);
}

/* Whether a SHA states the level of a build, as opposed to naming a commit for another reason. */
static bool is_level(const OjbMentions *self, const OjbIssueLine *line, const OjbShaToken *token,
                     const char *lead, bool has_label)
{
    static OjbPattern introduces = {"(?i)(?:^|\\W|\\b(?:with|at|on|in|of|had|has|use[sd]|using|was|"
                                    "is|between|from|since|to|and|"
                                    "good|bad|\\w++(?<=ing)|commit|sha|build|nightly|\\d++))$"};
    static OjbPattern goes_on = {"^ (?!based on|and )[a-z]++ [a-z]"};

    if (token->tie == OJB_TIE_LIST || line->kind == OJB_LINE_OUTPUT)
        return token->tie == OJB_TIE_LIST;
    if (has_label)
        return ojb_pattern_match(&introduces, lead, NULL);
    if (strlen(lead) > strlen("and:") || ojb_pattern_match(&goes_on, token->after, NULL))
        return false;
    return token->tie == OJB_TIE_WORD || self->heading.label.side != self->heading.label.opening ||
           (self->heading.is_short && self->heading.label.side);
}

/* The SHAs up to `last` are of one build. Returns whether the words after them were their label. */
static bool add_levels(OjbMentions *self, const OjbIssueLine *line, const OjbShaToken *token,
                       const OjbShaToken *last, bool follows_suffix)
{
    static OjbPattern same = {
        "(?i)\\b(?:unchanged|the same|no change|keeping|kept|held|pinned|in both)\\b"};
    const bool spoken = line->kind != OJB_LINE_OUTPUT;
    g_autofree char *lead = ojb_wording_lead(spoken ? token->before : "");
    const OjbWording before = ojb_wording_read(lead);
    const OjbWording after = ojb_wording_after(spoken ? last->after : "");
    const bool is_suffix = after.side && (follows_suffix || !before.side ||
                                          (before.is_implied && before.side == before.opening));
    const OjbWording label = is_suffix ? after : before;
    const OjbQuote from = ojb_line_quote(line);

    if (spoken && token->tie && (!label.side || label.side == OJB_SIDE_ASIDE) && token == last &&
        (ojb_pattern_match(&same, lead, NULL) || ojb_pattern_match(&same, token->after, NULL))) {
        add_span(self, line, token, token, false);
        return false;
    }
    if (!is_level(self, line, token, is_suffix ? "" : lead, label.side))
        return false;
    /* The VM line of a banner comes before its SHAs. */
    if (label.side && self->open && self->open->levels->len == 0) {
        self->open->label = label;
    } else if (label.side && !(is_suffix && self->open && !self->open->label.side &&
                               !ojb_build_level(self->open, token->component))) {
        close_build(self);
        set_heading(self, line, label, token->before);
    }
    for (; token <= last; token++) {
        const OjbComponentName component = token->tie ? token->component : self->heading.topic;

        if (!self->open || ojb_build_level(self->open, component))
            open_build(self, line);
        ojb_build_add(self->open, component, token->sha, &from);
        self->open->is_remark |= token->tie != OJB_TIE_LIST;
        if (token->tie == OJB_TIE_LIST)
            self->heading.topic = (OjbComponentName){0};
    }
    self->open_until = line->order;
    /* A label within a line does not reach the next build. */
    if (label.side && label.side == label.opening) {
        self->open->label = label;
        self->heading.label = (OjbWording){0};
    }
    return is_suffix;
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

static void read_heading(OjbMentions *self, const OjbIssueLine *line, const char *text)
{
    static OjbPattern output = {
        "^(?:\\$ |[A-Z_]++=|(?:openjdk|java) version)|Runtime (?:Env|Open|Cert)"};
    /* In "$ good/bin/java -version" the folder is the label. */
    static OjbPattern folder = {"(?i)(?<![a-z])(good|bad|working|broken|passing|failing|old|new)(?!"
                                "[a-z])\\S*?[/\\\\](?:release|java(?:\\.exe)? -version)$"};
    static OjbPattern points_up = {
        "(?i)^(?:\\^|[-=]++>|(?:the )?above|th(?:is|at) one|result|pass|fail)(?!.*:$)"};
    static OjbPattern points_down = {
        "(?i)[^.!?]$|\\b(?:this|these|following|below|here|build|nightly)\\b"};
    /* Builds that each have a job, or a part in the test, are not the ends of a range. */
    static OjbPattern own_job = {"(?i)/Test_openjdk|^\\W*+(?:client|(?:jit)?server)\\b"};
    g_autofree char *named = ojb_pattern_find(&folder, text);
    g_autofree char *words = ojb_wording_plain(named ? named : text);
    g_autofree char *clause = ojb_wording_lead(words);
    OjbWording label = ojb_wording_read(clause);
    const bool is_label = strlen(words) <= LABEL_BYTES && label.side && !strpbrk(words, "=.[");

    self->sightings += ojb_pattern_match(&own_job, text, NULL);
    if (!*words ||
        (!is_label && (line->kind != OJB_LINE_PROSE || ojb_pattern_match(&output, words, NULL))))
        return;
    if (self->open && (self->open->levels->len > 0 || label.side))
        close_build(self);
    if (last_build(self) && line->order <= self->open_until + LIST_GAP &&
        ojb_pattern_match(&points_up, words, NULL))
        last_build(self)->trailer = label.side;
    label.narrows = ojb_wording_read(words).narrows;
    if (label.side == OJB_SIDE_GOOD && !label.narrows && ojb_wording_is_variant(words))
        label.side = label.opening = OJB_SIDE_ASIDE;
    /* A title is no label, nor is "A grinder passed." one of the banner that follows it. */
    if (line->is_title
            ? !g_str_has_suffix(words, ":")
            : label.side != OJB_SIDE_BAD && !ojb_pattern_match(&points_down, clause, NULL))
        label = (OjbWording){0};
    /* A few words, such as "and" or "The version:", leave a heading in force. */
    if (label.side || *words == '#' ||
        strlen(words) > (self->heading.builds ? strlen("and:") : LABEL_BYTES) ||
        !self->heading.label.side)
        set_heading(self, line, label, words);
    /* "The build above passes, and this one fails:" */
    self->heading.builds += label.side != label.opening && strstr(words, " above ");
}

static bool read_shas(OjbMentions *self, const OjbIssueLine *line)
{
    static OjbPattern comparison = {"/compare/([^\\s)>\\]]{1,100})"};
    static OjbPattern joins = {"^[\\s,/+&|]*+(?:and|with)?\\s*+$"};
    g_autofree char *text = name_by_position(self, line);
    g_autoptr(GArray) tokens = ojb_shas_read(text, (const char *const *)self->columns);
    const OjbShaToken *all = (const OjbShaToken *)(void *)tokens->data;
    const unsigned count = tokens->len;
    const unsigned spans = self->spans->len;
    bool follows_suffix = false;

    for (unsigned i = 0; i < count && g_hash_table_size(self->spellings) < MOST_SPELLINGS; i++) {
        if (all[i].tie || !g_hash_table_contains(self->spellings, all[i].sha))
            g_hash_table_insert(self->spellings, g_strdup(all[i].sha),
                                g_strdup(all[i].component.name));
    }
    for (unsigned first = 0, last = 0; first < count; first = ++last) {
        if (last + 1 < count && all[last + 1].joint) {
            add_pair(self, line, &all[last++]);
            continue;
        }
        while (last + 1 < count && all[last + 1].tie >= OJB_TIE_LINK &&
               !(last + 2 < count && all[last + 2].joint) &&
               !ojb_component_same(all[last + 1].component, all[first].component) &&
               ojb_pattern_match(&joins, all[last + 1].before, NULL))
            last++;
        follows_suffix =
            !line->in_log && add_levels(self, line, &all[first], &all[last], follows_suffix);
    }
    /* The words after a link may introduce a banner. */
    if (count > 0 && line->kind == OJB_LINE_PROSE && g_str_has_suffix(text, ":") &&
        ojb_wording_read(all[count - 1].after).side)
        read_heading(self, line, all[count - 1].after);
    if (spans == self->spans->len && !self->unused.value && !strstr(text, "/compare/openj9-0.") &&
        (self->unused.value = ojb_pattern_find(&comparison, text)))
        self->unused.from = ojb_line_quote(line);
    return count > 0;
}

static void read_update(OjbMentions *self, const OjbIssueLine *line)
{
    static OjbPattern form = {"based on (?:Oracle )?jdk-?(8u\\d++|[\\d.]++)"};
    g_autofree char *update = ojb_pattern_find(&form, line->text);

    if (update && self->open)
        g_strlcpy(self->open->vm.update, update, sizeof self->open->vm.update);
}

void ojb_mentions_line(OjbMentions *self, const OjbIssueLine *line, OjbSide result)
{
    OjbVmLine vm;

    const bool follows_fetch = self->banners.awaits_tests;
    const bool may_be_banner = ojb_banners_line(&self->banners, line->text, line->number);
    if (line->post != self->post || line->order > self->open_until + LIST_GAP || result)
        close_build(self);
    if (line->post != self->post || line->order > self->heading.until ||
        (self->heading.label.side == OJB_SIDE_GOOD &&
         self->sightings > self->heading.sightings + 1))
        self->heading = (typeof(self->heading)){0};
    self->sightings = line->post == self->post ? self->sightings : 0;
    self->post = line->post;
    if (result && last_build(self) && last_build(self)->trailer != OJB_SIDE_BAD)
        last_build(self)->trailer = result;
    if (line->kind == OJB_LINE_OUTPUT || !strchr(line->text, '|'))
        g_clear_pointer(&self->columns, g_strfreev);
    if (strstr(line->text, "Boot JDK") ||
        (line->kind == OJB_LINE_OUTPUT && (line->in_log || !may_be_banner) &&
         !strstr(line->text, "/compare/")))
        return;
    if (follows_fetch && !self->banners.awaits_tests && ojb_sha_like(line->text))
        return;
    if (ojb_directive_line(self, line))
        return;
    const bool is_banner = ojb_vm_line_read(line->text, &vm);
    if (is_banner) {
        open_build(self, line);
        self->open->vm = vm;
    }
    if (read_shas(self, line) || is_banner) {
        self->heading.until = line->order + HEADING_REACH;
        read_update(self, line);
        return;
    }
    const bool names_build = ojb_marks_line(&self->marks, line);
    if (line->kind != OJB_LINE_OUTPUT && !strchr(line->text, '|')) {
        read_heading(self, line, line->text);
        self->heading.names_build = names_build;
        /* "It passed on 0.41." is not about the banner below it. */
        if (names_build && g_str_has_suffix(line->text, "."))
            self->heading.label = (OjbWording){0};
    } else if (line->kind != OJB_LINE_OUTPUT && !self->columns) {
        g_autofree char *words = ojb_wording_plain(line->text);

        self->columns = g_regex_split_simple("\\s*\\|\\s*", words, G_REGEX_RAW, 0);
    }
}

void ojb_mentions_failure(OjbMentions *self)
{
    OjbMentionedBuild *build = self->open ? self->open : last_build(self);

    self->sightings++;
    if (build)
        build->precedes_failure = true;
}

void ojb_mentions_forget_builds(OjbMentions *self)
{
    g_clear_pointer(&self->open, ojb_build_free);
    g_ptr_array_set_size(self->builds, 0);
}

void ojb_mentions_end_text(OjbMentions *self, const OjbIssueLine *last)
{
    OjbMentionedBuild **build = &self->logged[last->role];
    OjbIssueLine line = *last;

    close_build(self);
    for (unsigned i = 0; i < self->banners.count; i++) {
        const OjbPrintedCommit *printed = &self->banners.commits[i];
        const bool is_log =
            last->in_log && (last->role != OJB_TEXT_REPORT || self->builds->len == 0);

        line.text = printed->text;
        line.number = printed->line;
        const OjbQuote from = ojb_line_quote(&line);
        *build = *build ? *build : ojb_build_new(&line);
        (*build)->vm.jdk = self->banners.jdk;
        if (is_log || (strcmp(printed->component.name, "aqa-tests") == 0 &&
                       !ojb_build_level(*build, printed->component)))
            ojb_build_add(*build, printed->component, printed->commit, &from);
    }
    self->banners = (OjbBanners){0};
}
