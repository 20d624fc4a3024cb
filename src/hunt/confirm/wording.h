#pragma once

/* What an inquiry finds, in sentences. */

#include "../hunter.h"

#include "ojbisect/search/causes.h"

/* With `quietly`, only what belongs in the result is said. */
void ojb_wording_tell(const OjbHunter *hunter, const OjbInquiryEvent *event, bool quietly);
/* What the answer rests on. `by_hand`: a person made the builds and runs. */
char *ojb_wording_proof(const OjbHunter *hunter, const OjbCause *cause, bool by_hand);
/* The warning about a cause that no longer matters at the bad end. */
char *ojb_wording_superseded(const OjbHunter *hunter, const OjbCause *cause);
/* Why there is no culprit, or NULL if the status of the search says it all. */
char *ojb_wording_ending(const OjbHunter *hunter, const OjbCauses *found);
