core_sources += files(
  'agent.c', 'agent_run.c', 'hotspot.c', 'judge.c', 'lab.c', 'methods.c', 'narrow.c', 'openj9.c',
  'passes.c', 'reproducer.c', 'runs.c', 'setting.c', 'survey.c', 'trace.c', 'vlog.c',
  'workaround.c',
)
# The demo's toy VM, which this module narrows at the end of `ojbisect demo`.
core_sources += gnome.compile_resources('demo', '../../data/demo/resources.xml',
  source_dir: '../../data/demo',
  c_name: 'ojb_demo',
)
