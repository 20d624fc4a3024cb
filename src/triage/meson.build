core_sources += files(
  'admit.c',
  'bot.c',
  'case_status.c',
  'comment.c',
  'digest.c',
  'folder.c',
  'issues.c',
  'nightly.c',
  'run.c',
  'work.c',
)
