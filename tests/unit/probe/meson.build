unit_tests += {'probe': files('probe.c')}
