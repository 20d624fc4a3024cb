unit_tests += {'runner': files('runner.c')}
