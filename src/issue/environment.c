/* Where the test ran: JDK version, platform and JVM options. */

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

#define END "(?![a-z\\d])"
#define NAME(pattern) "(?i)(?<![a-z\\d])(?:" pattern ")" END
#define X64 "(?:x86[-_]64|amd64|x64)"
#define ARM64 "(?:aarch64|arm64)"
#define WINDOWS "Windows[\\w .]{0,20}? "
#define LINUX "(?:linux|(?:ubuntu|debian|rhel|sles|centos|fedora) ?[\\d.]*+)"
#define ON "[-_ /]"

typedef struct {
    const char *name;
    OjbPattern printed; /* in the name of a job or archive, or in a banner */
    OjbPattern spoken;
} Platform;

/* Where one spelling starts with another, the longer comes first. */
static Platform platforms[] = {
    {"x86-64_alpine-linux", {NAME(X64 "_alpine-linux")}, {NAME("alpine")}},
    {"x86-64_linux",
     {NAME(X64 "_linux|linux[-_ ]" X64)},
     {NAME("x-?linux|xa64|linux hammer|x86 linux|linux (?:on )?x86(?![-_ ]?32)|" X64 ON LINUX
           "|" LINUX ON "(?:on )?" X64)}},
    {"x86-32_linux",
     {NAME("x86-32_linux|linux_x86|Linux x86-32")},
     {NAME("xi32|xlinux 32(?:-?bit)?|linux ia32")}},
    {"ppc64le_linux",
     {NAME("ppc64le_linux|linux[-_ ]ppc64le|linux_ppc-64\\w*?_le")},
     {NAME(
         "p-?linux(?: ?le)?|power linux|linux on power|ppc64le|ppcle|xl64|linux ppc ?le(?: 64)?")}},
    {"ppc64_linux", {NAME("ppc64_linux|linux_ppc-64|Linux ppc64-64")}, {NAME("xp64|linux ppc64")}},
    {"ppc32_linux", {NAME("ppc32_linux|linux_ppc|Linux ppc-32")}, {NAME("xp32|linux ppc")}},
    {"s390x_linux",
     {NAME("s390x_linux|linux_390-64|linux[-_ ]s390x")},
     {NAME("z-?linux|xz64|linux on z|s390x(?!.zos)|linux s390 64")}},
    {"s390_linux", {NAME("s390_linux|linux_390|Linux s390-31")}, {NAME("xz31|linux s390")}},
    {"aarch64_linux",
     {NAME("aarch64_linux|linux[-_ ]aarch64")},
     {NAME("alinux(?:64)?|graviton\\d?|xr64|" ARM64 ON LINUX "|" LINUX ON "(?:on )?" ARM64)}},
    {"arm_linux", {NAME("arm_linux|linux_arm|Linux arm-32")}, {NAME("aarch32|arm32")}},
    {"riscv64_linux", {NAME("riscv64_linux|linux[-_ ]riscv64")}, {NAME("risc-?v(?:64)?")}},
    {"ppc64_aix", {NAME("ppc64_aix|aix_ppc-64|aix[- ]ppc64")}, {NAME("ap64|aix ?64|aix(?! ?32)")}},
    {"ppc32_aix", {NAME("ppc32_aix|aix_ppc|AIX ppc-32")}, {NAME("ap32|aix ?32")}},
    {"s390x_zos", {NAME("s390x_zos|zos_390-64|z/OS s390x")}, {NAME("mz64|z/?os(?! ?31)")}},
    {"s390_zos", {NAME("s390_zos|zos_390|z/OS s390-31")}, {NAME("mz31|z/?os ?31")}},
    {"aarch64_mac",
     {NAME("aarch64_mac|osx_aarch64|Mac OS X aarch64|macosx-aarch64")},
     {NAME("amac|apple silicon|" ARM64 ON "mac(?:os)?|mac(?:os)?" ON ARM64)}},
    {"x86-64_mac",
     {NAME(X64 "_mac|osx_x86-64|Mac OS X " X64 "|macosx-x86_64")},
     {NAME("xmac|" X64 ON "mac(?:os)?|(?:mac(?:os)?|osx)" ON X64)}},
    {"aarch64_windows", {NAME("aarch64_windows|" WINDOWS "aarch64-64")}, {NAME("windows " ARM64)}},
    {"x86-64_windows",
     {NAME(X64 "_windows|win_x86-64|windows-x86_64|" WINDOWS "amd64-64")},
     {NAME("win(?:dows)?[ -]?64|wa64|windows hammer|windows " X64 "|(?:64[ -]?bit|" X64
           ") windows")}},
    {"x86-32_windows",
     {NAME("x86-32_windows|win_x86|" WINDOWS "x86-32")},
     {NAME("win(?:dows)?[ -]?32|wi32|windows ia32|32[ -]?bit windows")}},
};

/* The platform that the text names first. */
static const char *find_platform(const char *text, bool spoken)
{
    const char *name = NULL;
    int first = G_MAXINT;

    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++) {
        g_autoptr(GMatchInfo) match = NULL;
        int start = 0;

        if (ojb_pattern_match(spoken ? &platforms[i].spoken : &platforms[i].printed, text,
                              &match) &&
            g_match_info_fetch_pos(match, 0, &start, NULL) && start < first) {
            first = start;
            name = platforms[i].name;
        }
    }
    return name;
}

#define VERSION "([89]|[1-9]\\d)"

/* A release file has the system and the processor in two lines, in either order. */
static void read_release(OjbIssueEnvironment *self, const OjbIssueLine *line, unsigned rank)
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
    ojb_claim_offer(&self->platform, line, rank, find_platform(name, false));
}

static void read_printed(OjbIssueEnvironment *self, const OjbIssueLine *line)
{
    static OjbPattern jdk = {
        "(?:Test_openjdk|Build[_-]JDK|Test-[\\w.]++-JDK|JDK_VERSION[=:] ?|"
        "JAVA_VERSION=\"(?:1\\.)?|\\bJRE (?:1\\.)?|\\b(?:openjdk|java) version "
        "\"(?:1\\.)?)" VERSION "(?!\\d)"};
    const unsigned rank = line->under_test ? TESTED : PRINTED;

    if (ojb_claim_is_open(&self->jdk, line, rank)) {
        g_autofree char *version = ojb_pattern_find(&jdk, line->text);

        ojb_claim_offer(&self->jdk, line, rank, version);
    }
    if (ojb_claim_is_open(&self->platform, line, rank)) {
        ojb_claim_offer(&self->platform, line, rank, find_platform(line->text, false));
        read_release(self, line, rank);
    }
}

static void read_spoken(OjbIssueEnvironment *self, const OjbIssueLine *line)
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

    ojb_claim_offer(&self->jdk, line, GUESSED, implied);
    for (char **clause = clauses; *clause && line->kind == OJB_LINE_PROSE && !implied; clause++) {
        g_autofree char *version = ojb_pattern_find(&jdk, *clause);
        const char *platform =
            ojb_claim_is_open(&self->platform, line, rank) ? find_platform(*clause, true) : NULL;

        /* Where the test passes is not where to hunt. */
        const OjbWording wording =
            version || platform ? ojb_wording_read(*clause) : (OjbWording){0};
        if (wording.opening != OJB_SIDE_GOOD || wording.side == OJB_SIDE_BAD) {
            const unsigned sure = wording.opening == OJB_SIDE_GOOD ? GUESSED : rank;

            ojb_claim_offer(&self->jdk, line, sure, version);
            ojb_claim_offer(&self->platform, line, sure, platform);
        }
    }
}

void ojb_setting_line(OjbIssueEnvironment *self, const OjbIssueLine *line)
{
    if (!(line->hints & OJB_HINT_SETTING) || strstr(line->text, "Boot JDK"))
        return;
    read_printed(self, line);
    if (ojb_claim_is_open(&self->jdk, line, TITLE) ||
        ojb_claim_is_open(&self->platform, line, TITLE))
        read_spoken(self, line);
}

char *ojb_options_read(const OjbIssueLine *line, unsigned *rank)
{
    static OjbPattern option = {"(?<![^\\s`\"(])-X[\\w:=,.+/{}*|$<>-]++"};
    static OjbPattern listed = {"^`?-X|_\\d++`?[\\s:(-]++`?-?X|\\bMode\\d++\\S*+ `?-X|"
                                "(?i:^\\W*+(?:the )?(?:jvm )?options\\b.{0,40}?)-X"};
    static OjbPattern command = {"^Running command: "};
    g_autoptr(GString) options = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (g_str_has_prefix(line->text, "JVM_OPTIONS:"))
        *rank = PRINTED;
    else if (line->kind != OJB_LINE_OUTPUT && ojb_pattern_match(&listed, line->text, NULL) &&
             ojb_wording_read(line->text).side != OJB_SIDE_ASIDE)
        *rank = TITLE;
    else if (line->is_title || ojb_pattern_match(&command, line->text, NULL))
        *rank = PROSE;
    else
        return NULL;
    for (ojb_pattern_match(&option, line->text, &match);
         g_match_info_matches(match) && options->len < OPTIONS_BYTES;
         g_match_info_next(match, NULL)) {
        g_autofree char *word = ojb_match_text(match, 0);

        g_string_append_printf(options, "%s%s", options->len ? " " : "", word);
    }
    return options->len ? g_strdup(options->str) : NULL;
}
