core_sources += files(
  'candidate.c',
  'error.c',
  'files.c',
  'json.c',
  'lines.c',
  'lock.c',
  'observer.c',
  'outcome.c',
  'process.c',
  'signals.c',
  'text.c',
  'units.c',
)
