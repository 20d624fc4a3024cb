#include "ojbisect/cli/command.h"

extern const OjbCommand ojb_command_run, ojb_command_plan, ojb_command_resume, ojb_command_status,
    ojb_command_log, ojb_command_list, ojb_command_report, ojb_command_parse, ojb_command_start,
    ojb_command_next, ojb_command_record, ojb_command_good, ojb_command_bad, ojb_command_skip,
    ojb_command_undo, ojb_command_grind, ojb_command_narrow, ojb_command_swap, ojb_command_builds,
    ojb_command_triage, ojb_command_init, ojb_command_doctor, ojb_command_demo,
    ojb_command_generate, ojb_command_job, ojb_command_provoke, ojb_command_isolate,
    ojb_command_compare;

/* clang-format off */
const OjbCommandGroup ojb_command_groups[] = {
    {"Get started", {&ojb_command_demo, &ojb_command_init, &ojb_command_doctor}},
    {"Find the commit", {&ojb_command_run, &ojb_command_plan, &ojb_command_parse,
                         &ojb_command_resume}},
    {"See the results", {&ojb_command_status, &ojb_command_report, &ojb_command_log,
                         &ojb_command_list}},
    {"Study one failure", {&ojb_command_grind, &ojb_command_provoke, &ojb_command_isolate,
                           &ojb_command_narrow, &ojb_command_swap, &ojb_command_compare}},
    {"Do the testing by hand", {&ojb_command_start, &ojb_command_next, &ojb_command_record,
                                &ojb_command_good, &ojb_command_bad, &ojb_command_skip,
                                &ojb_command_undo}},
    {"Automate and maintain", {&ojb_command_triage, &ojb_command_builds, &ojb_command_generate,
                               &ojb_command_job}},
    {NULL},
};
/* clang-format on */

GPtrArray *ojb_commands(void)
{
    GPtrArray *commands = g_ptr_array_new();

    for (const OjbCommandGroup *group = ojb_command_groups; group->task; group++) {
        for (const OjbCommand *const *command = group->commands; *command; command++)
            g_ptr_array_add(commands, (void *)*command);
    }
    return commands;
}
