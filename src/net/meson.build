core_sources += files(
  'github.c',
  'http.c',
  'jenkins.c',
  'jenkins_build.c',
  'rate_limit.c',
  'transfer.c',
  'url.c',
)
