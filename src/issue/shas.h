#pragma once

/* The SHAs in one line, each with its component and the words around it. */

#include "ojbisect/verdict/banner.h"

/* How a SHA is tied to its component, from the loosest tie to the firmest. */
typedef enum {
    OJB_TIE_NONE,
    OJB_TIE_NEARBY, /* the component is named earlier in the line */
    OJB_TIE_LINK,   /* a link to the commit */
    OJB_TIE_WORD,   /* "OMR 1bcf969" */
    OJB_TIE_LIST,   /* "OMR: 1bcf969", as in banners, javacores and release files */
} OjbTie;

typedef enum {
    OJB_JOINT_NONE,
    OJB_JOINT_LIST,     /* "A, B": which is which must be said elsewhere */
    OJB_JOINT_RANGE,    /* "A..B" */
    OJB_JOINT_BACKWARD, /* "B (was A)" */
} OjbJoint;

typedef struct {
    char sha[OJB_SHA_BYTES];
    OjbComponentName component;
    OjbTie tie;
    OjbJoint joint; /* to the SHA before it */
    char *before;   /* the words since the SHA before it, without the component that is tied */
    char *after;    /* the words up to the next SHA */
} OjbShaToken;

/* Of OjbShaToken. `columns` are the headings of the table that the line is in, or NULL. */
GArray *ojb_shas_read(const char *line, const char *const *columns);
/* The component that a text names last. */
OjbComponentName ojb_component_named(const char *text);
