#pragma once

/* The parts of reading a nightly test job. */

#include "bot.h"
#include "night.h"

/* The job's finished builds, as OjbNight, the oldest first. */
GPtrArray *ojb_nights_read(const OjbBot *bot, OjbJenkins *jenkins, GError **error);
/* The report of a failure on the night `bad`. `since` counts the runs from that night on. */
OjbIssueFacts *ojb_night_report(const char *job, const OjbNight *good, const OjbNight *bad,
                                const OjbNightRun *run, OjbTally since);
