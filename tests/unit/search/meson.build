unit_tests += {
  'search-belief': files('belief.c'),
  'search-causes': files('causes.c', '../../bench/worlds.c'),
  'search-hunts': files('hunts.c'),
  'search-rare': files('rare.c'),
  'search-stats': files('stats.c'),
  'search-trial': files('trial.c'),
}
