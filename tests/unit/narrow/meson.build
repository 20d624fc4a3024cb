unit_tests += {'narrow': files('logs.c')}
