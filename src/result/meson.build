core_sources += files(
  'request.c',
  'result.c',
  'types.c',
)
