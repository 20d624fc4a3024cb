#pragma once

/* The builds and ranges that a report mentions, before any is chosen. */

#include "marks.h"
#include "shas.h"

/* A range that is written as one. */
typedef struct {
    OjbComponentName component;
    char good[OJB_SHA_BYTES];
    char bad[OJB_SHA_BYTES];
    OjbQuote from;
    char lead[256]; /* the words that introduce it */
    unsigned post;
    uint64_t order;
} OjbSpan;

typedef struct {
    GPtrArray *builds;     /* of OjbMentionedBuild, in the order of the text */
    GPtrArray *spans;      /* of OjbSpan, likewise */
    GHashTable *spellings; /* each SHA, to the name of its component or "" */
    OjbMarks marks;
    OjbFact directive;  /* what follows "ojbisect:" in the last line that states the ends */
    OjbFact unused;     /* a comparison of something other than two SHAs */
    unsigned sightings; /* lines of this post that show or announce a failure */
    /* By role, the builds that logs are of. A report's also has the commit of the tests. */
    OjbMentionedBuild *logged[OJB_TEXT_BAD_BUILD + 1];

    /* The state of the reading. */
    OjbBanners banners;
    OjbMentionedBuild *open;
    uint64_t open_until; /* the order of its last line */
    struct {
        OjbWording label;
        char words[256];
        bool is_short;
        bool names_build;       /* by its release, date or number */
        OjbComponentName topic; /* the component that the words name */
        uint64_t until;         /* the order of the last line that it reaches */
        unsigned sightings;
        unsigned builds; /* how many stand under it so far */
    } heading;
    GStrv columns;
    uint64_t positional_until; /* the order of the last line that may answer the issue template */
    unsigned post;
} OjbMentions;

OjbMentions *ojb_mentions_new(void);
void ojb_mentions_free(OjbMentions *self);
/* `result` is TKG's result for a test, if the line gives one. */
void ojb_mentions_line(OjbMentions *self, const OjbIssueLine *line, OjbSide result);
/* For a line that shows a failure. */
void ojb_mentions_failure(OjbMentions *self);
/* For lines that were taken for prose, and turn out to be the start of a log. */
void ojb_mentions_forget_builds(OjbMentions *self);
void ojb_mentions_end_text(OjbMentions *self, const OjbIssueLine *last);

/* Whether the line is one such as "ojbisect: openj9 A..B omr C..D". */
bool ojb_directive_line(OjbMentions *self, const OjbIssueLine *line);
/* Puts its ends in place of all that the report mentions. Logs of builds stay. */
void ojb_directive_apply(OjbMentions *self, OjbIssueFacts *report);

/* Fills in the report's ranges. Its JDK version must be known by now, if it ever is. */
void ojb_ranges_resolve(OjbMentions *mentions, OjbIssueFacts *report);
