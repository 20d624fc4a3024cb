#pragma once

/*
 * Which builds have the culprit's fault? The searches of the later stages only nominate, and the
 * checker decides. It builds from clean, and holds each trial against one of two builds that are
 * known to differ by the culprit. Once it has stopped, it finds nothing new.
 */

#include "../confirm/lab.h"
#include "variations.h"

typedef enum {
    OJB_FINDING_UNKNOWN, /* It cannot be tested, or its runs show nothing. */
    OJB_FINDING_PASSES,
    OJB_FINDING_FAILS, /* It has the fault, even if only a variation of it shows that. */
} OjbFinding;

typedef struct {
    OjbHunter *hunter;
    OjbLabWork
        *asking;     /* Unless it is NULL, nothing is run, and it gets what a person is to test. */
    bool stopped;    /* The budget ran out, or a person's result is awaited. */
    GError *error;   /* This stops it too. */
    bool saw_hiding; /* A build with the fault has passed. */
    bool thin;       /* Some passes had to be taken from too few builds. */
    /* The rest is set by ojb_checker_begin(). */
    OjbProblem known;            /* of the rates */
    OjbCandidate *references[2]; /* by OjbSide; NULL if the culprit's effect cannot be measured */
    OjbVariations *variations;
    GArray *findings;
} OjbChecker;

/* It also gives a slowdown the hunt's own cut back. */
void ojb_checker_clear(OjbChecker *checker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbChecker, ojb_checker_clear)

/*
 * Whether runs can tell anything. It must come before a stage's search, since it moves the cut of a
 * slowdown to the middle of this culprit's step.
 */
bool ojb_checker_begin(OjbChecker *checker);
static inline bool ojb_checker_has_stopped(const OjbChecker *checker)
{
    return checker->stopped || checker->error;
}
/* Hands its error over. Sets *stopped if it has, and else leaves that alone. */
OJB_MUST_CHECK bool ojb_checker_report(OjbChecker *checker, bool *stopped, GError **error);

/* Tests one build, which may be NULL. The right guess at its side saves runs. */
OjbFinding ojb_checker_test(OjbChecker *checker, const OjbCandidate *build, OjbSide guess);
/* Tests two, by OjbSide, which takes only one trial if they differ as they should. */
void ojb_checker_test_pair(OjbChecker *checker, OjbCandidate *const builds[2],
                           OjbFinding findings[2]);
/*
 * A build may hide the fault, so this one counts as passing only if its variations pass too.
 * `control` lacks the fault, and shows whether a variation brings a failure by itself.
 */
OjbFinding ojb_checker_clear_build(OjbChecker *checker, const OjbCandidate *build,
                                   const OjbCandidate *control);
/* Whether the build or one of its variations fails, as it is expected to. */
bool ojb_checker_sees_fault(OjbChecker *checker, const OjbCandidate *build,
                            const OjbCandidate *control);

/* Two indices into a list of builds. */
typedef struct {
    unsigned passing;
    unsigned failing;
} OjbBracket;

/*
 * Narrows a bracket to the first of its OjbCandidate that is found to fail, and the last before it
 * that passes. Its ends are taken on trust, and builds that are NULL cannot be tested.
 */
OjbBracket ojb_checker_bisect(OjbChecker *checker, const GPtrArray *builds, OjbBracket bracket);
