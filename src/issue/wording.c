#include "wording.h"

#include "ojbisect/verdict/log.h"

#include <string.h>

#define FAILS                                                                                      \
    "(?:fail\\w*+|crash\\w*+|repro\\w*+|recreate\\w*+|assert(?:s|ed|ion)?|hangs?|hung|hanging|"    \
    "dead ?lock(?:s|ed)|"                                                                          \
    "regress\\w++|affected|segfault\\w*+|time[sd] out(?! of))"
#define TROUBLE                                                                                    \
    "(?:" FAILS "|problems?|issues?|errors?|bug|occur\\w*+|happen\\w*+|seen?|saw|show\\w*+|hit|"   \
    "appear\\w*+|present|trouble|exhibit\\w*+|throw\\w*+)"
#define PASSES                                                                                     \
    "(?:pass(?:e[sd]|ing)?|work(?:s|ed|ing)?|succe\\w++|good|clean(?:ly)?|green|ok(?:ay)?|fine|"   \
    "healthy|normally|correct(?:ly)?)"
#define BUILD                                                                                      \
    "(?:i?build|night|run|one|version|release|level|sdk|jdk|jvm|driver|sha|commit|day|week|image|" \
    "openj9|omr|jcl|pipeline|job)"
#define LONGEST_CLAUSE 400
#define CHECK_MARK "\xe2\x9c[\x85\x93\x94]|:\\w+_check_mark:"
#define CROSS_MARK "\xe2\x9d\x8c|\xe2\x9c[\x97\x98]|:x:"
#define NOT "(?:\\b(?:not|no|never|cannot|unable|without|zero|none)|n(?:'|\xe2\x80\x99)t)"

/* Group 1 speaks for a good build and group 2 for a bad one. Longer phrases come first. */
static OjbPattern verdicts = {
    "(?i)(\\b" TROUBLE "(?: \\w++){0,2}? ?" NOT "(?: \\w++)?? (?:" TROUBLE "|there|exist)\\b|"
    "\\b(?:introduced|started|began|broke|came in)(?: \\w++)? after (?:this|the following) "
    "(?:build|nightly)|"
    "(?:" NOT "|\\b(?:before|prior to))(?: [\\w-]++){0,3}? " TROUBLE "\\b(?: fail\\w*+)?|"
    "\\b0(?: ?/ ?\\d++| (?:out )?of \\d++)? " FAILS "|\\b" FAILS ":? 0\\b|\\bunaffected\\b|"
    "\\b" TROUBLE " (?:(?:go(?:es)?|went) away|disappear\\w*+|vanish\\w*+|(?:is|are|was) "
    "(?:gone|absent))|\\bsurvive[sd]\\b|"
    "\\b(?:" PASSES "|fast(?:er)?|baseline)\\b)|"
    "((?:" NOT "|\\bstopped)(?: [\\w-]++){0,1}? " PASSES "\\b|"
    "\\b(?!(\\d++) ?/ ?\\3\\b)\\d++ ?/ ?\\d++ passed|"
    "^(?:and|but) before\\b|\\b(?:" FAILS
    "|bad|broken?|breaks|slow(?:er)?|red|buggy|faulty|(?:wrong|incorrect)(?:ly)?)\\b)"};

/* Words further back label nothing, and would make the patterns slow. */
static const char *ending(const char *text)
{
    const size_t length = strlen(text);

    return text + length - MIN(length, LONGEST_CLAUSE);
}

static void read_sides(const char *text, OjbWording *wording)
{
    static OjbPattern earlier = {
        "(?i)\\b(?:(?:previous|prior|preceding|earlier|old(?:er)?)(?=\\s*+(?:\\W|$)|(?: "
        "\\S++){0,2}? " BUILD ")|before(?=\\s*+(?:\\W|$)|(?: "
        "(?:it|that|this|the|was|had|is)\\b))|downgrad\\w++|(?:roll|go)\\w*+ back)\\b|" CHECK_MARK};
    static OjbPattern later = {"(?i)\\b(?:after|new(?:er)?|next|current)\\b|" CROSS_MARK};
    static OjbPattern sighted = {
        "(?i)\\b(?:(?:ha[sd]|shows?|showed|hits?|exhibits?) (?:it|the (?:same )?" TROUBLE ")|"
        "(?:see|saw|get) (?:it|this)|seen|occur\\w*+|happen\\w*+|appear(?:s|ed)(?! to)|"
        "(?:not|didn\\S++|doesn\\S++) help|no luck|same "
        "(?:thing|result|problem|issue|error|behaviou?r)|show(?:s|ed) up|(?<!not "
        ")present|(?:is|was) (?:\\w++ )?there|throws)\\b"};
    static OjbPattern elliptic = {"(?i)\\b(?:does|did|is|was|has)(?: not|n't)\\W*+$"};
    g_autoptr(GMatchInfo) match = NULL;

    for (ojb_pattern_match(&verdicts, text, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *good = ojb_match_text(match, 1);

        wording->side = good ? OJB_SIDE_GOOD : OJB_SIDE_BAD;
        if (!wording->opening)
            wording->opening = wording->side;
    }
    /* "This one crashes, the next does not." */
    if (wording->side && ojb_pattern_match(&elliptic, text, NULL))
        wording->side = wording->side == OJB_SIDE_BAD ? OJB_SIDE_GOOD : OJB_SIDE_BAD;
    if (wording->side)
        return;
    if (ojb_pattern_match(&sighted, text, NULL)) {
        wording->side = wording->opening = OJB_SIDE_BAD;
        return;
    }
    wording->is_contrary = ojb_pattern_match(&elliptic, text, NULL);
    const bool is_earlier = ojb_pattern_match(&earlier, text, NULL);
    const bool is_later = ojb_pattern_match(&later, text, NULL);
    if (is_earlier != is_later)
        wording->side = wording->opening = is_earlier ? OJB_SIDE_GOOD : OJB_SIDE_BAD;
    wording->is_implied = is_earlier != is_later;
    wording->is_pair |= is_earlier && is_later;
}

bool ojb_wording_is_variant(const char *text)
{
    static OjbPattern form = {
        "(?i)\\b(?:(?<!before the )fix(?:es|ed(?! at\\b))?|revert\\w*+(?! (?:back "
        ")?to\\b)|workaround|patch(?:ed)?|backed "
        "out|disabl\\w++|"
        "turned off|hotspot|temurin)\\b|"
        "(?:\\b(?:with|without|using|adding|added|under|addition of)|\\bw/o?)(?: the)? -[XD]|"
        "^\\W*+(?<=-)X|\\bwithout (?:the )?(?:JIT|AOT)"};

    return ojb_pattern_match(&form, text, NULL);
}

bool ojb_wording_is_fix(const char *text)
{
    static OjbPattern form = {
        "(?i)\\b(?:(?<!before )(?:a|my|the|proposed) (?:fix|patch|revert)|reverted)\\b"};

    return ojb_pattern_match(&form, text, NULL);
}

OjbWording ojb_wording_read(const char *text)
{
    static OjbPattern edge = {
        "(?i)\\b(?:first|earliest|last|start(?:s|ed)|began)\\b(?! (?:night|week|month|year)\\b)"};
    static OjbPattern repeat = {
        "(?i)\\b(?:again|another|recurr\\w++|re-?occurr\\w++|latest|last night|(?:also|still) "
        "(?:seen|observed)|(?:seen|observed) (?:in|on|at)|(?:similar|same) "
        "(?:failure|crash|assert\\w*+)|one more)\\b"};
    static OjbPattern pair = {
        "(?i)\\bbetween\\b|\\bfrom\\b.{1,80}\\bto\\b|\\bconsecutive\\b|^\\W*+from:\\W*+$|"
        "\\b(?:two|2) (?:\\w++ )?(?:builds|nightlies|levels|SDKs|versions)"};
    static OjbPattern both = {"(?i)\\b(?:both|all|each) (?:of )?(?:these|the|those|builds|fail)"};
    static OjbPattern narrows = {
        "(?i)\\b(?:narrow\\w*+|leaves|leaving|down to|bisect\\w*+|smaller|tighter|reduce[sd]|"
        "shrinks|refined|correct(?:ion|ed)|actually|updated?|instead|edit|(?:right|correct) "
        "(?:one|link|range)|should (?:be|have been)|meant)\\b"};
    static OjbPattern suspect = {
        "(?i)\\b(?:suspect\\w*+|suspicious|guess\\w*+|culprit|blame|(?<!not "
        ")(?:caused|introduced|added|"
        "broken|fixed|resolved) (?:by|in|via)|due to|"
        "related to|looks like|similar to|dup(?:licate)? of|cherry.?pick\\w*+|backport\\w*+)\\b"};
    static OjbPattern widens = {"(?i)\\b(?:full|whole|wider|larger|entire|original|overall) "
                                "(?:\\w++ )?(?:range|diff|set|list|window|nightly|build|failure)"};
    static OjbPattern same = {"(?i)\\b(?:unchanged|identical|the "
                              "same|stay(?:s|ed)|keeping|kept|held|pinned|(?:in|for) both)\\b|" NOT
                              " (?:\\w++ )?(?:change[sd]?|moved?)\\b"};
    static OjbPattern since = {"(?i)\\b(?:no longer|any ?more|now|again|today|current|"
                               "latest(?! (?:known )?" PASSES "))\\b"};
    static OjbPattern elsewhere = {
        "(?i)^\\W*+(?:(?:the|my|a|proposed|candidate|it was|it is|this was) )*+"
        "(?:fix(?:e[sd])?|backport(?:ed)?|unrelated)\\b(?! (?:link|range|URL|to)\\b)|"
        "\\b(?:different|separate|unrelated|other|another) "
        "(?:issue|bug|problem|regression)\\b|\\b(?:went away|disappeared|stopped failing|got "
        "fixed|was fixed)\\b"};
    static OjbPattern untested = {
        "(?i)\\binfra(?:structure)? \\w|" NOT
        " (?:yet )?(?:tested|been tested|build|compile)\\W*+$|"
        "\\btests "
        "(?:did|were)(?: not|n't) run|(?:\\b(?:whether|to (?:check|see) if|will (?:try|test|run)|"
        "(?:start|launch)(?:ed|ing) (?:\\w++ ){1,2}grinder))(?!.*\\b(?:fail|crash|pass)ed)"};
    static OjbPattern two_parts = {"(?i)\\b(?:and|to the|vs|versus|then|last night)\\b|[,/|]|"
                                   "\\blast\\b.*\\bfirst\\b|\\bfirst\\b.*\\blast\\b"};

    text = ending(text);
    OjbWording wording = {
        .is_edge = ojb_pattern_match(&edge, text, NULL),
        .is_repeat = ojb_pattern_match(&repeat, text, NULL),
        .is_pair = ojb_pattern_match(&pair, text, NULL) && !ojb_pattern_match(&both, text, NULL),
        .narrows = ojb_pattern_match(&narrows, text, NULL),
        .widens = ojb_pattern_match(&widens, text, NULL),
        .is_elsewhere = ojb_pattern_match(&elsewhere, text, NULL),
        .is_same = ojb_pattern_match(&same, text, NULL),
    };

    read_sides(text, &wording);
    /* "The last build to pass the test that fails" is one build, and a good one. */
    if (wording.is_edge && !ojb_pattern_match(&two_parts, text, NULL))
        wording.side = wording.opening;
    if (wording.side != OJB_SIDE_BAD && !wording.is_pair && ojb_wording_is_variant(text))
        wording.side = wording.opening = OJB_SIDE_ASIDE;
    /* A pass after the failure shows a fix, not where the failure began. */
    if (wording.side == OJB_SIDE_GOOD && wording.opening == OJB_SIDE_GOOD && !wording.is_edge &&
        ojb_pattern_match(&since, text, NULL))
        wording.side = wording.opening = OJB_SIDE_ASIDE;
    if (!wording.is_pair && !wording.is_edge && ojb_pattern_match(&suspect, text, NULL))
        wording.side = wording.opening = OJB_SIDE_ASIDE;
    if (wording.side && ojb_pattern_match(&untested, text, NULL))
        wording.side = wording.opening = OJB_SIDE_ASIDE;
    return wording;
}

bool ojb_wording_is_label(const char *text)
{
    static OjbPattern form = {
        "(?i)(?:^|[,;:.(|] ?|\\s\\s|\\b(?:is|was|and|but|while|it|test|still|already|the) )\\W*+"
        "(?:(?:last|first|latest|earliest|known|most|recent|openj9|omr|jcl)[ -])*+"
        "(?:(?:does |did )?" NOT " |doesn't |didn't )?"
        "(?:" PASSES "|" FAILS "|bad|broken|previous|current|baseline|before|after|old|new)"
        "(?:[ -](?:build|nightly|run|commit|sha|level|rev\\w*+|version|openj9|omr|jcl|one|fine|"
        "known|is|was|at|with|on|in|since|from|as of|of|for|up to|until|\\d[\\d./-]*+)s?\\b)*+"
        "(?: ?\\([^()]{0,40}\\))?[^\\w.]*+$"};

    static OjbPattern mark = {"^[-\\s]*+(?:" CHECK_MARK "|" CROSS_MARK ")\\W*+$"};

    return ojb_pattern_match(&form, ending(text), NULL) || ojb_pattern_match(&mark, text, NULL);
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
    static OjbPattern end = {
        "(?<=[.!?;])\\s++(?![a-z]{0,3}\\d)|,? (?:but|whereas|while|although) "};
    g_autofree char *marked = ojb_pattern_replace(&end, text, "\n");

    return g_strsplit(marked, "\n", -1);
}
