#include "shas.h"

#include "ojbisect/verdict/log.h"

#include "wording.h"

#define MOST_IN_A_LINE 32
#define HEX "[[:xdigit:]]{7,64}+"
#define REPOSITORY "([A-Za-z][\\w.-]{0,46}+)"
#define DOTS "(?:\\.{2,3}+|\xe2\x80\xa6|(?:%2[Ee]){2,3}+)"
#define COMPONENT                                                                                  \
    "(?<![a-z/_.])(?<!\\w-)((?i:openj9-openjdk-jdk\\d*+|(?:openj9-)?omr|openj9|j9vm|jcl|openjdk "  \
    "?\\d{0,2}"                                                                                    \
    "(?!\\w)|openjdknext|aqa-tests|openjdk-tests))(?![\\w/])"

OjbComponentName ojb_component_named(const char *text)
{
    static OjbPattern last = {"^.*" COMPONENT};
    g_autofree char *word = ojb_pattern_find(&last, text);

    return word ? ojb_component_of_repository(word) : (OjbComponentName){0};
}

/* Spells every link to a commit as REPOSITORY@SHA, and every comparison as two of those. */
static char *respell(const char *line)
{
    static struct {
        OjbPattern form;
        const char *with;
    } rules[] = {
        {{"\\[(?:[^\\[\\]]*?" HEX "[^\\[\\]]*+)\\]\\(([^()\\s]*?/(?:commits?|compare)/" HEX
          "[^()\\s]*+)\\)"},
         "\\1"},
        {{"\\[([^\\[\\]]*+)\\]\\(([^()\\s]*?/(?:commits?|compare)/[^()\\s]*+)\\)"}, "\\1 \\2"},
        {{"(?<![^\\s(<\\[\"'`*|])[^\\s(<\\[\"'`*|]*?/" REPOSITORY
          "(?:/-)?/compare/(?:[\\w.-]++:){0,2}(" HEX ")(\\^|~\\d*+|%5[Ee])?" DOTS
          "(?:[\\w.-]++:){0,2}(" HEX ")(?![\\w^~-])[^\\s)>\\]|,]*+"},
         " \\1@\\2\\3..\\1@\\4 "},
        {{"(?<![^\\s(<\\[\"'`*|])[^\\s(<\\[\"'`*|]*?/" REPOSITORY "(?:/-)?/(?:commits?|tree)/(" HEX
          ")(?![\\w/-])[^\\s)>\\]|,]*+"},
         " \\1@\\2"},
        {{"(?<![\\w./-])[\\w-]++/" REPOSITORY "@`?(" HEX ")"}, "\\1@\\2"},
        {{"^1CI(?:J9VM|(OMR|JCL))VERSION\\s++(" HEX ")(?:_[A-Z]++)?"}, "\\1=\\2"},
        {{"^(?:[-*] )?`?(OPENJ9|OMR|OPENJDK\\d*+)_SHA`?\\s*+[=:]"}, "\\1="},
        {{"(?<![\\w./-])(?:eclipse(?:-openj9|-omr)?|ibmruntimes|adoptium)/(?=[\\w-]++(?![/#@]))"},
         ""},
        {{"\"([\\w-]++)\"(?=:|\\s*+[,}]|$)"}, "\\1"},
        {{"(?i)(?<=good|bad|last|first)_(?=[a-z])|_(?=(?:good|bad)\\b)"}, " "},
        /* The matcher takes the first byte of an arrow or a curly quote for a letter. */
        {{"\xc2\xa0|\xe2\x80[\x9c\x9d]"}, " "},
        {{"(?<=[[:xdigit:]]{7})(?=\xe2)"}, " "},
        {{"^=(?=" HEX ")"}, "OpenJ9="},
        {{"\\(JIT \\w++, AOT \\w++\\)"}, ""},
    };
    g_autofree char *text = g_strdup(line);

    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        char *next = ojb_pattern_replace(&rules[i].form, text, rules[i].with);

        g_free(text);
        text = next;
    }
    return ojb_wording_plain(text);
}

/* Puts its column's heading before each SHA of a table's row. */
static char *spell_out_row(const char *row, const char *const *columns)
{
    static OjbPattern sha = {"(?:[\\w.-]++@)?" HEX};
    g_auto(GStrv) cells = g_strsplit(row, "|", -1);
    GString *text = g_string_new(NULL);

    for (size_t i = 0; cells[i]; i++) {
        if (*columns && ojb_pattern_match(&sha, cells[i], NULL))
            g_string_append_printf(text, "%s: ", *columns);
        g_string_append_printf(text, "%s | ", g_strstrip(cells[i]));
        columns += *columns != NULL;
    }
    return g_string_free(text, FALSE);
}

/* Dates, addresses, counts and words such as "defaced" are hex too. */
static bool is_plausible(const OjbShaToken *token, const char *line)
{
    static OjbPattern date = {"^20[12]\\d[01]\\d[0-3]\\d(?:\\d{4})?$|^0++$"};
    static OjbPattern mixed = {"\\b(?=[\\da-f]*\\d)(?=[\\da-f]*[a-f])(?!0000)[\\da-f]{7,}+\\b"};
    static OjbPattern other_id = {
        "(?i)\\b(?:image|container|layer|digest|checksum|sha-?256(?:sum)?|md5(?:sum)?|id|host|node|"
        "machine|agent|address|offset|pc)(?: is| was)?[\\s:=(]*+$"};
    static OjbPattern numbered = {"(?i)\\b(?:builds?|jobs?|number|issue|pid)\\W*+$"};
    const size_t length = strlen(token->sha);

    if ((length > 40 && length != 64) || ojb_pattern_match(&date, token->sha, NULL))
        return false;
    if (token->tie >= OJB_TIE_LINK || token->joint == OJB_JOINT_RANGE)
        return true;
    /* One short SHA in 27 has only digits, so a number counts if it stands next to another SHA. */
    const bool is_number = strspn(token->sha, G_CSET_DIGITS) == length &&
                           !ojb_pattern_match(&numbered, token->before, NULL);
    return ojb_pattern_match(&mixed, is_number ? line : token->sha, NULL) &&
           !ojb_pattern_match(&other_id, token->before, NULL);
}

static void tie_to_component(OjbShaToken *token, const char *repository)
{
    static OjbPattern tight = {
        COMPONENT "(?i: (?:sha|commit|level|rev|revision|version|hash)s?)?(?: (?:is |was )?at)?"
                  "\\s*+([-:=]|\xe2\x80[\x93\x94])?[\\s\\[(@]*+$"};
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;

    if (ojb_pattern_match(&tight, token->before, &match)) {
        g_autofree char *word = ojb_match_text(match, 1);
        g_autofree char *separator = ojb_match_text(match, 2);

        token->component = ojb_component_of_repository(word);
        token->tie = separator ? OJB_TIE_LIST : OJB_TIE_WORD;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        token->before[start] = '\0';
    } else {
        token->component = ojb_component_named(token->before);
        token->tie = *token->component.name ? OJB_TIE_NEARBY : OJB_TIE_NONE;
    }
    if (repository) {
        token->component = ojb_component_of_repository(repository);
        token->tie = MAX(token->tie, OJB_TIE_LINK);
    }
}

/* Remarks in brackets may follow the first SHA. */
static OjbJoint joint_between(const OjbShaToken *previous, const OjbShaToken *token)
{
    static OjbPattern backward = {"^[\\s,(]*+(?:(?:up )?from|(?<=[(,]|, )was|previously):?\\s*+$"};
    static OjbPattern undone = {"(?i)revert|\\bback|downgrad|cherry|pick"};
    static OjbPattern form = {
        "^[\\s\\])]*+(?:\\([^()]{0,60}\\)\\s*+)?(?:(" DOTS
        "|-{1,2}>|=>|\xe2\x86\x92|(?:up )?to|through|"
        "(?:and|but) before)|and|[-&,/]|\xe2\x80\x93|vs\\.?)?(?:\\s++(?:commit|sha))?[\\s\\[(]*+$"};
    g_autoptr(GMatchInfo) match = NULL;

    if (previous->joint ||
        (token->tie && !ojb_component_same(token->component, previous->component)))
        return OJB_JOINT_NONE;
    if (ojb_pattern_match(&backward, token->before, NULL))
        return ojb_pattern_match(&undone, previous->before, NULL) ? OJB_JOINT_NONE
                                                                  : OJB_JOINT_BACKWARD;
    if (!ojb_pattern_match(&form, token->before, &match))
        return OJB_JOINT_NONE;
    g_autofree char *arrow = ojb_match_text(match, 1);
    return arrow ? OJB_JOINT_RANGE : token->tie <= OJB_TIE_LINK ? OJB_JOINT_LIST : OJB_JOINT_NONE;
}

static void token_clear(void *data)
{
    OjbShaToken *token = data;

    g_free(token->before);
    g_free(token->after);
}

/* A SHA with no component of its own has the one after it, as in "A..B in OMR", or that before. */
static void append(GArray *tokens, OjbShaToken *token, OjbShaToken *previous)
{
    static OjbPattern trailing = {"^[\\s\\])]*+(?:\\(|(?:in|of|for|on) (?:the )?)" COMPONENT};
    g_autofree char *word =
        token->tie <= OJB_TIE_NEARBY ? ojb_pattern_find(&trailing, token->after) : NULL;

    if (previous)
        previous->after[strlen(token->before)] = '\0';
    if (word || (previous && previous->tie && !token->tie)) {
        token->component = word ? ojb_component_of_repository(word) : previous->component;
        token->tie = OJB_TIE_NEARBY;
    }
    if (word && previous && token->joint && previous->tie <= OJB_TIE_NEARBY) {
        previous->component = token->component;
        previous->tie = OJB_TIE_NEARBY;
    }
    g_array_append_val(tokens, *token);
}

GArray *ojb_shas_read(const char *line, const char *const *columns)
{
    static OjbPattern any = {HEX};
    /* Copying a list from a web page can lose its line breaks. */
    static OjbPattern form = {"(?<![\\w/#$@+])(?<!\\w[.-])(?:" REPOSITORY "@)?(" HEX
                              ")(?=OMR|Open|$|[^\\w/^~-]|->)(?!\\.\\w)"};
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(OjbShaToken));
    g_autoptr(GMatchInfo) match = NULL;
    int done = 0;

    g_array_set_clear_func(tokens, token_clear);
    if (!ojb_pattern_match(&any, line, NULL))
        return tokens;
    g_autofree char *spelled = respell(line);
    g_autofree char *text = columns ? spell_out_row(spelled, columns) : g_strdup(spelled);
    for (ojb_pattern_match(&form, text, &match);
         g_match_info_matches(match) && tokens->len < MOST_IN_A_LINE;
         g_match_info_next(match, NULL)) {
        g_autofree char *repository = ojb_match_text(match, 1);
        g_autofree char *sha = ojb_match_text(match, 2);
        OjbShaToken *previous =
            tokens->len ? &g_array_index(tokens, OjbShaToken, tokens->len - 1) : NULL;
        OjbShaToken token = {0};
        int start = 0;
        int end = 0;

        g_match_info_fetch_pos(match, 0, &start, &end);
        for (size_t i = 0; sha[i]; i++)
            token.sha[i] = g_ascii_tolower(sha[i]);
        token.before = g_strndup(text + done, (size_t)(start - done));
        token.after = g_strdup(text + end);
        tie_to_component(&token, repository);
        token.joint = previous ? joint_between(previous, &token) : OJB_JOINT_NONE;
        if (is_plausible(&token, text)) {
            append(tokens, &token, previous);
            done = end;
        } else {
            token_clear(&token);
        }
    }
    return tokens;
}
