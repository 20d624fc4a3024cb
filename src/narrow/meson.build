core_sources += files(
  'agent/log.c',
  'agent/run.c',
  'dialects/hotspot/hotspot.c',
  'dialects/openj9/openj9.c',
  'dialects/openj9/trace.c',
  'dialects/openj9/vlog.c',
  'format_1.c',
  'jit_options.c',
  'jit_search.c',
  'judge.c',
  'methods.c',
  'narrow.c',
  'passes.c',
  'reproduce.c',
  'reproducer.c',
  'runs.c',
  'workaround.c',
)
# The demo's toy VM, which this module narrows at the end of `ojbisect demo`.
core_sources += gnome.compile_resources('demo', '../../data/demo/resources.xml',
  source_dir: '../../data/demo',
  c_name: 'ojb_demo',
)
