#pragma once

/* The SHAs in one line, each with its component and the words around it. */

#include <glib.h>
#include <stdbool.h>

#define OJB_SHA_BYTES 65
#define OJB_COMPONENT_BYTES 48

typedef struct {
    char name[OJB_COMPONENT_BYTES]; /* empty if unknown */
    unsigned jdk; /* each JDK version has a class library repository of its own; 0 if not said */
} OjbComponentName;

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
    OJB_JOINT_LIST,  /* "A, B": which is which must be said elsewhere */
    OJB_JOINT_RANGE, /* "A..B" */
} OjbJoint;

typedef struct {
    char sha[OJB_SHA_BYTES];
    OjbComponentName component;
    OjbTie tie;
    OjbJoint joint;   /* to the SHA before it */
    bool is_backward; /* it ends a range that is written from new to old */
    char *before;     /* the words since the SHA before it, without the component that is tied */
    char *after;      /* the words up to the next SHA */
} OjbShaToken;

/* Of OjbShaToken. `columns`, which may be NULL, are the headings of the table that the line is in.
 */
GArray *ojb_shas_read(const char *line, const char *const *columns);
/* The component that a text names last. */
OjbComponentName ojb_component_named(const char *text);
/* The component of a repository, such as omr for "openj9-omr". */
OjbComponentName ojb_component_of_repository(const char *repository);
/* Whether one is an abbreviation of the other. */
bool ojb_sha_same(const char *a, const char *b);
