#include "ojbisect/base/sha.h"

#include <glib.h>

/* Git accepts no shorter prefix of a SHA. */
#define FEWEST_DIGITS 4

bool ojb_sha_like(const char *text)
{
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");

    return !text[digits] && digits >= FEWEST_DIGITS && digits <= OJB_SHA_DIGITS;
}

bool ojb_sha_matches(const char *a, const char *b)
{
    const size_t digits = MIN(strlen(a), strlen(b));

    return digits >= FEWEST_DIGITS && g_ascii_strncasecmp(a, b, digits) == 0;
}
