#pragma once

/*
 * From a range to its proven causes. A search nominates a suspect, and trials of clean builds
 * decide. This is the procedure alone: a lab makes the runs, or simulates them, or only reads the
 * stored ones. It keeps no state between calls, so asking again is all that resuming takes.
 */

#include "ojbisect/search/trial.h"
#include "ojbisect/search/variant.h"

/* What the points of a search stand for. */
typedef struct {
    OjbPoint origin;                    /* its good end, from which they count */
    OjbSuspect removed[OJB_MAX_CAUSES]; /* causes that are taken off every candidate */
    unsigned n_removed;
    bool forced[OJB_MAX_CAUSES]; /* see ojb_variant_purged() */
    bool clean;                  /* it uses clean builds and quiet runs only, as the trials do */
} OjbLine;

OjbVariant ojb_line_variant(const OjbLine *line, const OjbPoint *point);
/* Whether it is the whole range, built in the cheapest way. Every inquiry starts with that. */
bool ojb_line_is_first(const OjbLine *line);

typedef struct {
    OjbVariant sides[2]; /* by OjbSide */
    bool as_searched[2]; /* the side is the first search's product, and not a clean build */
} OjbTrialPair;

typedef enum {
    OJB_EVENT_NOMINATED, /* the suspect is put to a trial */
    OJB_EVENT_DOUBTED,   /* its trial went against it, and the search goes on */
    OJB_EVENT_SPOILED,   /* a clean build contradicts the search, whose evidence is set aside */
    OJB_EVENT_HIDDEN,    /* the suspect is a cause, although the variant holds it and passes */
    OJB_EVENT_REVIEWED,  /* the suspect has to hold in further builds */
    OJB_EVENT_ANOTHER,   /* the bad end fails without the suspect too */
    OJB_EVENT_MENDED,    /* the variant holds the suspect and passes, so the search starts there */
} OjbInquiryEventKind;

typedef struct {
    OjbInquiryEventKind kind;
    OjbSuspect suspect;
    OjbVariant variant;
    /* With SPOILED, the variant's evidence in the search and in the trial. */
    OjbTally searched;
    int verdict; /* above 0 if a person called it bad, and below 0 if good */
    OjbTally tried;
} OjbInquiryEvent;

#define OJB_MAX_MENDINGS 6

typedef struct {
    OjbSuspect commits[OJB_MAX_MENDINGS]; /* the likeliest first */
    unsigned count;
} OjbMendings;

typedef struct OjbCause OjbCause;

typedef struct {
    /*
     * These two add the evidence that the lab has to a search or trial that has none, and drive it
     * to its end. They return false if the work has to stop before that.
     */
    bool (*search)(void *data, const OjbLine *line, OjbSearch *search);
    bool (*trial)(void *data, const OjbTrialPair *pair, OjbTrial *trial);
    /* Gives the later commits that may have mended the failure for a while. May be NULL. */
    bool (*mendings)(void *data, const OjbCause *cause, OjbMendings *mendings);
    void (*tell)(void *data, const OjbInquiryEvent *event); /* may be NULL */
    void *data;
    guint32 seed;        /* of the random order of runs */
    bool published_only; /* it builds only the range's own commits, and can take none off */
} OjbLab;

/* What a trial showed. */
typedef struct {
    OjbTrialPair pair;
    OjbTally tallies[2];
    int called[2]; /* above 0 if a person called the side bad, and below 0 if good */
    double confidence;
} OjbProof;

typedef enum {
    OJB_BASIS_SEARCH,     /* no trial was asked for, or none could be made */
    OJB_BASIS_NEIGHBOURS, /* its own build fails and its parent's passes */
    OJB_BASIS_REMOVED,    /* the bad end passes without it */
    OJB_BASIS_APPLIED,    /* the good end fails with it alone */
    OJB_BASIS_BOTH,
} OjbBasis;

struct OjbCause {
    OjbSuspect suspect; /* with the confidence in it */
    OjbBasis basis;
    OjbProof proof;   /* unless the basis is SEARCH */
    OjbPoint failing; /* see ojb_search_bracket() */
    OjbPoint passing;
    OjbTally bad; /* all runs with it and without it, which tell later questions the rates */
    OjbTally good;
    bool superseded; /* it once brought the failure, but no longer matters at the bad end */
};

/* Why an inquiry ended as it did, where its status does not say. */
typedef enum {
    OJB_ENDING_PLAIN,
    OJB_ENDING_ENDS_ALIKE, /* NOT_IN_RANGE, by a trial of the two ends */
    OJB_ENDING_GONE,       /* the failure has stopped showing */
    OJB_ENDING_NOT_CLEAN,  /* it shows in a product of the search, but in no clean build */
    OJB_ENDING_EVERYWHERE, /* builds that used to pass now fail */
    OJB_ENDING_REFUTED,    /* the trials upheld no suspect */
    OJB_ENDING_ANY_CHANGE, /* no commit explains which builds fail */
    OJB_ENDING_HIDDEN,     /* some builds hide the failure, and the others leave several suspects */
    OJB_ENDING_MORE_CAUSES, /* FOUND, but the bad end fails without the causes too */
} OjbEnding;

#define OJB_MAX_LIKELIEST 3

typedef struct {
    OjbStatus status; /* RUNNING if the lab stopped before any cause was proven */
    bool stopped;
    OjbEnding ending;
    OjbCause causes[OJB_MAX_CAUSES]; /* the oldest first */
    unsigned n_causes;
    OjbSuspect likeliest[OJB_MAX_LIKELIEST]; /* with HIDDEN, the suspects that are left */
    unsigned n_likeliest;
    OjbProof ends; /* the last trial of the two ends, or with NOT_CLEAN the one that showed it */
} OjbCauses;

/*
 * Without `confirm` the search's culprit is taken as it is, and trials only check the ends. The
 * problem's `nominates` lets the first search hand over before it is sure.
 */
void ojb_causes_find(const OjbProblem *problem, const OjbLab *lab, bool confirm, OjbCauses *found);

/* One search of a line, without any trial. *nominee is set if it gives FOUND. */
OjbStatus ojb_causes_nominate(const OjbProblem *problem, const OjbLab *lab, const OjbLine *line,
                              OjbCause *nominee);
/* For a trial outside an inquiry, of two builds between which the failure is known to start. */
OjbTrialPlan ojb_causes_plan(const OjbProblem *problem, guint32 seed);
