#pragma once

/* What the commands of a manual session share. */

#include "ojbisect/cli/result.h"
#include "ojbisect/hunt/manual.h"

extern const OjbOption ojb_manual_options[]; /* --session */

/* A claimed hunt. */
typedef struct {
    OjbOpened opened;
    OjbHunt *hunt;
} OjbOpenHunt;

void ojb_open_hunt_clear(OjbOpenHunt *current);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbOpenHunt, ojb_open_hunt_clear)

/* The session that the arguments name, or else the newest hunt. */
OJB_MUST_CHECK bool ojb_open_hunt_init(const OjbCli *cli, OjbOpenHunt *current, GError **error);
