unit_tests += {'intake': files('intake.c')}
