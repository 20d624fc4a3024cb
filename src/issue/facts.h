#pragma once

/* The readers of the facts other than commits. They write into the report as they go. */

#include "line.h"

typedef struct {
    OjbIssueFacts *report;
    char system[16]; /* as a release file names them */
    char processor[16];
    OjbFact options;   /* those of the test whose output is being read */
    char subtest[256]; /* the one that has begun and has no result yet */
    unsigned rate_rank;
    unsigned grinder_size; /* of the one that was last announced */
    unsigned grinder_post;
    GHashTable *tallies; /* from a target's name to two counts: its passes and failures in a log */
    bool has_variations; /* names with their number, such as NAME_0, which beat those without */
    bool in_failed_list;
} OjbFactReader;

/* The JDK version, the platform and the JVM options. */
void ojb_environment_line(OjbFactReader *self, const OjbIssueLine *line);
/* The subtest, and the parameters of TKG. */
void ojb_job_line(OjbFactReader *self, const OjbIssueLine *line);
void ojb_rates_line(OjbFactReader *self, const OjbIssueLine *line);

void ojb_targets_line(OjbFactReader *self, const OjbIssueLine *line);
void ojb_targets_add(OjbFactReader *self, const char *name, OjbQuote from);
/* Takes TKG's result for one run of a variation. */
void ojb_targets_result(OjbFactReader *self, const OjbIssueLine *line, const char *name,
                        bool failed);
/* Fills in the rate, if a log shows several runs of the first test. */
void ojb_targets_finish(OjbFactReader *self);

typedef struct OjbFailures OjbFailures;

OjbFailures *ojb_failures_new(void);
void ojb_failures_free(OjbFailures *self);
/* Returns whether the line shows a new failure. */
bool ojb_failures_line(OjbFailures *self, const OjbIssueLine *line);
/* Ends a stretch of lines: a post, or one test's output. What a passing test printed is dropped. */
void ojb_failures_cut(OjbFailures *self, bool keep);
/* For lines that were taken for a title or for prose, and turn out to be the start of a log. */
void ojb_failures_forget_words(OjbFailures *self);
/* Drops what was kept so far from the texts of this role. */
void ojb_failures_drop(OjbFailures *self, OjbTextRole role);
/* Fills in the failures. Returns whether there is more to go by than words in the running text. */
bool ojb_failures_finish(OjbFailures *self, OjbIssueFacts *report);
