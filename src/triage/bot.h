#pragma once

/* What the steps of a pass share. run.c calls the steps, and they call case.c and memory.c. */

#include "ojbisect/net/github.h"
#include "ojbisect/render/summary.h"
#include "ojbisect/triage/triage.h"

typedef struct {
    OjbStore *store;
    const OjbRecipe *recipe;
    const char *recipe_hash;
    const OjbObserver *observer;
    OjbGithub github;
    OjbTriageRun *pass;
    bool post;
} OjbBot;

/* The kinds of things that are remembered from one pass to the next. */
#define OJB_MEMORY_CASE "triage/case/"       /* by source and name: its fingerprint and hunt */
#define OJB_MEMORY_HUNT "triage/hunt/"       /* by range and session: what it hunts, and when */
#define OJB_MEMORY_COMMENT "triage/comment/" /* by name: which comment is ours */
#define OJB_MEMORY_ISSUE "triage/issue/"     /* by name: its comments, as last read */
#define OJB_MEMORY_NIGHT "triage/night/"     /* by job and number: an OjbNight */

/* An object, which is empty if nothing is remembered. */
json_t *ojb_bot_recall(const OjbBot *bot, const char *kind, const char *name, GError **error);
OJB_MUST_CHECK bool ojb_bot_remember(const OjbBot *bot, const char *kind, const char *name,
                                     const json_t *value, GError **error);
/* A hash of a value, for use as a name. */
char *ojb_bot_hash(const json_t *value);
G_GNUC_PRINTF(2, 3) void ojb_bot_problem(OjbBot *bot, const char *format, ...);

OjbTriageRun *ojb_triage_run_new(void);
/* Adds an UNFINISHED case to the pass, which owns it. `url` may be NULL. */
OjbCase *ojb_case_add(OjbTriageRun *pass, OjbSource source, const char *name, const char *url);
/* NULL if the pass has no such case. */
OjbCase *ojb_case_find(const OjbTriageRun *pass, OjbSource source, const char *name);
G_GNUC_PRINTF(3, 4)
void ojb_case_set_status(OjbCase *item, OjbCaseStatus status, const char *format, ...);
/*
 * A usage error is the report's own fault, so the case is passed over. Any other error makes it
 * FAILED.
 */
void ojb_case_set_error(OjbCase *item, const GError *error);
/* JSON null if no nightly gave the range. */
json_t *ojb_case_nights_to_json(const OjbCaseNights *nights);
/* Its name under OJB_MEMORY_CASE. */
char *ojb_case_key(const OjbCase *item);
/* Gives the case the hunt that its stored `memory` names, unless that hunt has been forgotten. */
OJB_MUST_CHECK bool ojb_case_restore_hunt(const OjbBot *bot, OjbCase *item, const json_t *memory,
                                          GError **error);

/* These add the cases of a source, if it is configured. */
OJB_MUST_CHECK bool ojb_bot_read_issues(OjbBot *bot, GError **error);
OJB_MUST_CHECK bool ojb_bot_read_nightly(OjbBot *bot, GError **error);
OJB_MUST_CHECK bool ojb_bot_read_folder(OjbBot *bot, GError **error);

/* Finds or creates the hunt for a case's report. A usage error says why there is to be none. */
OJB_MUST_CHECK bool ojb_bot_assign_hunt(const OjbBot *bot, OjbCase *item, GError **error);

/*
 * If a report has no range, and a nightly job shows its test to fail in the same way, gives it that
 * case's hunt. Call it once the other cases have theirs.
 */
OJB_MUST_CHECK bool ojb_bot_adopt_nightly(const OjbBot *bot, OjbCase *item, GError **error);

/* Gives each hunt its time, then sets the status of its cases and comments on them. */
OJB_MUST_CHECK bool ojb_bot_run_hunts(OjbBot *bot, GError **error);

/* Whether a hunt has nothing left to do. */
bool ojb_bot_hunt_is_over(const OjbSummary *summary);
/* Whether the session of that number, which may be 0, is a hunt with work left. */
bool ojb_bot_is_unfinished(const OjbBot *bot, unsigned id);
/* Sets a case's status, detail and culprit from its hunt. */
void ojb_case_set_result(OjbCase *item, const OjbSummary *summary);

/* Runs triage.github.token_command, if there is one, and uses the token that it prints. */
OJB_MUST_CHECK bool ojb_bot_renew_token(const OjbBot *bot, GError **error);
bool ojb_bot_trusts(const OjbBot *bot, const OjbGithubPost *post);
/* Whether a text is a comment of this or another installation of the bot. */
bool ojb_comment_is_marked(const char *body);
/* Creates or edits our comment on the issue of a case whose status is set. */
OJB_MUST_CHECK bool ojb_bot_comment(OjbBot *bot, OjbCase *item, const OjbSummary *summary,
                                    GError **error);
