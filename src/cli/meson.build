cli_sources = files(
  'arguments.c', 'checkup.c', 'cmd_builds.c', 'cmd_demo.c', 'cmd_doctor.c', 'cmd_generate.c',
  'cmd_grind.c', 'cmd_init.c', 'cmd_job.c', 'cmd_list.c', 'cmd_log.c', 'cmd_manual.c',
  'cmd_manual_next.c', 'cmd_manual_record.c', 'cmd_narrow.c', 'cmd_parse.c', 'cmd_plan.c',
  'cmd_report.c', 'cmd_resume.c', 'cmd_run.c', 'cmd_status.c', 'cmd_swap.c', 'cmd_triage.c',
  'commands.c', 'display.c', 'generate_completion.c', 'generate_man.c', 'help.c', 'main.c',
  'options.c', 'output.c', 'request.c', 'result.c', 'sessions.c', 'settings.c',
)
