core_sources += files(
  'rare.c',
  'request.c',
  'result.c',
  'types.c',
)
