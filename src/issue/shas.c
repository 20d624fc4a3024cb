#include "shas.h"

#include "ojbisect/verdict/log.h"

#include "wording.h"

#include <string.h>

#define MOST_IN_A_LINE 32
#define HEX "[[:xdigit:]]{7,64}+"
#define REPOSITORY "([A-Za-z][\\w.-]{0,46}+)"
#define DOTS "(?:\\.{2,3}+|\xe2\x80\xa6|(?:%2[Ee]){2,3}+)"
#define COMPONENT                                                                                  \
    "(?<![a-z/_.])(?<!\\w-)((?i:openj9-openjdk-jdk\\d*+|(?:openj9-)?omr|openj9|j9vm|jcl|openjdk "  \
    "?\\d{0,2}"                                                                                    \
    "(?!\\w)|openjdknext|aqa-tests|openjdk-tests))(?![\\w/])"

bool ojb_sha_same(const char *a, const char *b)
{
    return g_str_has_prefix(a, b) || g_str_has_prefix(b, a);
}

OjbComponentName ojb_component_of_repository(const char *repository)
{
    static OjbPattern library = {
        "^(?:jcl|(?:openj9-openjdk-jdk|openjdk ?)(\\d*+)(?:next|u|-zos)?)$"};
    static const char *const aliases[][2] = {
        {"openj9-omr", "omr"}, {"j9vm", "openj9"}, {"openjdk-tests", "aqa-tests"}};
    g_autofree char *name = g_ascii_strdown(repository, -1);
    g_autoptr(GMatchInfo) match = NULL;
    OjbComponentName component = {0};

    if (g_str_has_suffix(name, ".git"))
        name[strlen(name) - strlen(".git")] = '\0';
    if (ojb_pattern_match(&library, name, &match))
        return (OjbComponentName){"jcl", ojb_match_number(match, 1)};
    g_strlcpy(component.name, name, sizeof component.name);
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (strcmp(name, aliases[i][0]) == 0)
            g_strlcpy(component.name, aliases[i][1], sizeof component.name);
    }
    return component;
}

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
static bool is_plausible(const OjbShaToken *token, bool has_company)
{
    static OjbPattern date = {"^20[12]\\d[01]\\d[0-3]\\d(?:\\d{4})?$|^0++$"};
    static OjbPattern mixed = {"^(?=.*\\d)(?=.*[a-f])(?!0000)[\\da-f]++$"};
    static OjbPattern numbered = {"(?i)\\b(?:builds?|jobs?|id|number|issue|pid)\\W*+$"};
    static OjbPattern other_id = {
        "(?i)\\b(?:image|container|layer|digest|checksum|sha-?256(?:sum)?|md5(?:sum)?|id|host|node|"
        "machine|agent|address|offset|pc)(?: is| was)?[\\s:=(]*+$"};
    const size_t length = strlen(token->sha);

    if (token->tie < OJB_TIE_LINK && ojb_pattern_match(&other_id, token->before, NULL))
        return false;
    if ((length > 40 && length != 64) || ojb_pattern_match(&date, token->sha, NULL))
        return false;
    if (token->tie >= OJB_TIE_LINK || ojb_pattern_match(&mixed, token->sha, NULL))
        return true;
    /* One short SHA in 27 has no letter. */
    return has_company && strspn(token->sha, G_CSET_DIGITS) == length &&
           !ojb_pattern_match(&numbered, token->before, NULL);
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

/* "A..B", "A -> B", "from A to B" and "between A and B"; remarks in brackets may follow A. */
static OjbJoint joint_between(const OjbShaToken *previous, const OjbShaToken *token)
{
    static OjbPattern form = {
        "^[\\s\\])]*+(?:\\([^()]{0,60}\\)\\s*+)?(?:(" DOTS
        "|-{1,2}>|=>|\xe2\x86\x92|(?:up )?to|through|(?:and|but) (?:(?:at or )?before|no later "
        "than))|"
        "(and|&|-|\xe2\x80\x93|,)|/|vs\\.?)?(?:\\s++(?:commit|sha))?[\\s\\[(]*+$"};
    static OjbPattern opens = {"(?i)\\b(?:between|range|window|interval)\\b"};
    g_autoptr(GMatchInfo) match = NULL;

    if (previous->joint || !ojb_pattern_match(&form, token->before, &match) ||
        (token->tie != OJB_TIE_NONE &&
         strcmp(token->component.name, previous->component.name) != 0))
        return OJB_JOINT_NONE;
    g_autofree char *arrow = ojb_match_text(match, 1);
    g_autofree char *conjunction = ojb_match_text(match, 2);
    if (arrow || (conjunction && ojb_pattern_match(&opens, previous->before, NULL)))
        return OJB_JOINT_RANGE;
    return token->tie == OJB_TIE_NONE ? OJB_JOINT_LIST : OJB_JOINT_NONE;
}

/* "to B from A" and "B (was A)". */
static bool is_backward(const OjbShaToken *previous, const OjbShaToken *token)
{
    static OjbPattern form = {"^[\\s,(]*+(?:(?:up )?from|(?<=[(,]|, )was|previously):?\\s*+$"};
    static OjbPattern undone = {"(?i)revert|\\bback|downgrad|cherry|pick"};

    return !previous->joint && ojb_pattern_match(&form, token->before, NULL) &&
           !ojb_pattern_match(&undone, previous->before, NULL);
}

static void token_clear(void *data)
{
    OjbShaToken *token = data;

    g_free(token->before);
    g_free(token->after);
}

/* The words around what turns out to be no SHA still belong to its neighbours. */
static void drop(GArray *tokens, unsigned first, unsigned count)
{
    OjbShaToken *all = (OjbShaToken *)(void *)tokens->data;
    const unsigned next = first + count;

    if (next < tokens->len) {
        g_autofree char *rest = all[next].before;

        all[next].before = g_strconcat(all[first].before, "N", rest, NULL);
    }
    if (first > 0) {
        g_autofree char *start = all[first - 1].after;

        all[first - 1].after = g_strconcat(start, "N", all[next - 1].after, NULL);
    }
    g_array_remove_range(tokens, first, count);
    if (first < tokens->len)
        g_array_index(tokens, OjbShaToken, first).joint = OJB_JOINT_NONE;
}

/* Lets the ends of a range vouch for each other, then drops what is no SHA. */
static void settle(GArray *tokens)
{
    static OjbPattern trailing = {"^[\\s\\])]*+(?:\\(|(?:in|of|for|on) (?:the )?)" COMPONENT};
    OjbShaToken *all = (OjbShaToken *)(void *)tokens->data;
    bool has_company = false;

    for (unsigned i = 0; i < tokens->len; i++)
        has_company |= is_plausible(&all[i], false);
    for (unsigned i = tokens->len; i-- > 0;) {
        const unsigned first = all[i].joint == OJB_JOINT_RANGE ? i - 1 : i;
        g_autofree char *word = ojb_pattern_find(&trailing, all[i].after);

        for (unsigned k = first; word && k <= i && all[k].tie <= OJB_TIE_NEARBY; k++) {
            all[k].component = ojb_component_of_repository(word);
            all[k].tie = OJB_TIE_NEARBY;
        }
        if (!is_plausible(&all[first], has_company) && !is_plausible(&all[i], has_company))
            drop(tokens, first, i - first + 1);
        i = first;
    }
    for (unsigned i = 0; i < tokens->len; i++) {
        for (char *digit = all[i].sha; *digit; digit++)
            *digit = g_ascii_tolower(*digit);
    }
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
        OjbShaToken token = {0};
        const int from = done;
        int start = 0;

        g_match_info_fetch_pos(match, 0, &start, &done);
        g_strlcpy(token.sha, sha, sizeof token.sha);
        token.before = g_strndup(text + from, (size_t)(start - from));
        token.after = g_strdup(text + done);
        tie_to_component(&token, repository);
        if (tokens->len > 0) {
            OjbShaToken *previous = &g_array_index(tokens, OjbShaToken, tokens->len - 1);

            previous->after[strlen(token.before)] = '\0';
            token.joint = joint_between(previous, &token);
            token.is_backward = is_backward(previous, &token);
            if (token.is_backward)
                token.joint = OJB_JOINT_RANGE;
            if (token.tie == OJB_TIE_NONE && previous->tie != OJB_TIE_NONE) {
                token.component = previous->component;
                token.tie = OJB_TIE_NEARBY;
            }
        }
        g_array_append_val(tokens, token);
    }
    settle(tokens);
    return tokens;
}
