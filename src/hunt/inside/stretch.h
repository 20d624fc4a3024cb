#pragma once

/*
 * Suspects between two commits, of which one passes and one fails, and a search among them. The
 * commits that are tested need not be in the history: ways.h makes them.
 */

#include "../later/checker.h"

#include "ojbisect/git/graph.h"

/* What all searches below one component's chain share. */
typedef struct {
    OjbHunter *hunter;
    const OjbCommitChain *chain;
    OjbPoint point;     /* It places the other components. */
    OjbProblem problem; /* what is known of the rates, unless there is a checker */
    const char *stage;  /* The names of the questions start with it. */
    bool clean;         /* Every build is made from clean. */
    bool can_test;      /* Further candidates can be built and tested, */
    bool can_make;      /* and commits that exist only here too. */
    OjbLabWork
        *asking; /* Unless it is NULL, nothing is run, and it gets what a person is to test. */
    bool out_of_budget; /* or a person's result is awaited */
    /* The first stage has no culprit yet, and leaves these as they are. */
    OjbChecker *checker; /* lent */
    bool proves;         /* Clean builds check what each search names. */
    bool needs_proofs;   /* An experiment on the exact commit alone would miss something. */
    bool bisects;        /* A search has misled, so the checker's findings take its place. */
    bool shuns_own;      /* The commits of this line are of no use on their own branch. */
    bool creeps;         /* No commit makes half of a slowdown's step. */
    GStringChunk *texts; /* owns all the strings of the structs below */
} OjbInside;

OjbInside ojb_inside_new(OjbHunter *hunter, const OjbCommitChain *chain, const OjbPoint *point,
                         const char *stage);
void ojb_inside_clear(OjbInside *inside);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbInside, ojb_inside_clear)
/* A copy that lasts as long as `inside`. NULL stays NULL. */
const char *ojb_inside_keep(const OjbInside *inside, const char *text);
bool ojb_inside_can_test(const OjbInside *inside, const OjbGraph *graph, const char *commit);
/* The candidate that has this commit of the graph, and none of the hunt's other culprits. */
OjbCandidate *ojb_inside_candidate(const OjbInside *inside, const OjbGraph *graph,
                                   const char *commit, GError **error);

typedef struct {
    const char *commit; /* NULL stands for all else that a merge or a move of a pin brings. */
    const char *parent; /* its first, or NULL */
    const char *head;   /* `older` with it and the suspects before it; NULL after a conflict */
    double weight;
} OjbStretchSuspect;

typedef struct {
    const OjbGraph *graph;
    const char *older;
    const char *newer;
    bool backwards;   /* The older commit fails, and the newer passes. */
    GArray *suspects; /* of OjbStretchSuspect, in the order in which they are added to `older` */
} OjbStretch;

OjbStretch ojb_stretch_new(const OjbGraph *graph, const char *older, const char *newer,
                           bool backwards);
void ojb_stretch_clear(OjbStretch *stretch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbStretch, ojb_stretch_clear)

static inline OjbStretchSuspect *ojb_stretch_at(const OjbStretch *stretch, unsigned index)
{
    return &g_array_index(stretch->suspects, OjbStretchSuspect, index);
}

/* A commit to test, and the suspects that are to blame if the outcome changes on the way to it. */
typedef struct {
    const char *head; /* NULL if it cannot be made or must not be tested */
    unsigned first;
    unsigned
        end; /* after the last. With none, a change here shows that the waypoints are of no use. */
} OjbWaypoint;

/*
 * Searches the OjbWaypoint, which lead from `older` to `newer`. If that leaves fewer suspects, it
 * moves the ends of the stretch up to them and sets *narrowed.
 */
OJB_MUST_CHECK bool ojb_stretch_search(OjbInside *inside, OjbStretch *stretch,
                                       const GArray *waypoints, bool *narrowed, GError **error);
