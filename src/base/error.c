#include "ojbisect/base/error.h"

#include <errno.h>

G_DEFINE_QUARK(ojbisect, ojb_error)

void ojb_error_set(GError **error, OjbErrorCode code, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(OJB_ERROR, (int)code, format, args));
    va_end(args);
}

void ojb_error_set_errno(GError **error, const char *format, ...)
{
    const int number = errno;
    va_list args;

    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);
    ojb_error_set(error, OJB_ERROR_MACHINE, "%s: %s", what, strerror(number));
}
