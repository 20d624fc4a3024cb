#pragma once

/* The builds that a report mentions, and the choice of two ends among them. */

#include "ojbisect/verdict/banner.h"

#include "line.h"
#include "wording.h"

typedef struct {
    OjbComponentName component;
    OjbFact sha;
} OjbLevel;

/* SHAs that belong together: a banner, a list, or a commit that is called good or bad. */
typedef struct {
    GArray *levels; /* of OjbLevel */
    OjbVmLine vm;
    OjbQuote from; /* its first line */
    OjbWording label;
    OjbSide trailer; /* good or bad, according to the words or the test result in the line below */
    bool is_remark;  /* taken from a sentence, not from a banner or list */
    bool is_loose;   /* its label is from a sentence above it, which may be about something else */
    unsigned sightings;    /* how many lines of its post before it show or announce a failure */
    bool precedes_failure; /* its post goes on to show one */
    unsigned post;
    uint64_t order;
} OjbMentionedBuild;

OjbMentionedBuild *ojb_build_new(const OjbIssueLine *line);
void ojb_build_free(void *data);
void ojb_build_add(OjbMentionedBuild *build, OjbComponentName component, const char *sha,
                   const OjbQuote *from);
/* NULL if the build is NULL or lacks the component, or has it only for another JDK version. */
const OjbFact *ojb_build_level(const OjbMentionedBuild *build, OjbComponentName component);
/* Whether the two have the same SHA for every component that both have. */
bool ojb_builds_agree(const OjbMentionedBuild *a, const OjbMentionedBuild *b);

/* The two builds that bound the failure. Either may be NULL. */
typedef struct {
    const OjbMentionedBuild *good;
    const OjbMentionedBuild *bad;
    bool is_unordered; /* nothing in the text says which of the two is which */
} OjbReportEnds;

/* With `may_guess`, a build that has no label can be the good end. */
OjbReportEnds ojb_builds_choose(const GPtrArray *builds, bool may_guess, OjbIssueFacts *report);
