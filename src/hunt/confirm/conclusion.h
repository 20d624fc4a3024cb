#pragma once

/* From an inquiry to the session's result, and from there to the later stages. */

#include "lab.h"

/* Puts what the lab found, or that it stopped, into the result. It does not save. */
void ojb_conclusion_store(OjbHunter *hunter, const OjbLabWork *work);
/* Makes a culprit of the result the one that the hunter's later stages work on. */
void ojb_conclusion_take(OjbHunter *hunter, OjbCulprit *culprit);
