#pragma once

/* Slurm's programs, and what its queue says of a job. */

#include "ojbisect/base/process.h"
#include "ojbisect/recipe/recipe.h"

/* Runs to its end even after a signal, without tokens or settings that would change its meaning. */
OJB_MUST_CHECK bool ojb_slurm_call(const char *const *argv, const char *input, char **out,
                                   GError **error);

/* Cancels the job of that name, and says whether Slurm took the request. */
bool ojb_slurm_cancel(const OjbExecutorRecipe *where, const char *name);

/* If one name was submitted twice, the later phase in this list describes it. */
typedef enum {
    OJB_SLURM_NO_NEWS,
    OJB_SLURM_ABSENT,
    OJB_SLURM_ABORTED, /* cancelled, failed, timed out, or its node was lost */
    OJB_SLURM_COMPLETED,
    OJB_SLURM_UNFIT, /* it waits for something that will not happen */
    OJB_SLURM_ACTIVE,
} OjbSlurmPhase;

typedef struct {
    OjbSlurmPhase phase;
    char *account;      /* such as "job 7 is NODE_FAIL", or why there is no news */
    char *node;         /* or NULL */
    char *delay;        /* why it is pending, or NULL */
    bool script_failed; /* the batch script itself ended with an error */
} OjbSlurmNews;

void ojb_slurm_news_clear(OjbSlurmNews *news);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbSlurmNews, ojb_slurm_news_clear)

/*
 * All who give the same `folder` share one listing of the queue, which is renewed when it is
 * `max_age` seconds old. One that was asked for before `since`, a g_get_real_time(), is no news.
 */
OjbSlurmNews ojb_slurm_news(const OjbExecutorRecipe *where, const char *folder, const char *name,
                            gint64 since, double max_age);
