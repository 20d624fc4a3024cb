#pragma once

/* The parts of a report. Each adds nothing where the session has nothing to say. */

#include "counts.h"

#include "ojbisect/render/render.h"

/* phrases.c: these add to the present cell, or make a text that the document keeps. */

void ojb_say_commit(OjbDoc *doc, const OjbCommitChain *chain, const char *commit);
/* The commits of the lines at a point. */
void ojb_say_point(OjbDoc *doc, const OjbTimeline *timeline, const OjbPoint *point);
/* Its failures and runs, as "9/31", and what a person called it. */
void ojb_say_tested(OjbDoc *doc, const OjbTested *tested);
void ojb_say_rate(OjbDoc *doc, OjbInterval rate);
/* A cell with the rate and its meter, which is empty if there were no runs. */
void ojb_put_rate(OjbDoc *doc, OjbTally tally);
/* A fact for each string of a list. */
void ojb_say_facts(OjbDoc *doc, const char *label, GStrv list);
const char *ojb_phrase_rate(OjbDoc *doc, double rate);
const char *ojb_phrase_tally(OjbDoc *doc, OjbTally tally);
/* What one build or several did, as in "failed 9 of 31 runs". */
const char *ojb_phrase_failures(OjbDoc *doc, OjbTally tally);
const char *ojb_phrase_duration(OjbDoc *doc, double seconds);
/* "GOOD..BAD" as its flag takes it, between two positions of a line. */
const char *ojb_phrase_range(OjbDoc *doc, const OjbTimeline *timeline, unsigned line, unsigned low,
                             unsigned high);
/* What people call the end where the test fails, or passes. */
const char *ojb_phrase_end(const OjbTimeline *timeline, bool failing);

/* headline.c */

const char *ojb_phrase_headline(OjbDoc *doc, const OjbSummary *summary);
void ojb_section_warnings(OjbDoc *doc, const OjbSummary *summary);

/* culprit.c and proof.c, for a hunt that has a culprit */

void ojb_section_culprits(OjbDoc *doc, const OjbSummary *summary);
void ojb_say_stage_notes(OjbDoc *doc, const OjbSummary *summary, const OjbCulprit *culprit);
void ojb_section_certainty(OjbDoc *doc, const OjbSummary *summary);
void ojb_section_experiment(OjbDoc *doc, const OjbSummary *summary);
/* Whether the bad end could be tested with the culprit reverted. */
bool ojb_culprit_was_reverted(const OjbCulprit *culprit);

/* answer.c and findings.c */

/* Whether a hunt without a culprit has suspects that are worth listing. */
bool ojb_summary_has_suspects(const OjbSummary *summary);
/* Where a hunt without a culprit stands. */
void ojb_section_standing(OjbDoc *doc, const OjbSummary *summary);
void ojb_section_hunt_details(OjbDoc *doc, const OjbSummary *summary);
void ojb_section_failure(OjbDoc *doc, const OjbSummary *summary);
void ojb_section_narrow(OjbDoc *doc, const OjbNarrowResult *narrow);
void ojb_section_swap(OjbDoc *doc, const OjbSwapResult *swap);
void ojb_section_grind(OjbDoc *doc, const OjbSummary *summary);
void ojb_section_effort(OjbDoc *doc, const OjbSummary *summary);
/* The compare link of a line between the two builds around the suspects, or NULL. */
char *ojb_summary_compare_url(const OjbSummary *summary, unsigned line);
/* Clean runs that would show a fix, or 0 if nothing failed. */
unsigned ojb_summary_runs_to_clear(const OjbSummary *summary);

/* rare.c */

/* The names of the settings that the session's runs have. */
GStrv ojb_summary_settings(const OjbSummary *summary);
/* The first two are NULL while there is no result. */
const char *ojb_phrase_provoked(OjbDoc *doc, const OjbResult *result);
const char *ojb_phrase_isolated(OjbDoc *doc, const OjbIsolateResult *found);
const char *ojb_phrase_change(const OjbCompareResult *counts, double confidence);
void ojb_section_setting(OjbDoc *doc, const OjbSummary *summary);
void ojb_section_settings_tried(OjbDoc *doc, const OjbResult *result);
void ojb_section_isolate(OjbDoc *doc, const OjbIsolateResult *found);
void ojb_section_compare(OjbDoc *doc, const OjbCompareResult *counts, double confidence);
void ojb_put_rare_json(json_t *object, const OjbSummary *summary);

/* tables.c */

void ojb_section_commits(OjbDoc *doc, const OjbSummary *summary);
/* `all` adds the failure that is hunted to those that were counted apart. */
void ojb_section_symptoms(OjbDoc *doc, const OjbSummary *summary, bool all);
void ojb_section_broken(OjbDoc *doc, const OjbSummary *summary);
void ojb_section_hosts(OjbDoc *doc, const OjbSummary *summary);
void ojb_section_evidence(OjbDoc *doc, const OjbSummary *summary);
void ojb_section_ruled_out(OjbDoc *doc, const OjbSummary *summary);

/* scores.c */
void ojb_section_scores(OjbDoc *doc, const OjbSummary *summary);

/* journal.c */

/* These add a cell. */
void ojb_put_stage(OjbDoc *doc, const OjbEvent *event);
void ojb_put_subject(OjbDoc *doc, const OjbSummary *summary, const OjbEvent *event);
/* What was done in which order, with the runs between two builds summed up. */
void ojb_section_order(OjbDoc *doc, const OjbSummary *summary);

/* advice.c */

typedef struct {
    const char *why;
    const char *command; /* or NULL */
} OjbAdvice;

/* What to do next, as OjbAdvice. The document keeps the texts, and decides who the reader is. */
GArray *ojb_advise(OjbDoc *doc, const OjbSummary *summary);
/* `brief` is for the short result, which has no section on reproducing. */
void ojb_section_next(OjbDoc *doc, const OjbSummary *summary, bool brief);
void ojb_section_reproduce(OjbDoc *doc, const OjbSummary *summary);

/* report.c */

/* The title, the answer, the failure, the reasons and the warnings. */
void ojb_section_answer(OjbDoc *doc, const OjbSummary *summary);
/* All that follows them in a report. */
void ojb_section_details(OjbDoc *doc, const OjbSummary *summary);
