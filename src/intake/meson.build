core_sources += files(
  'builds.c', 'describe.c', 'failures.c', 'labels.c', 'lists.c', 'load.c', 'mentions.c',
  'ranges.c', 'rates.c', 'reader.c', 'report.c', 'setting.c', 'shas.c', 'targets.c', 'wording.c',
)
