#pragma once

/* Trials of further builds, until the blame is clear although each build may have its own rate. */

#include "blame.h"

/* Returns what all the builds show, once no other is worth trying or the lab has stopped. */
OjbBlame ojb_replication_run(OjbInquiry *inquiry, const OjbStory *story);
/* The build on that side of the target which has behaved most as it should, or NULL. */
const OjbVariant *ojb_replication_best(const OjbInquiry *inquiry, const OjbBlame *blame,
                                       OjbSide side);
