unit_tests += {
  'triage-night-log': files('night_log.c'),
  'triage-onset': files('onset.c'),
}
