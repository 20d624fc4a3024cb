#pragma once

/* An entry of build.prebuilt: "ARCHIVE [EXTRA=ARCHIVE]... NAME=SHA,NAME=SHA". */

#include "ojbisect/base/candidate.h"
#include "ojbisect/recipe/recipe.h"

typedef struct {
    char *url;         /* or a path */
    GPtrArray *extras; /* of OjbPair: from names to their archives */
    OjbCandidate *commits;
} OjbListedBuild;

/* A usage error for any other form. */
OjbListedBuild *ojb_listed_build_parse(const char *text, GError **error);
char *ojb_listed_build_text(const OjbListedBuild *build);
void ojb_listed_build_free(OjbListedBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbListedBuild, ojb_listed_build_free)

/* The recipe's entry for that archive, or NULL. */
OjbListedBuild *ojb_listed_build_find(const OjbRecipe *recipe, const char *url);
