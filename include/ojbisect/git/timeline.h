#pragma once

/* The suspects between two ends. Plain data: a stored timeline needs no repository. */

#include "ojbisect/git/history.h"
#include "ojbisect/search/search.h"

/* What was asked of one component. */
typedef struct {
    char *component;
    char *good; /* NULL: no good commit is known. The same as `bad`: hold it still */
    char *bad;
    /* These own their strings, and may be empty. */
    GPtrArray *also_good; /* further good commits */
    GPtrArray *skips;     /* what is not to be tested: each a revision, or A..B as in git */
    GPtrArray *paths;     /* pathspecs, one of which a suspect has to touch */
} OjbRange;

/* Reads GOOD..BAD, GOOD...BAD, a compare URL, GOOD.., ..BAD or REV. */
OjbRange *ojb_range_parse(const char *component, const char *text, GError **error);
OjbRange *ojb_range_new(const char *component, const char *good, const char *bad);
/* Makes it the good end if there is none, and else a further one. */
void ojb_range_add_good(OjbRange *range, const char *revision);
void ojb_range_free(OjbRange *range);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbRange, ojb_range_free)

/* One move along a component's chain, towards the failing end. */
typedef struct {
    char *commit; /* the suspect: the commit that this step adds or takes away */
    char *head;   /* what is checked out after the step */
    char *subject;
    gint64 time;           /* the suspect's committer time */
    unsigned pull_request; /* or 0 */
    bool removes;          /* backwards: down from a release tag, or in the search for a fix */
    double weight;         /* its prior, 1 for an ordinary commit */
    bool outside;          /* it touches none of the chain's paths, so only runs can blame it */
    char *stand_in;        /* NULL, or what is tested in place of `head` */
    char *note; /* NULL, or sentences on the stand-ins that tell it from its neighbours */
} OjbStep;

typedef struct {
    char *component;
    char *web; /* such as https://github.com/O/R; NULL if unknown */
    bool needs_build;
    bool starts_at_root; /* The passing end has no parent, so there is nothing older to search. */
    char *start;         /* the commit at position 0, the passing end */
    char *stand_in;      /* NULL, or what is tested in its place */
    OjbStep *steps;
    unsigned length;
    GStrv also_good; /* further commits that were given as good */
    GStrv skipped;   /* the commits that are not to be tested, those inside merges too */
    GStrv paths;     /* the pathspecs that limit the suspects */
} OjbCommitChain;

typedef struct {
    OjbCommitChain *chains; /* the components that move; each is a chain of the search */
    unsigned n_chains;
    unsigned *order; /* the chain that each step of the merged timeline advances */
    unsigned length;
    OjbCandidate *end; /* every component at the failing end, those held still too */
    GStrv ends;        /* for people: what each end was resolved to, with its guesses; or NULL */
    GStrv dated;       /* the components that nobody named, held at the bad end's date */
    bool find_fix;
    bool open_ended; /* some chain has no known good commit */
} OjbTimeline;

/*
 * `ranges` holds OjbRange. With `find_fix` they read FAILING..PASSING and the chains run backwards,
 * so that position 0 passes all the same. It is a usage error if nothing moves.
 */
OjbTimeline *ojb_timeline_make(OjbHistory *history, const GPtrArray *ranges, bool find_fix,
                               GError **error);
void ojb_timeline_free(OjbTimeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbTimeline, ojb_timeline_free)

json_t *ojb_timeline_to_json(const OjbTimeline *timeline);
OjbTimeline *ojb_timeline_from_json(const json_t *json, GError **error);

/* The commit checked out at a position of a chain. */
const char *ojb_chain_head(const OjbCommitChain *chain, unsigned position);
/* What is built and tested there: the same, unless the step has a stand-in. */
const char *ojb_chain_tested(const OjbCommitChain *chain, unsigned position);
void ojb_chain_set_stand_in(OjbCommitChain *chain, unsigned position, const char *commit);
/* Whether the user asked that it not be tested. The two ends never are skipped. */
bool ojb_chain_is_skipped(const OjbCommitChain *chain, unsigned position);
/*
 * The position at which a full or short SHA is tested, or -1 if there is none or it is ambiguous.
 */
int ojb_chain_find(const OjbCommitChain *chain, const char *commit);
/* These give NULL if the chain has no web address, or the step no pull request. */
char *ojb_chain_pull_request_url(const OjbCommitChain *chain, const OjbStep *step);
char *ojb_chain_commit_url(const OjbCommitChain *chain, const char *commit);
char *ojb_chain_compare_url(const OjbCommitChain *chain, unsigned from, unsigned to);

/* The failing end. */
OjbPoint ojb_timeline_end(const OjbTimeline *timeline);
OjbCandidate *ojb_timeline_candidate(const OjbTimeline *timeline, const OjbPoint *point);
/* Names a candidate for people, without the components that are held still in every build. */
char *ojb_timeline_label(const OjbTimeline *timeline, const OjbCandidate *candidate);
/* The point of the merged timeline that has just taken that step. */
OjbPoint ojb_timeline_point_of(const OjbTimeline *timeline, unsigned chain, unsigned position);
/* A search over the chains. The problem's chains and timeline are filled in from them. */
OjbSearch *ojb_timeline_search(const OjbTimeline *timeline, const OjbProblem *problem);
