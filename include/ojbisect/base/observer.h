#pragma once

#include "ojbisect/base/outcome.h"

#include <glib.h>

/* How a long search stands, for a progress display. */
typedef struct {
    const char *stage;
    const char *step;  /* such as "building openj9 bfaeffa721" */
    OjbTally tally;    /* the finished runs of the build that the step tests */
    unsigned suspects; /* how many are left; 0 if the stage has no suspects */
    double spent;      /* seconds */
    double expected;   /* seconds still to come, or NAN */
} OjbProgress;

/* What a stage is for, such as "finding the commit", for people who do not know its name. */
const char *ojb_stage_purpose(const char *stage);

typedef enum {
    OJB_NOTE_STEP,
    OJB_NOTE_WARNING,
    OJB_NOTE_FINDING, /* a result that is worth knowing before the command ends */
} OjbNoteKind;

/* How the lower modules report without printing. A NULL observer or callback is ignored. */
typedef struct {
    void (*note)(OjbNoteKind kind, const char *text, void *data);
    void (*progress)(const OjbProgress *progress, void *data);
    void *data;
} OjbObserver;

G_GNUC_PRINTF(3, 4)
void ojb_observer_note(const OjbObserver *observer, OjbNoteKind kind, const char *format, ...);
