core_sources += files(
  'github.c',
  'http.c',
  'transfer.c',
  'url.c',
)
