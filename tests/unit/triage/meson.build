unit_tests += {'triage-onset': files('onset.c')}
