#pragma once

/* The releases, JDK updates, dates and build numbers in people's words, each with its label. */

#include "builds.h"

typedef struct {
    GArray *marks;
    GDate reference; /* the first full date in the text, which gives the others their year */
} OjbMarks;

void ojb_marks_clear(OjbMarks *self);
/* Takes any line as it was read, with its timestamp. */
void ojb_marks_find_year(OjbMarks *self, const char *raw);
/* Returns whether the line calls one of them good or bad. */
bool ojb_marks_line(OjbMarks *self, const OjbIssueLine *line);
/* Gives a row of a job's history, such as "#551 - Nightly May 16, 2023", its number and day. */
void ojb_marks_read_row(const char *text, OjbVmLine *vm);
/* What the words say of a build, where they name it by its release, day or number. */
OjbSide ojb_marks_side_of(const OjbMarks *self, const OjbVmLine *vm);
/* Fills in the report's versions, if one of its ends has no SHA. `bad` may be NULL. */
void ojb_marks_choose(const OjbMarks *self, const OjbMentionedBuild *bad, OjbIssueFacts *report);
