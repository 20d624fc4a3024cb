#include "ojbisect/base/observer.h"

const char *ojb_stage_purpose(const char *stage)
{
    static const char *const purposes[][2] = {
        {"commit", "finding the commit"},
        {"stretch", "searching commits that do not build"},
        {"replaced", "set aside"},
        {"confirm", "confirming"},
        {"inside", "searching the pull request"},
        {"partner", "checking the other repositories"},
        {"revert", "trying a revert"},
        {"handoff", "preparing the JIT search"},
        {"narrow", "searching the JIT"},
        {"swap", "swapping files"},
        {"grind", "measuring"},
        {"provoke", "making the failure more frequent"},
        {"reported", "checking without the setting"},
        {"dropped", "set aside"},
        {"earlier-recipe", "set aside"},
        {"isolate", "finding what the failure needs"},
        {"compare", "comparing"},
        {"machine", "checking the machine"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(purposes); i++) {
        if (strcmp(stage, purposes[i][0]) == 0)
            return purposes[i][1];
    }
    return stage;
}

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
