#include "ojbisect/base/observer.h"

void ojb_observer_note(const OjbObserver *observer, OjbNoteKind kind, const char *format, ...)
{
    va_list args;

    if (!observer || !observer->note)
        return;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    observer->note(kind, text, observer->data);
}
