#include "labels.h"

#include "ojbisect/verdict/log.h"

#include <string.h>

/* Words before a colon are about what follows them. */
#define NO_LABEL "(?![\\s\\w]*+:)"
#define CLOSERS "^[\\s\\])]*+"

char *ojb_lead_clause(const char *text)
{
    static OjbPattern word = {"[A-Za-z]{2}|:x:|\xe2"};
    g_auto(GStrv) clauses = ojb_wording_clauses(text);

    for (unsigned i = g_strv_length(clauses); i-- > 0;) {
        if (ojb_pattern_match(&word, clauses[i], NULL))
            return g_strdup(g_strstrip(clauses[i]));
    }
    return g_strdup("");
}

/* A count with no verdict counts failures. "25/25" is left alone, as it is as often of passes. */
static OjbSide side_of_count(const char *after)
{
    static OjbPattern form = {CLOSERS "[-:|=>(\\s]++(\\d{1,5}) ?/ ?(\\d{1,6})[\\s|).]*+$"};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(&form, after, &match))
        return OJB_SIDE_NONE;
    const unsigned failures = ojb_match_number(match, 1);
    if (2 * failures > ojb_match_number(match, 2))
        return OJB_SIDE_NONE;
    return failures > 0 ? OJB_SIDE_BAD : OJB_SIDE_GOOD;
}

OjbWording ojb_suffix_read(const char *after)
{
    static OjbPattern verdict = {
        "(?i)" CLOSERS "(?:\\(([^()]{1,60})\\)" NO_LABEL "|(?:,(?= which| \\w++\\.))?[-:|=<>\\s]*+("
        "(?:(?:is|was|are|were|still|also|already|does|did|not|doesn't|didn't|the|last|first|known|"
        "which|have|makes|onwards?|it|there|test|I|can|can't|cannot|no|all|ran|runs|looks|seems|"
        "has|had|shows|never|"
        "always) |\\d++(?: ?/ ?\\d++)? )*+"
        "(?:pass(?:e[sd]|ing)?|works?|worked|good|ok|fine|clean|green|\xe2..|survive[sd]|red|"
        "fail(?:s|ed|ing|ures?)?|crash(?:e[sd])?|(?:sees?|the) "
        "(?:it|problem|bug)|hangs?|hung|asserts|segfaults|times out|"
        "reproduces?(?: it)?|bad|broken)"
        "(?: fine)?(?:\\s*+(?:$|[.,;|()]|(?:and|but|while)\\b)| (?:with|w/) -X| \\d|"
        " (?:build|commit|one|right away|immediately|quickly|too|as well|for me|every|all|the "
        "test|in \\d++)\\b" NO_LABEL "))|"
        "((?:is|was) the (?:first|earliest|oldest|last|latest|newest)\\b[^.,;:]{1,80}+)(?!:))"};
    g_autofree char *words = ojb_pattern_find(&verdict, after);

    if (words)
        return ojb_wording_read(words);
    const OjbSide side = side_of_count(after);
    return (OjbWording){side, side};
}

bool ojb_suffix_is_same(const char *after)
{
    static OjbPattern form = {"(?i)^[\\s(,-]*+(?:(?:is |was )?(?:unchanged|the same)|no change|"
                              "(?:in|for|at) both)\\b"};

    return ojb_pattern_match(&form, after, NULL);
}

bool ojb_suffix_follows(const OjbShaToken *token, const OjbShaToken *end)
{
    static OjbPattern joins = {"^[\\s,/+&|]*+(?:and|with)?\\s*+$"};

    while (token + 1 < end && token[1].tie >= OJB_TIE_LINK &&
           strcmp(token[1].component.name, token->component.name) != 0 &&
           ojb_pattern_match(&joins, token[1].before, NULL))
        token++;
    return ojb_suffix_read(token->after).side != OJB_SIDE_NONE;
}
