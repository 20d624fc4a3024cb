/* The names that jobs, archives, banners and people have for TKG's platforms. */

#include "ojbisect/verdict/banner.h"
#include "ojbisect/verdict/log.h"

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
     {NAME("aarch64_mac(?:os)?|osx_aarch64|Mac OS X aarch64|macosx-aarch64")},
     {NAME("amac|apple silicon|" ARM64 ON "mac(?:os)?|mac(?:os)?" ON ARM64)}},
    {"x86-64_mac",
     {NAME(X64 "_mac(?:os)?|osx_x86-64|Mac OS X " X64 "|macosx-x86_64")},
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

const char *ojb_platform_named(const char *text, bool spoken)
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
