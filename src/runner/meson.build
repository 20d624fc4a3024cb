core_sources += files(
  'building.c',
  'environment.c',
  'evidence.c',
  'loop.c',
  'point_state.c',
  'policy.c',
  'runner.c',
  'running.c',
  'set.c',
  'task.c',
  'test_dirs.c',
)
