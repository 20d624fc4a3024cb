#pragma once

/* One pass of the nightly bot: read the reports, hunt what they describe, say what was found. */

#include "ojbisect/issue/issue.h"
#include "ojbisect/recipe/recipe.h"
#include "ojbisect/store/store.h"

typedef enum {
    OJB_SOURCE_GITHUB,
    OJB_SOURCE_JENKINS,
    OJB_SOURCE_FOLDER,
    OJB_SOURCE_COUNT,
} OjbSource;

typedef enum {
    OJB_CASE_UNFINISHED, /* its hunt goes on in the next pass */
    OJB_CASE_FOUND,
    OJB_CASE_DOUBTFUL, /* one commit stands out, but the hunt could not confirm it */
    OJB_CASE_NO_ANSWER,
    OJB_CASE_PASSED_OVER,
    OJB_CASE_FAILED, /* the machine or a service failed; the next pass tries again */
} OjbCaseStatus;

/* Indexed by the enums above and ended by NULL. */
extern const char *const ojb_source_names[];
extern const char *const ojb_case_status_names[];

/* Where a nightly job shows a test to fail. The numbers are those of the job's builds. */
typedef struct {
    char *job; /* NULL if no nightly gave the range */
    unsigned good;
    unsigned last_pass;
    unsigned first_failure;
} OjbCaseNights;

/* A report, and what became of it. */
typedef struct {
    OjbSource source;
    char *name;     /* unique in its source: "OWNER/NAME#12", "JOB #40 TEST" or a file's name */
    char *url;      /* or NULL */
    unsigned issue; /* or 0 */
    OjbIssueFacts *report; /* NULL unless it was read in this pass */
    OjbCaseNights nights;
    double timeout;   /* for the runs of a test that hangs, in seconds; or 0 */
    char *hunt;       /* the same for all reports of one symptom and range; NULL without a hunt */
    unsigned session; /* of that hunt */
    OjbCaseStatus status;
    char *detail;        /* the answer, or the reason for having none */
    json_t *culprit;     /* as in a hunt's result; NULL unless FOUND */
    const char *comment; /* "created", "edited" or "unchanged"; NULL if none was posted */
} OjbCase;

typedef struct {
    bool busy;           /* another pass is at work, so this one did nothing */
    GPtrArray *cases;    /* of OjbCase */
    GPtrArray *problems; /* of sentences: sources that could not be read, comments not posted */
    char *digest;        /* the path of the Markdown digest, or NULL */
} OjbTriageRun;

void ojb_triage_run_free(OjbTriageRun *pass);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbTriageRun, ojb_triage_run_free)

/* A usage error if the recipe names no source or cannot hunt, or if `post` lacks its token. */
OJB_MUST_CHECK bool ojb_triage_check(const OjbRecipe *recipe, const char *state, bool post,
                                     GError **error);
/*
 * Fails only on a signal or an error of the state folder. Other problems are recorded in the
 * result.
 */
OjbTriageRun *ojb_triage_run(OjbStore *store, const OjbRecipe *recipe, bool post,
                             const OjbObserver *observer, GError **error);

/* Whether a source, a hunt or a comment failed. */
bool ojb_triage_run_failed(const OjbTriageRun *pass);
char *ojb_triage_run_to_text(const OjbTriageRun *pass);
char *ojb_triage_run_to_markdown(const OjbTriageRun *pass);
json_t *ojb_triage_run_to_json(const OjbTriageRun *pass);
