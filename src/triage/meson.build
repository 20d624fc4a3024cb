core_sources += files(
  'assign.c',
  'case.c',
  'case_status.c',
  'comment.c',
  'digest.c',
  'folder.c',
  'issues.c',
  'memory.c',
  'nightly.c',
  'run.c',
  'schedule.c',
)
