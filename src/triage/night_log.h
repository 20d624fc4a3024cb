#pragma once

/* Reads one TAP file or one console into a night, line by line. */

#include "night.h"

typedef struct OjbNightLog OjbNightLog;

/* The night is borrowed. */
OjbNightLog *ojb_night_log_new(OjbNight *night);
void ojb_night_log_free(OjbNightLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbNightLog, ojb_night_log_free)

/* Each is an OjbLineFunc, whose data is the log. */
void ojb_night_log_tap_line(char *line, unsigned number, void *data);
void ojb_night_log_console_line(char *raw, unsigned number, void *data);
/* Call it after the last line. */
void ojb_night_log_end(OjbNightLog *log);

/* When the test that a timeout cut short had started, in Unix milliseconds; 0 if there is none. */
double ojb_night_log_stuck_since(const OjbNightLog *log);
/* Adds that test as a hang. */
void ojb_night_log_add_hang(OjbNightLog *log);
/* Adds a console that names no test as one run. */
void ojb_night_log_add_whole(OjbNightLog *log, bool failed);
