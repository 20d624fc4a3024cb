unit_tests += {
  'git': files('changes.c', 'clones.c', 'fixture.c', 'properties.c', 'replays.c', 'timelines.c', 'workspaces.c'),
}
