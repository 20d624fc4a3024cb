/* Where the test ran: JDK version, platform and JVM options. */

#include "ojbisect/verdict/banner.h"

#include "facts.h"
#include "wording.h"

#define OPTIONS_BYTES 1000

/* From the least to the most reliable source. */
enum {
    GUESSED = 1,
    PROSE,
    TITLE,
    PRINTED,
    TESTED
};

#define VERSION "([89]|[1-9]\\d)"

/* A release file has the system and the processor in two lines, in either order. */
static void read_release(OjbFactReader *self, const OjbIssueLine *line, unsigned rank)
{
    static OjbPattern form = {"^OS_(?:NAME=\"(\\w++)|ARCH=\"(\\w++))"};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(&form, line->text, &match))
        return;
    g_autofree char *system = ojb_match_text(match, 1);
    g_autofree char *processor = ojb_match_text(match, 2);
    if (system)
        g_strlcpy(self->system, strcmp(system, "Darwin") ? system : "mac", sizeof self->system);
    else
        g_strlcpy(self->processor, processor, sizeof self->processor);
    g_autofree char *name = g_strdup_printf("%s_%s", self->processor, self->system);
    ojb_fact_offer(&self->report->platform, line, rank, ojb_platform_named(name, false));
}

static void read_printed(OjbFactReader *self, const OjbIssueLine *line)
{
    static OjbPattern jdk = {
        "(?:Test_openjdk|/job/openjdk|JRE version: "
        ".*?\\(|Build[_-]JDK|Test-[\\w.]++-JDK|JDK_VERSION[=:] ?|"
        "JAVA_VERSION=\"(?:1\\.)?|\\bJRE (?:1\\.)?|\\b(?:openjdk|java) version "
        "\"(?:1\\.)?)" VERSION "(?!\\d)"};
    const unsigned rank = line->under_test ? TESTED : PRINTED;
    g_autofree char *version = ojb_pattern_find(&jdk, line->text);

    /* A later post about the head JDK does not change which JDK is hunted. */
    if (ojb_fact_is_open(&self->report->jdk, line, rank) &&
        (strstr(line->text, "Test_openjdknext_") || strstr(line->text, "Build_JDKnext_")))
        ojb_fact_offer(&self->report->jdk_stream, line, rank, "next");
    ojb_fact_offer(&self->report->jdk, line, rank, version);
    if (ojb_fact_is_open(&self->report->platform, line, rank)) {
        ojb_fact_offer(&self->report->platform, line, rank, ojb_platform_named(line->text, false));
        read_release(self, line, rank);
    }
}

static void read_spoken(OjbFactReader *self, const OjbIssueLine *line)
{
    static OjbPattern jdk = {"(?i)(?<![a-z\\d])(?:(?:open)?jdk|(?<!\\.)java|semeru)(?:(?: version| "
                             "level)?: ++| version |[ _-])?(?:1\\.)?" VERSION
                             "(?![\\da-f]|:\\d|: *+[\\da-f]{7})|\\bSE([89])0(?!\\d)|\\] ([89])0 "};
    static OjbPattern repository = {"openj9-openjdk-jdk" VERSION
                                    "\\b|based on (?:Oracle )?jdk-?" VERSION};
    const unsigned rank = line->is_title ? TITLE : PROSE;
    g_autofree char *words = ojb_wording_plain(line->text);
    g_auto(GStrv) clauses = ojb_wording_clauses(words);
    g_autofree char *implied = ojb_pattern_find(&repository, line->text);

    ojb_fact_offer(&self->report->jdk, line, GUESSED, implied);
    for (char **clause = clauses; *clause && line->kind == OJB_LINE_PROSE && !implied; clause++) {
        g_autofree char *version = ojb_pattern_find(&jdk, *clause);
        const char *platform = ojb_platform_named(*clause, true);
        const OjbWording wording = ojb_wording_read(version || platform ? *clause : "");
        const unsigned sure = wording.opening == OJB_SIDE_GOOD ? GUESSED : rank;

        /* A platform on which the test passes is not the one to hunt on. */
        if (wording.opening == OJB_SIDE_GOOD && wording.side != OJB_SIDE_BAD)
            continue;
        ojb_fact_offer(&self->report->jdk, line, sure, version);
        ojb_fact_offer(&self->report->platform, line, sure, platform);
    }
}

static void read_options(OjbFactReader *self, const OjbIssueLine *line)
{
    static OjbPattern option = {"(?<![^\\s`\"(])-X[\\w:=,.+/{}*|$<>-]++"};
    static OjbPattern listed = {"^`?-X|_\\d++`?[\\s:(-]++`?-?X|\\bMode\\d++\\S*+ `?-X|"
                                "(?i:^\\W*+(?:the )?(?:jvm )?options\\b.{0,40}?)-X"};
    g_autoptr(GString) options = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned rank = PROSE;

    if (g_str_has_prefix(line->text, "JVM_OPTIONS:"))
        rank = PRINTED;
    else if (line->kind != OJB_LINE_OUTPUT && ojb_pattern_match(&listed, line->text, NULL) &&
             ojb_wording_read(line->text).side != OJB_SIDE_ASIDE)
        rank = TITLE;
    else if (!line->is_title && !g_str_has_prefix(line->text, "Running command: "))
        return;
    for (ojb_pattern_match(&option, line->text, &match);
         g_match_info_matches(match) && options->len < OPTIONS_BYTES;
         g_match_info_next(match, NULL)) {
        g_autofree char *word = ojb_match_text(match, 0);

        g_string_append_printf(options, "%s%s", options->len ? " " : "", word);
    }
    ojb_fact_offer(&self->options, line, rank, options->len ? options->str : NULL);
}

void ojb_environment_line(OjbFactReader *self, const OjbIssueLine *line)
{
    if (!(line->hints & OJB_HINT_SETTING) || strstr(line->text, "Boot JDK"))
        return;
    read_printed(self, line);
    if (ojb_fact_is_open(&self->report->jdk, line, TITLE) ||
        ojb_fact_is_open(&self->report->platform, line, TITLE))
        read_spoken(self, line);
    if (!self->report->jvm_options.value)
        read_options(self, line);
}
