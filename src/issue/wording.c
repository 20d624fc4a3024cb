#include "wording.h"

#include "ojbisect/verdict/log.h"

#include <string.h>

#define FAILS                                                                                      \
    "(?:fail\\w*+|crash\\w*+|repro(?!ducer)\\w*+|recreate\\w*+|assert(?:s|ed|ion)?|hangs?|hung|"   \
    "hanging|"                                                                                     \
    "dead ?lock(?:s|ed)|regress\\w++|affected|segfault\\w*+|time[sd] out(?! of))"
#define SEEN "(?:occur\\w*+|happen\\w*+|seen?|saw|appear(?:s|ed)(?! to)|present|there|throws)"
#define TROUBLE "(?:" FAILS "|" SEEN "|problems?|issues?|errors?|bug|show\\w*+|hit|trouble)"
#define PASSES                                                                                     \
    "(?:pass(?:e[sd]|ing)?|work(?:s|ed|ing)?|succe\\w++|good|clean(?:ly)?|green|ok(?:ay)?|fine|"   \
    "healthy|stable|survive[sd]|normally|correct(?:ly)?|fast(?:er)?|baseline|unaffected)"
#define NOT "(?:\\b(?:not|no|never|cannot|unable|without|zero|none)|n(?:'|\xe2\x80\x99)t)"
/* Words further back than this never label a build, and would make the patterns slow. */
#define LONGEST_CLAUSE 400

bool ojb_wording_is_variant(const char *text)
{
    static OjbPattern form = {
        "(?i)\\b(?:(?<!before the )fix(?:es|ed(?! at\\b))?|revert\\w*+(?! (?:back "
        ")?to\\b)|workaround(?!.* back to\\b)|patch(?:ed)?|backed "
        "out|disabl\\w++|"
        "turned off|hotspot|temurin)\\b|"
        "(?:\\b(?:with|without|using|adding|added|under|addition of)|\\bw/o?)(?: the)? -[XD]|"
        "^\\W*+(?<=-)X|\\bwithout (?:the )?(?:JIT|AOT)"};

    return ojb_pattern_match(&form, text, NULL);
}

static OjbWording read_verdicts(const char *text)
{
    /*
     * Group 1 matches words for a good build, and group 2 for a bad one. Longer phrases come first.
     */
    static OjbPattern verdicts = {
        "(?i)((?:\\b" TROUBLE "(?: \\w++){0,2}? ?)?(?:" NOT "|\\b(?:before|prior to))"
        "(?: [\\w-]++){0,3}? " TROUBLE "\\b(?: " FAILS ")?|\\b" TROUBLE " (?:go|goes|went) away|"
        "\\b0(?: ?/ ?\\d++| (?:out )?of \\d++)? " FAILS "|\\b" FAILS ":? 0\\b|\\b" PASSES "\\b|"
        "\\w++ (?:was )?(?:introduced|began|started) after (?:this|the "
        "following)|\xe2\x9c[\x85\x93\x94]|_check_mark:)|"
        "((?:" NOT "|\\bstopped)(?: [\\w-]++)?? (?:" PASSES
        "|help)\\b|^(?:and|but) before\\b|\xe2\x9d\x8c|:x:|"
        "\\b(?!(\\d++) ?/ ?\\3\\b)\\d++ ?/ ?\\d++ passed|"
        "\\b(?:" FAILS "|bad|broken|slow(?:er)?|red|wrong|incorrect)\\b)"};
    static OjbPattern both = {
        "(?i)\\b(?:and|to the|vs|versus|then)\\b|[,/|]|^\\W*+\\w++\\s++\\w++\\W*+$"};
    g_autoptr(GMatchInfo) match = NULL;
    OjbWording wording = {0};

    for (ojb_pattern_match(&verdicts, text, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *good = ojb_match_text(match, 1);

        wording.side = good ? OJB_SIDE_GOOD : OJB_SIDE_BAD;
        wording.opening = wording.opening ? wording.opening : wording.side;
    }
    /* "A crash in the inlining pass" is about one build, and a bad one. */
    if (!ojb_pattern_match(&both, text, NULL))
        wording.side = wording.opening;
    return wording;
}

/* For words that have no verdict. */
static OjbWording read_hints(const char *text)
{
    static OjbPattern pair = {"(?i)\\b(?:between|range|window|interval|consecutive)\\b|\\bfrom\\b(?"
                              ":.{1,80}\\bto\\b|:\\W*+$)"};
    static OjbPattern sighted = {
        "(?i)\\b(?:" SEEN "(?<!there)|(?:is|was) there|again|another|began|"
        "(?:ha[sd]|have|shows?|hits?|same) (?:it|(?:the )?(?:problem|issue|bug|error)))\\b"};
    static OjbPattern earlier = {
        "(?i)\\b(?:previous|prior|earlier|old(?:er)?|before)(?:\\s*+(?:[^\\w\\s]|$)| "
        "(?:it|that|this)\\b|"
        "(?: \\S++)?? (?:i?build|night|run|one|version|release|level|sdk|jdk|sha|commit))"};
    static OjbPattern negated = {"(?i)" NOT "\\b[^,]*+$"};
    static OjbPattern later = {"(?i)\\b(?:after|new(?:er)?|next|current)\\b"};
    const bool is_earlier = ojb_pattern_match(&earlier, text, NULL);
    const bool is_later = ojb_pattern_match(&later, text, NULL);
    const OjbSide side = is_earlier ? OJB_SIDE_GOOD : is_later ? OJB_SIDE_BAD : OJB_SIDE_NONE;

    if ((is_earlier && is_later) || ojb_pattern_match(&pair, text, NULL))
        return (OjbWording){OJB_SIDE_BAD, OJB_SIDE_GOOD, true};
    if (ojb_pattern_match(&sighted, text, NULL) && !ojb_pattern_match(&negated, text, NULL))
        return (OjbWording){OJB_SIDE_BAD, OJB_SIDE_BAD};
    return (OjbWording){side, side, true};
}

OjbWording ojb_wording_read(const char *text)
{
    static OjbPattern narrows = {
        "(?i)\\b(?:narrow\\w*+|leaves|down "
        "to|bisect\\w*+|smaller|tighter|correct(?:ion|ed)|actually|"
        "updated?|instead|edit|(?:right|correct) (?:one|link|range)|first fail\\w*+|earliest)\\b"};
    static OjbPattern between = {"(?i)\\bbetween\\b|\\b(?:range|window)\\W*+(?:is\\W*+)?$"};
    static OjbPattern denies = {"(?i)\\b(?:do|does|did|is|was|has)(?: not|n't)\\W*+$"};
    static OjbPattern no_end = {
        "(?i)\\b(?:suspect\\w*+|suspicious|guess\\w*+|culprit|blame|due to|related to|similar to|"
        "(?<!not )(?:caused|introduced|added|broken|fixed) (?:by|in|via)|cherry.?pick\\w*+|"
        "backport\\w*+|infra(?:structure)?|untested|not (?:yet )?tested|to (?:check|see) if)\\b"};
    static OjbPattern since = {
        "(?i)\\b(?:no longer|any ?more|now\\W*+$|latest(?! (?:known )?" PASSES "))"};

    text += strlen(text) - MIN(strlen(text), LONGEST_CLAUSE);
    OjbWording wording = read_verdicts(text);
    if (!wording.side ||
        (wording.side == wording.opening && ojb_pattern_match(&between, text, NULL)))
        wording = read_hints(text);
    /* "These don't", and "this one crashes, the next does not". */
    if (ojb_pattern_match(&denies, text, NULL)) {
        wording.side = wording.side == OJB_SIDE_GOOD ? OJB_SIDE_BAD : OJB_SIDE_GOOD;
        wording.opening = wording.opening ? wording.opening : wording.side;
    }
    wording.narrows = ojb_pattern_match(&narrows, text, NULL);
    /* A pass with a fix or after the failure does not show where the failure began. */
    if (wording.side == wording.opening &&
        (ojb_pattern_match(&no_end, text, NULL) ||
         (wording.side != OJB_SIDE_BAD && ojb_wording_is_variant(text)) ||
         (wording.side == OJB_SIDE_GOOD && ojb_pattern_match(&since, text, NULL))))
        wording.side = wording.opening = OJB_SIDE_ASIDE;
    return wording;
}

bool ojb_wording_is_plain_pass(const char *text)
{
    static OjbPattern form = {
        "(?i)(?:\\b" PASSES "|" NOT "(?: \\w++){1,3}|previous)"
        "(?: (?:with|on|in|at|this|the|following|build|version|nightly|level|one|fine))*+\\W*+$"};

    return ojb_pattern_match(&form, text, NULL);
}

OjbWording ojb_wording_after(const char *text)
{
    /* Words before a colon are about what follows them. */
    static OjbPattern own = {
        "^[\\s\\])]*+(.{0,80}?)(?:(?<!\\w:|\\w: )$|[.;!?](?:\\s|$)|(?<=\\w)[,)]|"
        "\\b(?:and|but|while|than|vs|because)\\b)"};
    /* A bare count is of failures. "25/25" is left alone, as it is as often of passes. */
    static OjbPattern count = {"^[-:|=>(\\s]++(\\d{1,5}) ?/ ?(\\d{1,6})[\\s|]*+$"};
    g_autofree char *words = ojb_pattern_find(&own, text);
    g_autoptr(GMatchInfo) match = NULL;
    OjbWording wording = ojb_wording_read(words ? words : "");

    if (words && ojb_pattern_match(&count, words, &match) &&
        2 * ojb_match_number(match, 1) <= ojb_match_number(match, 2))
        wording =
            (OjbWording){.opening = ojb_match_number(match, 1) ? OJB_SIDE_BAD : OJB_SIDE_GOOD};
    wording.side = wording.opening = wording.is_implied ? OJB_SIDE_NONE : wording.opening;
    return wording;
}

char *ojb_wording_plain(const char *text)
{
    static OjbPattern link = {"\\]\\([^()\\s]*+\\)|\\bhttps?://[^\\s<>|)]++"};
    static OjbPattern emphasis = {"[`*]++|(?<!\\w)__?+|(?<=[^\\W_]|:)__?+(?!\\w)|</?[a-z]{1,8}>"};
    g_autofree char *unlinked = ojb_pattern_replace(&link, text, " ");

    return g_strstrip(ojb_pattern_replace(&emphasis, unlinked, ""));
}

GStrv ojb_wording_clauses(const char *text)
{
    static OjbPattern end = {"(?<=[.!?;])(?:(?<=\\d.|\\w{4}.)(?<!Sept.)\\s++|\\s++(?![a-z]{0,3}\\d)"
                             ")|,? (?:but|whereas|while|although) "};
    g_autofree char *marked = ojb_pattern_replace(&end, text, "\n");

    return g_strsplit(marked, "\n", -1);
}

char *ojb_wording_lead(const char *text)
{
    static OjbPattern word = {"[A-Za-z]{2}|:x:|\xe2"};
    g_auto(GStrv) clauses = ojb_wording_clauses(text);

    for (unsigned i = g_strv_length(clauses); i-- > 0;) {
        if (ojb_pattern_match(&word, clauses[i], NULL))
            return g_strdup(g_strstrip(clauses[i]));
    }
    return g_strdup("");
}
