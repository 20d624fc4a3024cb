#pragma once

/*
 * What a session has concluded. Every struct here is made and freed as base/members.h says, and a
 * `note` holds whole sentences for the reader.
 */

#include "ojbisect/result/rare.h"
#include "ojbisect/result/request.h"
#include "ojbisect/verdict/focus.h"

/* A commit, as results name it. */
typedef struct {
    char *component;
    char *commit;
    char *subject;
    unsigned pull_request; /* or 0 */
    char *url;             /* of the pull request, or else of the commit; or NULL */
    bool fixes;            /* The failure comes with the lack of this commit. */
} OjbNamedCommit;

typedef enum {
    OJB_REVERT_UNKNOWN,
    OJB_REVERT_FIXES,
    OJB_REVERT_STILL_FAILS,
    OJB_REVERT_CONFLICTS, /* or the reverted bad end cannot be built and tested */
} OjbRevert;

/* One of the two builds of the trial that confirmed a culprit. */
typedef struct {
    char *build;     /* in words */
    char *candidate; /* as ojb_candidate_text(). Its commits may exist only in our clones. */
    OjbTally tally;
    double score; /* For a slowdown, the median and the quartiles. Otherwise they are NAN. */
    double score_low;
    double score_high;
} OjbProofSide;

typedef struct {
    bool applied; /* The failing build is the good end with only the culprit applied. */
    bool removed; /* The passing build is the bad end without it. */
    OjbProofSide *failing;
    OjbProofSide *passing;
} OjbCulpritProof;

/* One cause of a hunt's failure. */
typedef struct {
    OjbNamedCommit named;
    double asked; /* the confidence at which the later stages were run */
    bool confirmed;
    OjbCulpritProof *proof; /* if it is confirmed */
    double step;            /* by how much it changes the score of a slowdown, or NAN */
    /* These five are NAN or NULL for a culprit that only the belief names. */
    double probability;
    char *failing; /* the points just after its step and just before it */
    char *passing;
    OjbTally *bad; /* the runs with it and without it */
    OjbTally *good;
    char *inner_commit; /* within the pull request, or NULL */
    char *inner_subject;
    char *inner_submodule;     /* the path of the submodule that has the inner commit, or NULL */
    OjbAnswer inner_confirmed; /* of the inner commit, or that the merge itself is to blame */
    char *author;      /* of the inner commit, if that is known; NULL until it was looked up */
    char *date;        /* when the culprit was committed, as in 2024-05-07T10:00:00Z */
    GStrv files;       /* that it changes, or NULL */
    GStrv inner_files; /* that the inner commit changes, or NULL */
    bool notified;
    GPtrArray *needs; /* of OjbNamedCommit: its partners; NULL while that is unknown */
    OjbRevert revert;
    char *notes[OJB_STAGE_HANDOFF]; /* A later stage has ended once it has its note. */
} OjbCulprit;

typedef struct {
    char *manifest;
    bool unfinished;   /* The engine has not ended yet. */
    int engine_status; /* the exit status of an outside engine, or -1 */
    char *log;         /* of that engine */
    char *note;        /* or NULL */
} OjbHandoffResult;

/* Where the scores of a slowdown turn from passing to failing. */
typedef struct {
    double cut;
    bool high_is_bad;
    bool creeps; /* Part of the change, or all of it, is spread over many commits. */
    char *note;
} OjbMetricResult;

/* Where products from elsewhere were ruled out, because they differ from the builds beside them. */
typedef struct {
    GStrv points;
    bool all;     /* everywhere */
    char *leader; /* the suspect who was blamed at the time */
} OjbOriginRuling;

/* An end that the runs of the search alone would not give. */
typedef struct {
    OjbStatus status;
    char *note;
} OjbOverruling;

/* A method, or a limit such as "lastOptIndex=23". */
typedef struct {
    char *name;
    double probability;
} OjbJitSuspect;

/* The JIT search. What it has not reached is NULL, -1, NAN or OJB_UNKNOWN. */
typedef struct OjbNarrowResult {
    OjbStatus status;
    double confidence;
    GStrv methods;   /* They must be compiled. The members below are about the first. */
    OjbAnswer faded; /* Other methods must be compiled too, though no particular one. */
    OjbAnswer needs_aot;
    char *opt_level; /* "warm" and the like, or HotSpot's "C1" or "C2" */
    int tier;        /* HotSpot's */
    int opt_index;   /* 0: it fails without any optional pass */
    char *opt_name;
    int opt_sub_index; /* 0: the pass fails without any optional transformation */
    char *transformation;
    char *callee;        /* the inlined method whose code it changed */
    OjbAnswer dlt;       /* The compilation is that of a loop in progress. */
    char *crashed_in;    /* what the crash's vmState means */
    GPtrArray *suspects; /* of OjbJitSuspect: those that led when the budget ran out */
    char *good_log;
    char *bad_log;
    char *diff;
    OjbAnswer disabling_avoids; /* The test passes without that pass. */
    char *reproduce;            /* a shell command, made of the next three */
    char *variables;            /* the assignments that start it */
    char *script;               /* Either this runs the test, */
    char *replay;               /* or `narrow --replay` does with this. */
    char *workaround;           /* JVM options with which the test was seen to pass */
    char *note;
} OjbNarrowResult;

typedef struct {
    GStrv files;       /* the smallest set that was found, as paths within the products */
    double confidence; /* NAN without an answer */
    GStrv release;     /* a line for each key in which the two `release` files differ */
    char *note;
} OjbSwapResult;

typedef struct {
    /* The status follows from these four: see ojb_result_status(). */
    OjbStatus search;         /* of the session's main search, by its runs. Never OUT_OF_BUDGET */
    bool out_of_budget;       /* The work last stopped because the time ran out. */
    bool unsettled;           /* A hunt may still set runs aside, so its leader is no answer yet. */
    OjbOverruling *overruled; /* or NULL */

    GStrv warnings;
    OjbFocus *focus;         /* the failure that counts, or NULL if any does */
    OjbSetting *setting;     /* what the session has chosen for all its runs, or NULL */
    OjbProvoking *provoking; /* how it chose, or NULL */
    GStrv failure;           /* a few lines of a failing run's output, or NULL */

    /* A hunt. Each pointer is NULL until it is known. */
    GPtrArray *culprits; /* of OjbCulprit. The hand-off and the JIT search are about the first. */
    OjbHandoffResult *handoff;
    OjbSymptom *symptom; /* the failure that was seen */
    char *crashed_in;    /* its vmState, decoded */
    OjbMetricResult *metric;
    OjbOriginRuling *origin;
    double
        decided; /* NAN, or the confidence at which trials gave the answer in place of the belief */
    bool confirming;   /* Trials are under way, so the belief gives no answer. */
    bool distrusts;    /* The first search's evidence was set aside, and only clean builds count. */
    bool lapsed;       /* The machine changed during the trials, which have to be made again. */
    char *inputs;      /* the hash of how its products are built */
    char *test_inputs; /* the hash of its test's scripts */

    OjbNarrowResult *narrow;
    OjbSwapResult *swap;
    OjbIsolateResult *isolate;
    OjbCompareResult *compare;
} OjbResult;

extern const OjbStructType ojb_result_type, ojb_culprit_type, ojb_overruling_type,
    ojb_named_commit_type, ojb_handoff_result_type, ojb_metric_result_type, ojb_origin_ruling_type,
    ojb_proof_side_type, ojb_culprit_proof_type, ojb_narrow_result_type, ojb_jit_suspect_type,
    ojb_swap_result_type;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbResult, ojb_struct_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbNamedCommit, ojb_struct_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbNarrowResult, ojb_struct_free)

/* The status of a session of any kind. Nothing else decides it. */
OjbStatus ojb_result_status(const OjbResult *result);
/* Whether that status is one that more time would not change. */
bool ojb_result_has_ended(const OjbResult *result);
/* Records how the main search stopped, or with RUNNING that it goes on. */
void ojb_result_set_search(OjbResult *result, OjbStatus status);
/* Ends a hunt with that status, whatever its search says. */
void ojb_result_overrule(OjbResult *result, OjbStatus status, const char *why);
/* Whether trials have given a hunt's answer at that confidence. */
bool ojb_result_is_decided(const OjbResult *result, double confidence);
/* Lets a hunt decide anew. What is known of a culprit stays if the same one is found again. */
void ojb_result_reopen(OjbResult *result);
/* Returns false if the result has that warning already. */
bool ojb_result_warn(OjbResult *result, const char *sentence);

/* Writes `reproduce` for the place where the state folder is now. */
void ojb_narrow_result_locate(OjbNarrowResult *narrow, const char *state);
/* Keeps a copy as the result of the JIT search. */
void ojb_result_set_narrow(OjbResult *result, const OjbNarrowResult *narrow);

OjbNamedCommit *ojb_named_commit_new(const OjbCommitChain *chain, const OjbStep *step);

/* The first culprit, or NULL unless the status is FOUND. */
OjbCulprit *ojb_result_culprit(const OjbResult *result);
/*
 * Makes a commit the culprit of that index, which is at most the number of culprits. What was found
 * out about another commit, or at another confidence, is forgotten, and so are the later culprits.
 */
OjbCulprit *ojb_result_take_culprit(OjbResult *result, unsigned index, const OjbCommitChain *chain,
                                    const OjbStep *step, double confidence);
/* Forgets the culprits from that index on, and all that the later stages found out about them. */
void ojb_result_forget_culprits(OjbResult *result, unsigned index);
/* Whether a later stage has ended for that culprit. */
bool ojb_result_stage_has_ended(const OjbResult *result, const OjbCulprit *culprit, OjbStage stage);
/* Whether it has ended for all of them. */
bool ojb_result_stage_is_complete(const OjbResult *result, OjbStage stage);
