#pragma once

/* What the commands of a manual session share. */

#include "ojbisect/cli/result.h"
#include "ojbisect/hunt/manual.h"

extern const OjbOption ojb_manual_options[]; /* --session */

/* A claimed hunt. */
typedef struct {
    OjbOpened opened;
    OjbHunt *hunt;
} OjbSitting;

void ojb_sitting_clear(OjbSitting *sitting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbSitting, ojb_sitting_clear)

/* The session that the arguments name, or else the newest hunt. */
OJB_MUST_CHECK bool ojb_sitting_open(const OjbCli *cli, OjbSitting *sitting, GError **error);
