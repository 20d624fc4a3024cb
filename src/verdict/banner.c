#include "ojbisect/verdict/banner.h"

#include "ojbisect/base/sha.h"
#include "ojbisect/verdict/log.h"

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

bool ojb_component_same(OjbComponentName a, OjbComponentName b)
{
    return strcmp(a.name, b.name) == 0 && (!a.jdk || !b.jdk || a.jdk == b.jdk);
}

bool ojb_vm_line_read(const char *text, OjbVmLine *vm)
{
    static OjbPattern form = {"(?:J9 VM [^(]{0,60}\\(build ([^,]{1,200}+), |^|1CIJAVAVERSION\\s++)"
                              "JRE (?:1\\.)?(\\d{1,2})\\b"
                              "(?:.*?\\b(20\\d{6})_(\\d{1,7})\\b)?"};
    static OjbPattern own_commit = {"-([\\da-f]{7,40})$"};
    static OjbPattern own_release = {"(?:openj9-|\\bv)(0\\.\\d{1,3}\\.\\d{1,2})\\b"};
    static OjbPattern official = {"(?:^|-)(?:master|HEAD|openj9-\\d|v\\d.*release)|^2\\.\\d$"};
    g_autoptr(GMatchInfo) match = NULL;

    if (!strstr(text, "JRE ") || !ojb_pattern_match(&form, text, &match))
        return false;
    g_autofree char *name = ojb_match_text(match, 1);
    g_autofree char *commit = name ? ojb_pattern_find(&own_commit, name) : NULL;
    g_autofree char *release = name ? ojb_pattern_find(&own_release, name) : NULL;

    *vm = (OjbVmLine){ojb_match_number(match, 2), ojb_platform_named(text, false)};
    if (!name || ojb_pattern_match(&official, name, NULL)) {
        vm->day = ojb_match_number(match, 3);
        vm->number = ojb_match_number(match, 4);
    }
    g_strlcpy(vm->commit, commit ? commit : "", sizeof vm->commit);
    g_strlcpy(vm->release, release ? release : "", sizeof vm->release);
    return true;
}

int ojb_vm_line_compare(const OjbVmLine *a, const OjbVmLine *b)
{
    if (*a->release && *b->release && strcmp(a->release, b->release) != 0)
        return strverscmp(a->release, b->release);
    if (!a->day || !b->day)
        return 0;
    return a->day != b->day ? (int)a->day - (int)b->day : (int)a->number - (int)b->number;
}

static void add(OjbBanners *self, const char *name, const char *commit, const char *text,
                unsigned number)
{
    OjbPrintedCommit printed = {ojb_component_of_repository(name), .line = number};

    g_strlcpy(printed.commit, commit, sizeof printed.commit);
    g_strlcpy(printed.text, text, sizeof printed.text);
    for (unsigned i = 0; i < self->count; i++) {
        OjbPrintedCommit *known = &self->commits[i];

        if (!ojb_component_same(known->component, printed.component))
            continue;
        if (g_str_has_prefix(commit, known->commit))
            *known = printed;
        if (ojb_sha_matches(commit, known->commit) ||
            strcmp(known->component.name, "aqa-tests") == 0)
            return;
    }
    if (self->count < G_N_ELEMENTS(self->commits))
        self->commits[self->count++] = printed;
}

/* What came before the first frame is of the JDKs that run Jenkins and its tools. */
static void open_frame(OjbBanners *self)
{
    for (unsigned i = self->count; !self->has_frame && i-- > 0;) {
        if (strcmp(self->commits[i].component.name, "aqa-tests") != 0)
            self->commits[i] = self->commits[--self->count];
    }
    self->jdk = self->has_frame ? self->jdk : 0;
    self->has_frame = self->in_frame = true;
}

static void read_tests(OjbBanners *self, const char *text, unsigned number)
{
    static OjbPattern fetched = {"^Fetch URL: \\S*/(?:aqa|openjdk)-tests(?:\\.git)?$"};

    if (self->awaits_tests && strlen(text) == OJB_SHA_DIGITS &&
        !text[strspn(text, "0123456789abcdef")])
        add(self, "aqa-tests", text, text, number);
    if (!g_str_has_prefix(text, "sha"))
        self->awaits_tests = *text == 'F' && ojb_pattern_match(&fetched, text, NULL);
}

bool ojb_banners_line(OjbBanners *self, const char *text, unsigned number)
{
    static const OjbKeyword words[] = {{"OpenJ9", 1}, {"J9VM", 1},    {"OMR", 1},     {"JCL", 1},
                                       {"JRE ", 1},   {"OpenJDK", 1}, {"SOURCE=", 1}, {NULL, 0}};
    static OjbSieve sieve = {words};
    /* A JDK that is not OpenJ9 has one repository, which its release file calls ".". */
    static OjbPattern listed = {
        "(?|(?<![G-Zg-z/_.])(OpenJ9|J9VM|OMR|JCL|OpenJDK\\d*+) *+[-:] *+\\[?|"
        "^1CI(J9VM|OMR|JCL)VERSION\\s++|^SOURCE=\" ?\\.:(?:git:)?())"
        "(?!20\\d{6}_)([\\da-f]{7,40}+)(?![g-z]|\\.\\.)"};
    static OjbPattern frame = {"^=(?:JAVA VERSION OUTPUT|RELEASE INFO) (?:BEGIN|END)="};
    g_autoptr(GMatchInfo) match = NULL;
    OjbVmLine vm = {0};

    read_tests(self, text, number);
    if (*text == '=' && ojb_pattern_match(&frame, text, NULL)) {
        open_frame(self);
        self->in_frame = strstr(text, "BEGIN") != NULL;
    }
    /* configure prints the banner of the JDK that it builds with. */
    if (!ojb_sieve_flags(&sieve, text) || strstr(text, "Boot JDK"))
        return false;
    if (self->has_frame != self->in_frame)
        return true;
    if (ojb_vm_line_read(text, &vm) && !self->jdk)
        self->jdk = vm.jdk;
    if (*vm.commit)
        add(self, "openj9", vm.commit, text, number);
    for (ojb_pattern_match(&listed, text, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = ojb_match_text(match, 1);
        g_autofree char *commit = ojb_match_text(match, 2);

        add(self, name ? name : "jcl", commit, text, number);
    }
    return true;
}

OjbCandidate *ojb_banners_commits(const OjbBanners *self)
{
    OjbCandidate *candidate = ojb_candidate_new();

    for (unsigned i = 0; i < self->count; i++)
        ojb_candidate_set(candidate, self->commits[i].component.name, self->commits[i].commit);
    return candidate;
}

OjbCandidate *ojb_banner_commits(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    OjbBanners banners = {0};

    for (char **line = lines; *line; line++)
        ojb_banners_line(&banners, ojb_log_clean(*line, NULL), 0);
    return ojb_banners_commits(&banners);
}
