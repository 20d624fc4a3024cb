#pragma once

/* Trials of further builds, until the blame is clear although each build may have its own rate. */

#include "blame.h"

/* A probability above which a thing is likelier than not. */
#define OJB_LIKELIER 0.5

/* Returns what all the builds show, once no other is worth trying or the lab has stopped. */
OjbBlame ojb_replication_run(OjbInquiry *inquiry, const OjbStory *story, bool *ends_alike);
/* The build on that side of the target which has behaved most as it should, or NULL. */
const OjbVariant *ojb_replication_best(const OjbInquiry *inquiry, const OjbBlame *blame,
                                       OjbSide side);
