#pragma once

/* What a JDK says about itself: in `java -version`, in a javacore and in its `release` file. */

#include "ojbisect/base/candidate.h"

#define OJB_SHA_BYTES 65

typedef struct {
    char name[48]; /* empty if unknown */
    unsigned jdk;  /* each JDK version has a class library repository of its own; 0 if not said */
} OjbComponentName;

/* The component of a repository, such as omr for "openj9-omr". */
OjbComponentName ojb_component_of_repository(const char *repository);
bool ojb_component_same(OjbComponentName a, OjbComponentName b);

/*
 * TKG's name for the first platform that a program's text, or a person's, names. Static, or NULL.
 */
const char *ojb_platform_named(const char *text, bool spoken);

/* The line of a banner that names the VM. What it does not say is 0, NULL or empty. */
typedef struct {
    unsigned jdk;
    const char *platform;
    unsigned day;     /* such as 20240508; 0 for a private build, whose commit may be any age */
    unsigned number;  /* of the build */
    char release[16]; /* such as "0.43.0" */
    char update[16];  /* of the JDK, as the banner's JCL line names it; the caller fills it in */
    char commit[OJB_SHA_BYTES];
} OjbVmLine;

bool ojb_vm_line_read(const char *text, OjbVmLine *vm);
/* Below 0 if `a` is the older by release, or else by date. 0 if that is not known. */
int ojb_vm_line_compare(const OjbVmLine *a, const OjbVmLine *b);

typedef struct {
    OjbComponentName component;
    char commit[OJB_SHA_BYTES];
    unsigned line;
    char text[256]; /* the start of that line */
} OjbPrintedCommit;

/*
 * The commits of the JDK that a log is about, and of its tests. It starts zeroed. A component that
 * is listed twice has two different commits, so the log is of several builds.
 */
typedef struct {
    OjbPrintedCommit commits[24];
    unsigned count;
    unsigned jdk;      /* of the first VM line among them */
    bool has_frame;    /* a test job has marked the JDK that it runs, so others do not count */
    bool in_frame;     /* that JDK is printing now */
    bool awaits_tests; /* the next SHA is that of aqa-tests */
} OjbBanners;

/* Takes a line that ojb_log_clean() has cleaned. Returns whether it may be part of a banner. */
bool ojb_banners_line(OjbBanners *self, const char *text, unsigned number);
/* Of two commits of one component it has the later. It may have no pins. */
OjbCandidate *ojb_banners_commits(const OjbBanners *self);
/* The SHAs in a `release` file or in the output of `java -version`. */
OjbCandidate *ojb_banner_commits(const char *text);
