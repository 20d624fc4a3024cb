core_sources += files(
  'building.c', 'environment.c', 'evidence.c', 'loop.c', 'material.c', 'policy.c', 'probe.c',
  'running.c', 'set.c', 'site.c', 'task.c',
)
