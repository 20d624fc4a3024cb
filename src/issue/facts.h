#pragma once

/* The readers of the facts other than commits. Each starts zeroed unless it has a constructor. */

#include "line.h"

/* The JDK version and the platform. */
typedef struct {
    OjbClaim jdk;
    OjbClaim platform;
    char system[16]; /* as a release file names them */
    char processor[16];
} OjbIssueEnvironment;

void ojb_setting_line(OjbIssueEnvironment *self, const OjbIssueLine *line);
/* The JVM options in a line, or NULL. A higher *rank is a surer source. */
char *ojb_options_read(const OjbIssueLine *line, unsigned *rank);

typedef struct {
    unsigned rank;
    unsigned size; /* of the Grinder that was last announced */
    unsigned size_post;
    OjbIssueRate rate;
} OjbIssueRates;

void ojb_rates_line(OjbIssueRates *self, const OjbIssueLine *line);

typedef struct OjbTargets OjbTargets;

OjbTargets *ojb_targets_new(void);
void ojb_targets_free(OjbTargets *self);
void ojb_targets_line(OjbTargets *self, const OjbIssueLine *line);
/* TKG's word on one run of a variation. */
void ojb_targets_result(OjbTargets *self, const OjbIssueLine *line, const char *name, bool failed);
void ojb_targets_add(OjbTargets *self, const char *name, OjbQuote from);
/* Fills in the tests, and the rate if a log shows several runs of the first. */
void ojb_targets_finish(OjbTargets *self, OjbIssueFacts *report);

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
