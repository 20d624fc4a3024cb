#pragma once

/* The builds and ranges that a report mentions, before any is chosen. */

#include "line.h"
#include "shas.h"
#include "wording.h"

typedef struct {
    OjbComponentName component;
    OjbFact sha;
} OjbMentionLevel;

/* SHAs that belong together: a banner, a list, or a commit that is called good or bad. */
typedef struct {
    GArray *levels; /* of OjbLevel */
    OjbWording wording;
    OjbSide trailer;    /* what the line after it calls it */
    OjbSide outcome;    /* of the tests whose output follows it */
    uint64_t heading;   /* the order of the line that introduced it; 0 if none did */
    uint64_t date;      /* grows from nightly to nightly; 0 if unknown, or for a private build */
    unsigned platform;  /* a hash of its name in the banner */
    unsigned jdk;       /* 0 if unknown */
    bool is_under_test; /* a test job printed it as the JDK that it runs */
    bool is_remark;     /* taken from a sentence, not from a banner or list */
    bool is_parameter;  /* of a Jenkins job */
    unsigned failures_before; /* how many lines had shown or announced a failure */
    OjbTextRole role;
    unsigned post;
    uint64_t order;
} OjbMentionedBuild;

/* A range that is written as one. */
typedef struct {
    OjbComponentName component;
    char good[OJB_SHA_BYTES];
    char bad[OJB_SHA_BYTES];
    OjbQuote from;
    OjbWording wording;
    unsigned post;
    uint64_t order;
} OjbMentionSpan;

typedef struct {
    GPtrArray *builds;     /* of OjbMentionedBuild, in the order of the text */
    GPtrArray *spans;      /* of OjbSpan, likewise */
    GPtrArray *unused;     /* of OjbFact: comparisons of something other than two SHAs */
    GHashTable *spellings; /* the set of all SHAs */
    unsigned failures;     /* the reader counts lines that show a failure here */

    OjbFact test_sources[OJB_TEXT_BAD_BUILD + 1]; /* the aqa-tests that a log fetched, by role */

    /* The state of the reading. */
    OjbMentionedBuild *open;
    uint64_t open_until;    /* the order of its last line */
    OjbFact banner_sha;     /* from its VM line, in case the list after that was cut off */
    OjbWording heading;     /* of the words that the next SHAs stand under */
    uint64_t heading_order; /* 0 if there are none */
    bool heading_is_label;
    bool heading_is_used;
    unsigned heading_age;
    unsigned heading_failures;
    char *dangling;         /* a line that ends within "between A and B" */
    OjbComponentName topic; /* the component that those words name */
    GStrv columns;
    uint64_t positional_until; /* the order of the last line that may answer the issue template */
    unsigned sightings;        /* lines that announce one more failure */
    bool tests_fetched;
    unsigned post;
} OjbMentions;

OjbMentions *ojb_mentions_new(void);
void ojb_mentions_free(OjbMentions *self);
void ojb_mentions_line(OjbMentions *self, const OjbIssueLine *line);
/* TKG's word on a test, which in a thread is also its word on the banner before it. */
void ojb_mentions_result(OjbMentions *self, const OjbIssueLine *line, bool failed);
/* Call it after the last line. */
void ojb_mentions_finish(OjbMentions *self);

OjbMentionedBuild *ojb_build_new(const OjbIssueLine *line);
void ojb_build_free(void *build);
void ojb_build_add(OjbMentionedBuild *build, OjbComponentName component, const char *sha,
                   const OjbQuote *from);
/* NULL if it lacks the component, or has it only for another JDK version. */
const OjbFact *ojb_build_level(const OjbMentionedBuild *build, OjbComponentName component);
/* Whether the two have the same SHA for every component that both have. */
bool ojb_builds_agree(const OjbMentionedBuild *a, const OjbMentionedBuild *b);
/* Adds the components that `build` lacks. */
void ojb_build_absorb(OjbMentionedBuild *build, const OjbMentionedBuild *other);

/* The two builds that bound the failure. Either may be NULL. */
typedef struct {
    const OjbMentionedBuild *good;
    const OjbMentionedBuild *bad;
    /* Two builds that may be ends, where nothing says which is which. */
    const OjbMentionedBuild *doubtful[2];
} OjbEnds;

/* Gives a side to the builds that have none, where the text implies one, and picks the ends. */
OjbEnds ojb_builds_choose(OjbMentions *mentions, OjbIssueFacts *report);
/* Fills in the report's ranges. Its JDK version must be known by now, if it ever is. */
void ojb_ranges_resolve(OjbMentions *mentions, OjbIssueFacts *report);
