unit_tests += {
  'search-belief': files('belief.c'),
  'search-hunts': files('hunts.c'),
  'search-stats': files('stats.c'),
}
