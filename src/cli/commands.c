#include "ojbisect/cli/command.h"

#define COMMANDS(X)                                                                                \
    X(run)                                                                                         \
    X(plan) X(resume) X(status) X(log) X(list) X(report) X(parse) X(start) X(next) X(record)       \
        X(good) X(bad) X(skip) X(undo) X(grind) X(narrow) X(swap) X(builds) X(triage) X(init)      \
            X(doctor) X(demo) X(generate) X(job)

#define DECLARE(name) extern const OjbCommand ojb_command_##name __attribute__((weak));
COMMANDS(DECLARE)

GPtrArray *ojb_commands(void)
{
#define ENTRY(name) &ojb_command_##name,
    const OjbCommand *const all[] = {COMMANDS(ENTRY)};
    GPtrArray *commands = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        if (all[i])
            g_ptr_array_add(commands, (void *)all[i]);
    }
    return commands;
}
