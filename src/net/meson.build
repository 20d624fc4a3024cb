core_sources += files(
  'github.c',
  'http.c',
  'jenkins.c',
  'transfer.c',
  'url.c',
)
