#pragma once

/* Watching what a job does outside its workspace, on whichever host it runs. */

#include "ojbisect/builds/path_map.h"
#include "ojbisect/exec/job.h"

/*
 * Has the job's commands from `first` on watched. All that a build writes outside its workspace is
 * traced, and so is each use of `watched` or of a path below it.
 *
 * `hide` is for a build that does not go on from earlier output, and otherwise NULL. Its paths with
 * the word "h" lead to stand-ins in the workspace, which do not exist until the build makes them,
 * and those with "k" are exceptions. That lasts until the workspace gets another `hide`.
 */
OJB_MUST_CHECK bool ojb_footprint_arrange(OjbJob *job, unsigned first, const OjbPathMap *watched,
                                          const OjbPathMap *hide, GError **error);

/* The words of OjbFootprint.left. */
#define OJB_LEFT_FILE "file"
#define OJB_LEFT_FOLDER "folder"
#define OJB_LEFT_EDIT "edit" /* a file that was there, and may have kept some of its contents */
#define OJB_LEFT_LOG "log"

/* The words of OjbFootprint.used. */
#define OJB_USED_READ "read"
#define OJB_USED_EXAMINED "examined"
#define OJB_USED_LISTED "listed"
#define OJB_USED_PROBED "probed" /* it was not watched, but may be left from an older build */
#define OJB_USED_MISSED "missed"
#define OJB_USED_BYPASSED "bypassed" /* it was loaded although it was hidden */

/* The word of OjbFootprint.read_back for a file that no watched program of the build made. */
#define OJB_READ_FOREIGN "foreign"

typedef struct {
    OjbPathMap *left;      /* what it wrote and did not remove */
    OjbPathMap *used;      /* watched files that it depends on as it found them */
    OjbPathMap *read_back; /* files that it read after they had changed during the build */
    OjbPathMap *hidden;    /* the part of `hide` that was in force */
    /* These give checksums as a build ended. Both are NULL for a build that was cut short. */
    OjbPathMap *sums;      /* of the files that it left or that are watched */
    OjbPathMap *stand_ins; /* by the paths that they stand for */
} OjbFootprint;

/* From the job's folder; NULL if the job was not watched. Logs are often kept in `recipe_dir`. */
OjbFootprint *ojb_footprint_read(const char *dir, const char *recipe_dir);
void ojb_footprint_free(OjbFootprint *footprint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbFootprint, ojb_footprint_free)
void ojb_footprint_remove(const char *dir);

bool ojb_footprint_hides(const OjbFootprint *footprint, const char *path);
/* Whether the file lies directly in that folder of ours, or in a host's copy of it. */
bool ojb_footprint_is_in(const char *path, const char *folder);
