#pragma once

/* A first recipe, from a look at what the user has checked out. Nothing there is changed. */

#include "ojbisect/base/observer.h"
#include "ojbisect/recipe/recipe.h"

typedef struct {
    char *top;        /* where the recipe belongs */
    char *project;    /* the name of a plain repository's component; NULL for OpenJ9 */
    char *jdk;        /* the version that the class library is for, or NULL */
    GPtrArray *repos; /* of OjbPair: components with their paths, relative to `top` */
} OjbCheckout;

void ojb_checkout_clear(OjbCheckout *checkout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbCheckout, ojb_checkout_clear)

/* The name of a plain repository's component: its folder's, if that can be an option. */
char *ojb_checkout_project_name(const char *top);
/* Looks at the absolute `folder`, and says what it finds. A folder without sources means OpenJ9. */
OJB_MUST_CHECK bool ojb_checkout_detect(const char *folder, const OjbObserver *observer,
                                        OjbCheckout *checkout, GError **error);

/* What only the user knows. Each may be NULL, and a missing command becomes a comment. */
typedef struct {
    const char *extends;
    const char *build;
    const char *clean;
    const char *product;
    const char *test;
    const char *compile_tests;
    bool uses_tkg; /* the test comes from that preset */
} OjbAnswers;

/* The commented text of the recipe. */
char *ojb_starter_write(const OjbCheckout *checkout, const OjbAnswers *answers);
