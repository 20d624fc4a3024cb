#pragma once

/* A hunt in which a person does the testing. Functions that change it need its session claimed. */

#include "ojbisect/hunt/hunt.h"
#include "ojbisect/net/http.h"

/* Marks a new session as one in which any candidate can be built, by somebody, and saves it. */
OJB_MUST_CHECK bool ojb_manual_start(OjbSession *session, GError **error);

/* The most machines over which a Grinder spreads its iterations. */
#define OJB_GRINDER_MACHINES 20

/* What a person's result is about. It owns its members. */
typedef struct {
    OjbCandidate *candidate;
    OjbPoint point;
    char *question; /* NULL for the first stage's search, whose points are the timeline's */
} OjbManualPlace;

void ojb_manual_place_clear(OjbManualPlace *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbManualPlace, ojb_manual_place_clear)

/* What a person is to test. */
typedef struct {
    OjbCandidate *candidate; /* NULL: the search is over */
    OjbPoint point;
    unsigned runs;
    unsigned machines; /* over which a Grinder should spread them */
    char *urls;        /* of an archived build of it and its test image, or NULL */
    char *workspace;   /* where it is checked out, or NULL */
    char *product;     /* NULL unless a build was asked for */
    /* For the stage `confirm`. */
    char *question; /* as in OjbManualPlace */
    char *purpose;  /* the candidate in words, or NULL */
    bool clean;     /* It has to be built from clean. */
} OjbManualStep;

void ojb_task_clear(OjbManualStep *task);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbManualStep, ojb_task_clear)

typedef enum {
    OJB_PREPARE_CHECKOUT = 1,
    OJB_PREPARE_BUILD = 2, /* candidates that do not build are recorded, and passed over */
} OjbPreparation;

/* Chooses the candidate, prepares it and remembers it. */
OJB_MUST_CHECK bool ojb_manual_next(const OjbHunt *hunt, OjbPreparation preparation,
                                    const OjbObserver *observer, OjbManualStep *task,
                                    GError **error);

/*
 * Up to `count` different candidates to test at the same time, as OjbManualStep; none if the search
 * is over. After several, a result has to name its candidate.
 */
GArray *ojb_manual_offer(const OjbHunt *hunt, unsigned count, GError **error);

/*
 * The parameters of OpenJ9's Jenkins jobs for a task: an object with "build" and "grinder", each
 * from names to values. NULL if the recipe has no component openj9.
 */
json_t *ojb_manual_parameters(const OjbSession *session, const OjbManualStep *task);

/* The runs in a TKG or Grinder log. */
typedef struct {
    GArray *entries;       /* of OjbManualResult, one for each host, with only host and tally set */
    GStringChunk *hosts;   /* holds their names */
    OjbCandidate *commits; /* what its banners say was tested; may have no pins */
    char *digest;          /* of its text */
} OjbLogRuns;

void ojb_log_runs_clear(OjbLogRuns *runs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbLogRuns, ojb_log_runs_clear)

/*
 * Reads a file, "-" or a URL. Failures other than the hunted one are no evidence, and the observer
 * hears of them. A log without any evidence is a usage error.
 */
OJB_MUST_CHECK bool ojb_manual_read_log(const OjbHunt *hunt, OjbHttp *http, const char *source,
                                        const OjbObserver *observer, OjbLogRuns *runs,
                                        GError **error);

/*
 * The candidate that a result is about: `at` ("NAME=REV,NAME=REV"), else the commits `seen` in a
 * log, else that of the last ojb_manual_next(). Both may be NULL, and they may not disagree.
 */
OJB_MUST_CHECK bool ojb_manual_locate(const OjbHunt *hunt, const char *at, const OjbCandidate *seen,
                                      const OjbObserver *observer, OjbManualPlace *place,
                                      GError **error);

/*
 * Stores entries, of which kind, tally and host are read, as one step to undo. A `digest`, unless
 * it is NULL, is refused while the entries that came with it before still stand.
 */
OJB_MUST_CHECK bool ojb_manual_add(const OjbHunt *hunt, const OjbManualPlace *place,
                                   const OjbManualResult *entries, unsigned count,
                                   const char *digest, const OjbObserver *observer, GError **error);
/*
 * The OjbManualPlace that verdicts on revisions are about. Each is written as `at` above. Where one
 * component moves, it may also be a commit that is no candidate, or A..B to skip, as in git.
 */
GArray *ojb_manual_locate_revisions(const OjbHunt *hunt, OjbEntryKind kind,
                                    const GPtrArray *revisions, const OjbObserver *observer,
                                    GError **error);
/* Stores one verdict for each OjbManualPlace, all as one step to undo. */
OJB_MUST_CHECK bool ojb_manual_add_verdicts(const OjbHunt *hunt, const GArray *places,
                                            OjbEntryKind kind, const OjbObserver *observer,
                                            GError **error);
/* Takes the last step back. If it answered an ojb_manual_next(), that one is the last again. */
OJB_MUST_CHECK bool ojb_manual_undo(const OjbHunt *hunt, const OjbObserver *observer,
                                    GError **error);
