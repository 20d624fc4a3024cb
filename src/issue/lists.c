#include "lists.h"

#define MOST_BUILDS 200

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

void ojb_list_close(OjbMentions *self)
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
    /* Only a job that builds has an OMR_SHA. A Grinder's OPENJ9_SHA picks the tests' sources. */
    const bool is_tests = build->is_parameter && !ojb_build_level(build, (OjbComponentName){"omr"});
    if (build->levels->len == 0 || is_tests || joins_earlier(self, build) ||
        self->builds->len >= room)
        ojb_build_free(build);
    else
        g_ptr_array_add(self->builds, build);
}

static void open_build(OjbMentions *self, const OjbIssueLine *line)
{
    ojb_list_close(self);
    self->open = ojb_build_new(line);
    self->open->wording = self->heading;
    self->open->heading = self->heading_order;
    self->open->is_under_test = line->under_test;
    self->heading_is_used = true;
    self->open->failures_before = self->failures + self->sightings;
    self->open_until = line->order;
}

bool ojb_list_read_banner(OjbMentions *self, const OjbIssueLine *line)
{
    static OjbPattern form = {"(?:J9 VM [^(]{0,60}\\(build ([^,]{1,200}+), |^|1CIJAVAVERSION\\s++)"
                              "JRE (?:1\\.)?(\\d{1,2})\\b(?:\\S*+ (.{1,60}?)-\\d\\d\\b)?"
                              "(?:.*?\\b(20\\d{6})_(\\d{1,7})\\b)?"};
    static OjbPattern edition = {" .* "};
    static OjbPattern own_sha = {"-([\\da-f]{7,40})$"};
    static OjbPattern official = {"(?:^|-)(?:master|HEAD|openj9-\\d|v\\d.*release)|^2\\.\\d$"};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(&form, line->text, &match))
        return false;
    g_autofree char *name = ojb_match_text(match, 1);
    g_autofree char *system = ojb_match_text(match, 3);
    /* "Windows 10 amd64" and "Windows Server 2019 amd64" are one platform. */
    g_autofree char *platform = system ? ojb_pattern_replace(&edition, system, " ") : NULL;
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

void ojb_list_add(OjbMentions *self, const OjbIssueLine *line, OjbComponentName component,
                  const char *sha)
{
    OjbQuote from = ojb_line_quote(line);

    if (!self->open || ojb_build_level(self->open, component))
        open_build(self, line);
    ojb_build_add(self->open, component, sha, &from);
    self->open->is_parameter |= strstr(line->text, "OPENJ9_SHA") != NULL;
    self->open_until = line->order;
    ojb_quote_clear(&from);
}

bool ojb_list_read_sources(OjbMentions *self, const OjbIssueLine *line)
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
        ojb_list_add(self, line, (OjbComponentName){"jcl"}, source);
    if (self->tests_fetched && !tests->value && ojb_pattern_match(&bare, line->text, NULL))
        *tests = (OjbFact){g_strdup(line->text), ojb_line_quote(line)};
    self->tests_fetched &= repository || g_str_has_prefix(line->text, "sha");
    return repository || source;
}
