#include "sighting.h"

#include "ojbisect/verdict/log.h"

#define LINE_BYTES 1024
#define DETAIL_BYTES 160

enum {
    CRASH = 1 << 0,
    STATE = 1 << 1,
    METHOD = 1 << 2,
    ASSERT = 1 << 3,
    THROWN = 1 << 4,
    MISMATCH = 1 << 5,
    CONDITION = 1 << 6,
    TIMEOUT = 1 << 7,
};

static const OjbKeyword keywords[] = {
    {"Unhandled exception", CRASH},
    {"Type=", CRASH},
    {"Segmentation", CRASH},
    {"core dumped", CRASH},
    {"JVMDUMP039I", CRASH},
    {"1XHEXCPCODE", CRASH},
    {"1TISIGINFO", CRASH},
    {" at pc=", CRASH},
    {"*** Invalid JIT return", CRASH},
    {"AddressSanitizer", CRASH},
    {"vmState", STATE},
    {"VM flags:", STATE},
    {"_compiled=", METHOD},
    {"Compiled_method=", METHOD},
    {" at level:", METHOD},
    {"Compiling method:", METHOD},
    {"Compiled method:", METHOD},
    {"JVMDUMP053I", METHOD},
    {"Assertion", ASSERT},
    {"Internal Error (", ASSERT},
    {"Exception", THROWN},
    {"Error", THROWN},
    {"Failure", THROWN},
    {"Throwable", THROWN},
    {"expect", MISMATCH},
    {"differ", MISMATCH},
    {" condition was ", CONDITION},
    {"timed out", TIMEOUT},
    {"timeout", TIMEOUT},
    {"hung", TIMEOUT},
    {"1LKDEADLOCK", TIMEOUT},
    {"HANG DETECTED", TIMEOUT},
    {NULL, 0},
};

char *ojb_detail_normalize(const char *text)
{
    static OjbPattern path = {
        "(?<![\\w)>./])(?:[A-Za-z]:[\\\\/]|\\.{0,2}/)[\\w.][^\\s,;:'\")\\]]*+"};
    static OjbPattern number = {"(?<![A-Za-z\\d])-?(?:0[xX][[:xdigit:]]++|"
                                "(?=[a-fA-F]{0,15}\\d)[[:xdigit:]]{6,}+(?!\\w)|"
                                "\\d++(?:[.,]\\d++)*+(?:[eE]-?\\d++)?)|(?<=@)[[:xdigit:]]++\\b"};
    static OjbPattern blanks = {"[\\x01-\\x20\\x7f]++"};
    g_autofree char *pathless = ojb_pattern_replace(&path, text, "PATH");
    g_autofree char *masked = ojb_pattern_replace(&number, pathless, "N");
    g_autofree char *spaced = g_strstrip(ojb_pattern_replace(&blanks, masked, " "));
    size_t length = strnlen(spaced, DETAIL_BYTES);

    while (length > 0 && (spaced[length] & 0xc0) == 0x80)
        length--;
    return length ? g_utf8_make_valid(spaced, (gssize)length) : NULL;
}

static OjbSighting sight(OjbSymptomKind kind, OjbWeight weight, const char *detail)
{
    const OjbSighting sighting = {ojb_symptom_new(kind), weight, OJB_SIGHTING_START};

    sighting.symptom->detail = detail ? ojb_detail_normalize(detail) : NULL;
    return sighting;
}

static OjbSighting read_assertion(const char *line)
{
    static OjbPattern forms[] = {
        {"(?:ASSERTION FAILED \\*\\*|Assertion failed) at "
         "(?:\\S*[/\\\\])?([\\w.+-]++):\\d*+:?(.*)"},
        {"([\\w.+-]++):\\d++: .*Assertion [`'](.*)' failed"},
        {"^#\\s++Internal Error \\((?:\\S*[/\\\\])?([\\w.+-]++):\\d++\\)()"},
        {"\\*\\* ASSERTION FAILED \\*\\*()()|^Assertion failed\\b"},
    };
    static OjbPattern state = {"(?i)\\s*+\\bvmState\\b.*"};

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GMatchInfo) match = NULL;

        if (!ojb_pattern_match(&forms[i], line, &match))
            continue;
        g_autofree char *file = ojb_match_text(match, 1);
        g_autofree char *rest = ojb_match_text(match, 2);
        g_autofree char *condition = g_strstrip(ojb_pattern_replace(&state, rest ? rest : "", ""));
        g_autofree char *detail =
            file ? g_strjoin(": ", file, *condition ? condition : NULL, NULL) : NULL;
        return sight(OJB_SYMPTOM_ASSERT, OJB_WEIGHT_ASSERT, detail);
    }
    return (OjbSighting){0};
}

static OjbSighting read_crash(const char *line)
{
    static OjbPattern start = {"(?:^|: |\\] )Unhandled exception$"};
    static OjbPattern more = {
        "\\bType=([A-Z][A-Za-z ]{2,30}?)(?: vmState|(?<=error|instruction|trap)$)|"
        "(Segmentation fault)(?=$|: 11| *\\(core| {2})|^#\\s++((?:SIG|EXCEPTION_)[A-Z_]++) .* at "
        "pc=|"
        "(Invalid JIT return address)|(AddressSanitizer: [\\w-]++)|"
        "(?:JVMDUMP039I Processing dump event|1TISIGINFO\\s++Dump Event) \"(gpf|abort)\"|"
        "\\((core dumped)\\)|^1XHEXCPCODE"};
    OjbSighting sighting = {0};

    if (ojb_pattern_match(&start, line, NULL))
        return sight(OJB_SYMPTOM_CRASH, OJB_WEIGHT_CRASH, NULL);
    g_autofree char *type = ojb_pattern_find(&more, line);
    if (type) {
        sighting = sight(OJB_SYMPTOM_CRASH, OJB_WEIGHT_CRASH, *type == '1' ? NULL : type);
        sighting.role = OJB_SIGHTING_DETAIL;
    }
    return sighting;
}

/* Adds the vmState and the method. Either makes the line a crash, if it had no symptom so far. */
static void read_whereabouts(const char *line, OjbSighting *sighting)
{
    static OjbPattern state = {"(?i)\\bvmState\\s?[=:]?\\s?\\[?0x([[:xdigit:]]{1,16})\\b|"
                               "^1XHFLAGS\\s++VM flags:([[:xdigit:]]{8,16})\\b"};
    static OjbPattern method = {"(?:Method_being_compiled|Compiled_method)=([\\w$/]++\\.[^\\s`]++)|"
                                "^compiling (\\S++) at level:|"
                                "^1XHEXCPMODULE\\s++Compil(?:ing|ed) method: ([\\w$/]++\\.\\S++)|"
                                "^JVMDUMP053I JIT dump is recompiling ([\\w$/]++\\.\\S++)"};
    g_autofree char *digits = ojb_pattern_find(&state, line);
    g_autofree char *name = ojb_pattern_find(&method, line);

    /* The option that decodes a vmState does not mean a crash. */
    if ((!digits && !name) || strstr(line, "-Xjit:vm"))
        return;
    if (!sighting->symptom) {
        *sighting = sight(OJB_SYMPTOM_CRASH, OJB_WEIGHT_CRASH, NULL);
        sighting->role = OJB_SIGHTING_DETAIL;
    }
    if (digits)
        sighting->symptom->vm_state =
            g_strdup_printf("0x%08x", (unsigned)g_ascii_strtoull(digits, NULL, 16));
    sighting->symptom->method = name ? g_utf8_make_valid(name, -1) : NULL;
}

/* The words of a failed comparison, up to the value that it got. */
static char *comparison(const char *text)
{
    static OjbPattern form = {
        "(?i)^.*?(?:\\bexpected\\b:? ?[<\\[(\"'\\d-].*?\\b(?:but (?:was|found|got)|got|actual)\\b|"
        "\\bexpect(?:ed)?\\b.{1,200}?\\bbut (?:was|found|got)\\b|\\b(?:arrays|sets|lists|maps) "
        "(?:first )?differ(?:ed)?\\b(?!.*\\bbut (?:was|found|got)\\b))"};

    return ojb_pattern_find(&form, text);
}

static OjbSighting read_exception(const char *line)
{
    static OjbPattern form = {
        "(^|Exception in thread \".*?\" |Caused by: |(?:[:\\]]|threw|thrown) ++)"
        "((?:[a-z][\\w$]*+\\.)++[A-Z][\\w$]*(?:Exception|Error|Failure|Throwable)|"
        "java\\.lang\\.(?:Exception|Error|Throwable))(?::\\s*+(.*)|$)"};
    static OjbPattern timeout = {"TestTimedOut|ThreadTimeout"};
    static OjbPattern fatal = {"Exception in thread|(?i:fail)|threw|Assert"};
    g_autoptr(GMatchInfo) match = NULL;

    if (!ojb_pattern_match(&form, line, &match))
        return (OjbSighting){0};
    g_autofree char *before = ojb_match_text(match, 1);
    g_autofree char *name = ojb_match_text(match, 2);
    g_autofree char *message = ojb_match_text(match, 3);
    g_autofree char *compared =
        message && ojb_exception_is_vague(name) ? comparison(message) : NULL;

    if (ojb_pattern_match(&timeout, name, NULL))
        return sight(OJB_SYMPTOM_TIMEOUT, OJB_WEIGHT_TIMEOUT, NULL);
    const bool failed = compared || ojb_pattern_match(&fatal, line, NULL);
    OjbSighting sighting =
        sight(compared ? OJB_SYMPTOM_MISMATCH : OJB_SYMPTOM_EXCEPTION,
              failed ? OJB_WEIGHT_FAILED : OJB_WEIGHT_PRINTED, compared ? compared : message);
    sighting.symptom->exception = g_steal_pointer(&name);
    if (!compared && g_strcmp0(before, "Caused by: ") == 0)
        sighting.role = OJB_SIGHTING_CAUSE;
    return sighting;
}

/* A VM that is out of memory or stack cannot print a trace, and names the class in its own way. */
static OjbSighting read_vm_exception(const char *line)
{
    static OjbPattern form = {"(?:^Exception in thread \".*?\" |event \"systhrow\", detail \")"
                              "(java/lang/\\w+Error)\\b"};
    g_autofree char *name = ojb_pattern_find(&form, line);

    if (!name)
        return (OjbSighting){0};
    const OjbSighting sighting =
        sight(OJB_SYMPTOM_EXCEPTION, *line == 'E' ? OJB_WEIGHT_FAILED : OJB_WEIGHT_PRINTED, NULL);
    sighting.symptom->exception = g_strdelimit(g_steal_pointer(&name), "/", '.');
    return sighting;
}

static OjbSighting read_mismatch(const char *line)
{
    static OjbPattern test_name = {"^(?:testFailure: )?[\\w$\\[\\]]++\\([\\w.$]++\\): "};
    g_autofree char *message = ojb_pattern_replace(&test_name, line, "");
    g_autofree char *compared = comparison(message);

    return compared ? sight(OJB_SYMPTOM_MISMATCH, OJB_WEIGHT_FAILED, compared) : (OjbSighting){0};
}

static OjbSighting read_condition(const char *line)
{
    static OjbPattern form = {
        "(?:(?:Success|Required) condition was not|Failure condition was) found: .*"};
    g_autofree char *found = ojb_pattern_find(&form, line);

    return found ? sight(OJB_SYMPTOM_MISMATCH, OJB_WEIGHT_VERDICT, found) : (OjbSighting){0};
}

/* Only a harness's message counts, since a connection that timed out is not a hang. */
static OjbSighting read_timeout(const char *line)
{
    static OjbPattern form = {
        "Process \\S++ (?:has timed out|is hung)|\\*\\*\\*\\[TEST INFO.*(?i:timeout|timed out)|"
        "(?:Program|Agent|Error\\.|[Aa]ction|[Tt]est) .{0,200}?timed out(?:$|[ !.](?!waiting))|"
        "^Timeout (?:signalled|refired|information|has been exceeded)|"
        "Cancelling nested steps due to timeout|^Build timed out|POSSIBLE HANG "
        "DETECTED|^1LKDEADLOCK"};

    return ojb_pattern_match(&form, line, NULL)
               ? sight(OJB_SYMPTOM_TIMEOUT, OJB_WEIGHT_TIMEOUT, NULL)
               : (OjbSighting){0};
}

OjbSighting ojb_sighting_read(const char *line)
{
    static OjbSieve sieve = {keywords};
    static const struct {
        uint32_t flag;
        OjbSighting (*read)(const char *line);
    } readers[] = {
        {ASSERT, read_assertion}, {CRASH, read_crash},         {TIMEOUT, read_timeout},
        {THROWN, read_exception}, {THROWN, read_vm_exception}, {MISMATCH, read_mismatch},
    };
    const uint32_t flags = ojb_sieve_flags(&sieve, line);
    OjbSighting sighting = {0};
    char copy[LINE_BYTES];

    if (!flags)
        return sighting;
    g_strlcpy(copy, line, sizeof copy);
    line = ojb_log_clean(copy, NULL);
    if (g_str_has_prefix(line, "at "))
        return sighting;
    /* cmdLineTester quotes the outputs that it looked for, such as "Unhandled Exception". */
    if (flags & CONDITION && strstr(line, "found: ["))
        return read_condition(line);
    for (size_t i = 0; i < G_N_ELEMENTS(readers) && !sighting.symptom; i++) {
        if (flags & readers[i].flag)
            sighting = readers[i].read(line);
    }
    if (flags & (STATE | METHOD) && (!sighting.symptom || sighting.weight >= OJB_WEIGHT_CRASH))
        read_whereabouts(line, &sighting);
    return sighting;
}
