core_sources += files(
  'builds.c', 'describe.c', 'failures.c', 'load.c', 'mentions.c', 'ranges.c', 'rates.c',
  'reader.c', 'report.c', 'setting.c', 'shas.c', 'targets.c', 'wording.c',
)
