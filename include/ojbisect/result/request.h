#pragma once

/* What a session was asked to do: all that it needs to go on, besides its recipe. */

#include "ojbisect/base/members.h"
#include "ojbisect/git/timeline.h"
#include "ojbisect/result/rare.h"
#include "ojbisect/verdict/focus.h"

/* The stages of a hunt, in their order. */
typedef enum {
    OJB_STAGE_COMMIT,
    OJB_STAGE_CONFIRM,
    OJB_STAGE_INSIDE,
    OJB_STAGE_PARTNER,
    OJB_STAGE_REVERT,
    OJB_STAGE_HANDOFF,
} OjbStage;

extern const char *const ojb_stage_names[];

/* An option of the command that started the session. */
typedef struct {
    char *name;
    char *value;
} OjbGivenOption;

/* A log that a person recorded, which must not count twice. */
typedef struct {
    char *digest;
    unsigned batch; /* of its entries */
} OjbRecordedLog;

typedef struct {
    GPtrArray *options;  /* of OjbGivenOption: those that suggested commands must repeat */
    OjbSymptom *symptom; /* the reported failure, or NULL */

    /* A hunt */
    OjbTimeline *timeline; /* NULL if the stored one is damaged */
    OjbStage until;
    bool manual;     /* A person does the testing, and can build any candidate. */
    bool names_only; /* That person builds elsewhere, where the commits that we make are not. */
    GStrv asked;     /* the places that `next` gave, the latest last: see hunt/manual/choice.h */
    GPtrArray *logs; /* of OjbRecordedLog */

    /* The build of a grind or a JIT search: a candidate, a folder, or both */
    OjbCandidate *candidate;
    char *product;
    unsigned runs; /* of a grind, or the most for each side of a comparison */

    /* A JIT search */
    char *key; /* of the product in the cache of the state folder `state`, or NULL */
    char *state;
    OjbTally *known_bad;             /* earlier runs of the build, or NULL */
    OjbSetting *setting;             /* under which those were made, or NULL */
    char *method;                    /* to try first, or NULL */
    struct OjbNarrowResult *finding; /* read from the debug agent's log, so nothing is run */

    /* A comparison. Each side has a build or counts, and the earlier build is the one above. */
    OjbCandidate *after_candidate;
    char *after_product;
    OjbTally *counts_before;
    OjbTally *counts_after;

    /* A swap */
    char *good; /* This and `bad` are a folder, an archive or a URL. */
    char *bad;
    char *starts; /* a command that succeeds if a mix starts, or NULL */
    char *digest; /* of the difference between the two */
} OjbSessionRequest;

extern const OjbStructType ojb_session_request_type, ojb_recorded_log_type, ojb_tally_type,
    ojb_candidate_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbSessionRequest, ojb_struct_free)

OjbSessionRequest *ojb_session_request_new(void);
void ojb_session_request_add_option(OjbSessionRequest *request, const char *name,
                                    const char *value);
