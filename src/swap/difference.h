#pragma once

/* How two products differ, and how to make a mix: the good product with some files of the bad. */

#include "ojbisect/base/error.h"

typedef enum {
    OJB_FILE_CHANGED, /* in its contents, its type or its executable bit */
    OJB_FILE_ADDED,
    OJB_FILE_REMOVED,
} OjbFileChange;

typedef struct {
    char *path;
    OjbFileChange change;
    double weight; /* its prior */
} OjbSwapFile;

typedef struct {
    char *good; /* this and `bad`: folders */
    char *bad;
    GArray *files;     /* of OjbSwapFile, the likeliest first */
    GPtrArray *shared; /* the paths of the files that are the same, and of the folders both have */
} OjbDifference;

OjbDifference *ojb_difference_new(const char *good, const char *bad, GError **error);
void ojb_difference_free(OjbDifference *difference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbDifference, ojb_difference_free)

const OjbSwapFile *ojb_difference_file(const OjbDifference *difference, unsigned index);
/* A hash of both versions of every file that differs. */
char *ojb_difference_digest(const OjbDifference *difference, GError **error);
/*
 * Makes `folder`, unless it exists: the good product, with each file that is `taken` as the bad
 * product has it. Its files are hard links.
 */
OJB_MUST_CHECK bool ojb_difference_mix(const OjbDifference *difference, const bool *taken,
                                       const char *folder, GError **error);
