#pragma once

/* A candidate is built without those of its component's patches that do not apply to it. */

#include "ojbisect/git/history.h"

/* Adds the paths of those patches, which the recipe lends. */
OJB_MUST_CHECK bool ojb_history_unfit_patches(OjbHistory *history, const char *component,
                                              const char *commit, GPtrArray *paths, GError **error);
/* A commit with the same files, which is built without these patches although they may apply. */
char *ojb_history_forgo_patches(OjbHistory *history, const char *component, const char *commit,
                                const GPtrArray *paths, GError **error);
