core_sources += files(
  'clone.c', 'git.c', 'history.c', 'local.c', 'patch.c', 'range.c', 'replay.c', 'revision.c',
  'route.c', 'submodule.c', 'timeline.c', 'timeline_json.c', 'timeline_make.c', 'unlikely.c',
  'web.c', 'workspace.c', 'worktree.c',
)
