core_sources += files(
  'difference.c',
  'inputs.c',
  'mix.c',
  'mixer.c',
  'shrink.c',
  'swap.c',
  'wording.c',
)
