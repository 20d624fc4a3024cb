#pragma once

#include "hunter.h"

/* Sets aside what must not count now that scripts or the build's inputs have changed, if they have.
 */
OJB_MUST_CHECK bool ojb_edited_take_up(OjbHunter *hunter, GError **error);
