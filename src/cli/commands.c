#include "ojbisect/cli/command.h"

extern const OjbCommand ojb_command_run, ojb_command_plan, ojb_command_resume, ojb_command_status,
    ojb_command_log, ojb_command_list, ojb_command_report, ojb_command_parse, ojb_command_start,
    ojb_command_next, ojb_command_record, ojb_command_good, ojb_command_bad, ojb_command_skip,
    ojb_command_undo, ojb_command_grind, ojb_command_narrow, ojb_command_swap, ojb_command_builds,
    ojb_command_triage, ojb_command_init, ojb_command_doctor, ojb_command_demo,
    ojb_command_generate, ojb_command_job;

GPtrArray *ojb_commands(void)
{
    static const OjbCommand *const all[] = {
        &ojb_command_run,    &ojb_command_plan,   &ojb_command_resume, &ojb_command_status,
        &ojb_command_log,    &ojb_command_list,   &ojb_command_report, &ojb_command_parse,
        &ojb_command_start,  &ojb_command_next,   &ojb_command_record, &ojb_command_good,
        &ojb_command_bad,    &ojb_command_skip,   &ojb_command_undo,   &ojb_command_grind,
        &ojb_command_narrow, &ojb_command_swap,   &ojb_command_builds, &ojb_command_triage,
        &ojb_command_init,   &ojb_command_doctor, &ojb_command_demo,   &ojb_command_generate,
        &ojb_command_job,
    };
    GPtrArray *commands = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_ptr_array_add(commands, (void *)all[i]);
    return commands;
}
