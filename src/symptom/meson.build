core_sources += files(
  'harness.c', 'log.c', 'match.c', 'pattern.c', 'scan.c', 'sighting.c', 'symptom.c', 'tkg.c',
)
