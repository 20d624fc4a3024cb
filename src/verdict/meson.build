core_sources += files(
  'harness/harness.c',
  'harness/iterations.c',
  'harness/tkg.c',
  'judge.c',
  'log.c',
  'match.c',
  'pattern.c',
  'scan.c',
  'sighting.c',
  'symptom.c',
  'vmstate.c',
)
