#pragma once

/* From a commit that is to blame down to the exact one: through merges, and into submodules. */

#include "ways.h"

/* Its strings belong to the OjbInside. */
typedef struct {
    /* The most exact commit that is known to be to blame. */
    const char *commit;
    const char *subject;
    const char *submodule; /* whose commit it is, or NULL */
    bool own_doing;        /* It is a merge, and the commits that it brings in pass without it. */
    unsigned pull_request; /* of the outermost merge below the start that names one, or 0 */
    const char *group;     /* NULL, or a list of the commits in it that could not be told apart */
    unsigned commits;      /* on the lines that were searched */
    unsigned ways;         /* of OjbWay */
    bool confirmed;        /* Clean builds bear all this out. */
} OjbDescent;

/*
 * Goes down from `commit`, which is to blame for the difference between the ends of a stretch that
 * needs no suspects. `before` is the real commit at its older end. `inside` must have a checker.
 */
OJB_MUST_CHECK bool ojb_descend(OjbInside *inside, const OjbStretch *ends, const char *commit,
                                const char *before, OjbDescent *descent, GError **error);
/* The short SHAs of the suspects, as a phrase that ends with "or". */
char *ojb_stretch_list(const OjbStretch *stretch);
