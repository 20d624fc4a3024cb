#pragma once

/* Commands for a reader to paste. The document keeps the texts, and decides who the reader is. */

#include "sections.h"

const char *ojb_command_word(OjbDoc *doc, const char *text);
/* " --state DIR" where that is needed, or else "". */
const char *ojb_command_state(OjbDoc *doc, const OjbSummary *summary);
/*
 * Completes the start of a command for a new session, so that it builds, runs and judges the test
 * as this one did. `hunts`: it takes the options of a hunt.
 */
const char *ojb_command_like(OjbDoc *doc, const OjbSummary *summary, const char *start, bool hunts);
/* The --skip and --path options of a hunt, each after a blank. They fit only its own range. */
const char *ojb_command_limits(OjbDoc *doc, const OjbSummary *summary);
