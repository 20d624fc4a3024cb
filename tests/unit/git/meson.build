unit_tests += {
  'git': files('clones.c', 'fixture.c', 'properties.c', 'replays.c', 'timelines.c', 'workspaces.c'),
}
