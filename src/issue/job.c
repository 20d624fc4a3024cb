/* What it takes to run the test again: TKG's parameters, the subtest and the JVM options. */

#include "facts.h"

/* From the least to the most reliable source. */
enum {
    JOB_NAME = 1,
    STATED,
    RERUN_LINK
};

static void offer(OjbIssueFacts *report, OjbFact *fact, const OjbIssueLine *line, unsigned rank,
                  const char *value)
{
    if (ojb_fact_fits((size_t)((char *)fact - (char *)report), value))
        ojb_fact_offer(fact, line, rank, value);
}

static void read_parameters(OjbIssueFacts *report, const OjbIssueLine *line)
{
    static OjbPattern parameter = {
        "(?:([?&;])|^(?:export |[-*] )?`?|(?<=\\s))(BUILD_LIST|TEST_FLAG|CUSTOM_TARGET)`?(?:=|: "
        "?)[\"'`]?([^\\s&\"'`)<>]*+)"};
    static OjbPattern group = {"Test_openjdk\\w+?_(?:sanity|extended|special|dev)\\.([a-z]++)_"};
    g_autofree char *by_name = ojb_pattern_find(&group, line->text);
    g_autoptr(GMatchInfo) match = NULL;

    offer(report, &report->build_list, line, JOB_NAME, by_name);
    for (ojb_pattern_match(&parameter, line->text, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *in_link = ojb_match_text(match, 1);
        g_autofree char *name = ojb_match_text(match, 2);
        g_autofree char *text = ojb_match_text(match, 3);
        g_autofree char *value =
            text ? g_uri_unescape_string(g_strdelimit(text, "+", ' '), NULL) : NULL;

        offer(report,
              *name == 'B'   ? &report->build_list
              : *name == 'T' ? &report->test_flag
                             : &report->custom_target,
              line, in_link ? RERUN_LINK : STATED, value);
    }
}

static void read_subtest(OjbFactReader *self, const OjbIssueLine *line)
{
    static OjbPattern begins = {"^(?:Testing|TEST): (.++)"};
    static OjbPattern ends = {"^(?:Test result|TEST RESULT): (\\w++)"};
    static OjbPattern listed = {"^FAILED: (\\S++(?<=\\.java|\\.sh)|\\S+\\.java#\\w++)$"};
    g_autofree char *name = ojb_pattern_find(&begins, line->text);
    g_autofree char *result = ojb_pattern_find(&ends, line->text);
    g_autofree char *failed = ojb_pattern_find(&listed, line->text);
    OjbIssueFacts *report = self->report;

    if (name)
        g_strlcpy(self->subtest, name, sizeof self->subtest);
    if (result && (g_ascii_strcasecmp(result, "failed") == 0 || strstr(line->text, "timed out")))
        failed = g_strdup(self->subtest);
    /* A later target's subtests are not in the one that is hunted. */
    if (report->tests->len <= (line->in_log ? 0 : 1))
        offer(report, &report->subtest, line, STATED, failed);
    if (result)
        *self->subtest = '\0';
}

void ojb_job_line(OjbFactReader *self, const OjbIssueLine *line)
{
    if (!(line->hints & OJB_HINT_JOB))
        return;
    read_parameters(self->report, line);
    if (!self->report->subtest.value)
        read_subtest(self, line);
}

void ojb_issue_keep_to_test(OjbIssueFacts *report, const char *target)
{
    if (report->tests->len == 0 ||
        strcmp(((const OjbFact *)report->tests->pdata[0])->value, target) == 0)
        return;
    ojb_fact_clear(&report->subtest);
    ojb_fact_clear(&report->jvm_options);
    ojb_fact_clear(&report->custom_target);
}

GStrv ojb_issue_options(const OjbIssueFacts *report, GString *refused)
{
    /*
     * Without slashes, quotes and wildcards, an option names no folder and is one word in a shell.
     */
    static OjbPattern plain = {"^-X[\\w:=,.+-]++\\z"};
    static OjbPattern acts = {
        "(?i)^-X(?:run|bootclasspath|optionsfile|verbosegclog|log|syslog|X:(?:On|Flags|Compile(?:"
        "Command)?File|.*(?:Address|Port|Path|Dir|Key|Certs?)=))|"
        "exec|\\btool\\b|destroy|expire|\\breset\\b|(?:file|log|output|dir|directory|dsn|lib|"
        "library|path)=|dll"};
    g_auto(GStrv) words =
        g_strsplit(report->jvm_options.value ? report->jvm_options.value : "", " ", -1);
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();

    for (char **word = words; *word; word++) {
        if (ojb_pattern_match(&plain, *word, NULL) && !ojb_pattern_match(&acts, *word, NULL))
            g_strv_builder_add(options, *word);
        else if (**word)
            g_string_append_printf(refused, "%s%s", refused->len ? " " : "", *word);
    }
    return g_strv_builder_end(options);
}
