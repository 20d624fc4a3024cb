core_sources += files(
  'check.c',
  'compare.c',
  'drop.c',
  'isolate.c',
  'offers.c',
  'options.c',
  'provoke.c',
  'recall.c',
  'turns.c',
)
