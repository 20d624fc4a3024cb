#pragma once

/* The names that people have for an end of a range, other than commits. */

#include <glib.h>

/* From the most to the least exact. */
typedef enum {
    OJB_VERSION_RELEASE, /* of OpenJ9: "0.43.0" */
    OJB_VERSION_JDK,     /* a JDK update: "17.0.9" or "8u265" */
    OJB_VERSION_DATE,    /* "2024-05-07" */
    OJB_VERSION_KINDS,
} OjbVersionKind;

/* The spelling shown above, in which strverscmp() orders them. NULL if it is not of that kind. */
char *ojb_version_parse(OjbVersionKind kind, const char *text);
/* The OpenJ9 release that a JDK update came out with: static, or NULL if that is not known. */
const char *ojb_version_release_of(const char *jdk_update);
