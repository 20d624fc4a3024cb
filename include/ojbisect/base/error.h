#pragma once

#include <glib.h>
#include <stdbool.h>

#define OJB_MUST_CHECK G_GNUC_WARN_UNUSED_RESULT
#define OJB_ERROR (ojb_error_quark())

/* Errors of any other domain count as OJB_ERROR_MACHINE. */
typedef enum {
    OJB_ERROR_USAGE,       /* a mistake in the arguments, recipe or input: exit status 2 */
    OJB_ERROR_MACHINE,     /* the machine or a service failed: exit status 3 */
    OJB_ERROR_INTERRUPTED, /* a signal asked us to stop */
} OjbErrorCode;

GQuark ojb_error_quark(void);

/* These set *error and return false, for `return ojb_fail_usage(error, ...)`. */
G_GNUC_PRINTF(3, 4) void ojb_error_set(GError **error, OjbErrorCode code, const char *format, ...);
#define ojb_fail_usage(error, ...) (ojb_error_set(error, OJB_ERROR_USAGE, __VA_ARGS__), ojb_false())
#define ojb_fail_machine(error, ...)                                                               \
    (ojb_error_set(error, OJB_ERROR_MACHINE, __VA_ARGS__), ojb_false())
/* A machine error that ends with the text of errno. */
G_GNUC_PRINTF(2, 3) void ojb_error_set_errno(GError **error, const char *format, ...);
#define ojb_fail_errno(error, ...) (ojb_error_set_errno(error, __VA_ARGS__), ojb_false())

/* This is a function, so that a macro above can be used as a statement without a warning. */
static inline bool ojb_false(void)
{
    return false;
}
