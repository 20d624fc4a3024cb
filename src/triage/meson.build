core_sources += files(
  'admit.c', 'bot.c', 'comment.c', 'digest.c', 'folder.c', 'issues.c', 'nightly.c',
  'pass.c', 'standing.c', 'work.c',
)
