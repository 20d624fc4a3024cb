core_sources += files(
  'advice.c', 'agent.c', 'agent_run.c', 'hotspot.c', 'lab.c', 'methods.c', 'narrow.c', 'openj9.c',
  'passes.c', 'runs.c', 'setting.c', 'survey.c', 'trace.c', 'vlog.c',
)
