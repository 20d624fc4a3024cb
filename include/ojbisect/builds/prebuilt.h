#pragma once

/* Products that were made elsewhere. A source is a folder, an archive, or the URL of an archive. */

#include "ojbisect/base/observer.h"
#include "ojbisect/base/process.h"
#include "ojbisect/builds/cache.h"
#include "ojbisect/recipe/recipe.h"

/* The source as a URL or a real path. A missing one, or a URL with a password, is a usage error. */
char *ojb_prebuilt_locate(const char *source, GError **error);
/* A located source for messages and titles. */
char *ojb_prebuilt_label(const char *source);
/* A draft with a copy of a located source. No link in it leads back into the source. */
OjbDraft *ojb_prebuilt_fetch(const char *cache, const char *source, const OjbRecipe *recipe,
                             const OjbObserver *observer, GError **error);
/* Adds a copy of a located source to a draft, as the extra of that name. */
OJB_MUST_CHECK bool ojb_draft_fetch_extra(OjbDraft *draft, const char *name, const char *source,
                                          const OjbRecipe *recipe, const OjbObserver *observer,
                                          GError **error);

/* The keys and values of a product's `release` file, as an object; empty if it has none. */
json_t *ojb_prebuilt_release(const char *product);
/*
 * Runs a short shell command with OJB_PRODUCT, or `java -version` for NULL, for a minute at most.
 * `scratch` is a folder that is made for it and then removed.
 */
OJB_MUST_CHECK bool ojb_prebuilt_start(const char *product, const char *command,
                                       const char *scratch, OjbProcessResult *result,
                                       GError **error);
/* Adds the names, contents, link targets and executable bits of a file or a tree. */
OJB_MUST_CHECK bool ojb_prebuilt_digest(GChecksum *sum, const char *path, GError **error);

/*
 * The folder that holds one of build.extras beside a product's folder: as a build leaves it, such
 * as images/test, or under the extra's own name, such as jdk-17-test-image. NULL if there is none.
 */
char *ojb_prebuilt_extra_beside(const char *product, const OjbPair *extra);

typedef struct {
    const char *source;
    const OjbCandidate *pins; /* NULL, or SHAs that override those which the product names */
    const char *origin;       /* NULL, or who built it, in place of what `release` says */
    const OjbRecipe *recipe;  /* says which servers get the tokens, and names the extras */
    const GPtrArray *extras;  /* NULL, or OjbPair: the name and source of each extra */
} OjbImport;

/* Puts it into the cache and acquires it. *known says whether the very same was there already. */
OjbProduct *ojb_prebuilt_import(const char *cache, const OjbImport *import,
                                const OjbObserver *observer, bool *known, GError **error);
/*
 * If some of the OjbProduct are imports of that JDK, such as "11", removes the imports of other
 * JDKs, since the nightlies of all JDKs have the same VM commits. `jdk` may be NULL.
 */
void ojb_prebuilt_drop_other_jdks(GPtrArray *products, const char *jdk);
