#include "refusal.h"

#include <glib.h>

/* These errors are temporary, although they are worded like refusals. */
#define PASSING "credential|MaxSubmit|GrpSubmit|invalid (?:incoming|outgoing)"
#define LASTING                                                                                    \
    "invalid|unrecognized option|unable to open file|configuration is not available|"              \
    "can ?not be satisfied|(?:access|permission) denied|not permitted|than permitted|"             \
    "no partition specified|not in this partition|accounting/QOS policy|time limit specification"

/* A limit per job or node will always refuse this request. One per user or group frees up again. */
#define HOPELESS                                                                                   \
    "^(?:BadConstraints|Invalid(?:Account|QOS)|(?:Account|QOS)NotAllowed|"                         \
    "Partition(?:Config|TimeLimit|NodeLimit)|MaxMemPerLimit|DependencyNeverSatisfied|"             \
    "QOSMin\\w+|(?:QOS|Assoc)Max\\w+Per(?:Job|Node)\\w*)$"

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool ojb_slurm_refuses_settings(const char *complaint)
{
    return !matches(PASSING, complaint) && matches(LASTING, complaint);
}

bool ojb_slurm_never_starts(const char *reason)
{
    return matches(HOPELESS, reason);
}
