core_sources += files(
  'harness.c', 'iterations.c', 'log.c', 'match.c', 'pattern.c', 'scan.c', 'sighting.c',
  'symptom.c', 'tkg.c', 'vmstate.c',
)
