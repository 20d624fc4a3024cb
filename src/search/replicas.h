#pragma once

/* New builds on either side of a suspect, to see whether the failure follows it. */

#include "blame.h"

/* Of OjbVariant: those that have not been tried, or not enough. Some may be listed twice. */
GArray *ojb_replicas_list(const OjbInquiry *inquiry, const OjbBlame *blame, bool only_published);
/* The one for that side of the target which tells the most, or NULL. */
const OjbVariant *ojb_replicas_choose(const GArray *replicas, const OjbBlame *blame, OjbSide side);
/* The probability of the suspects that some replica separates from the target. */
double ojb_replicas_reach(const GArray *replicas, const OjbBlame *blame);
