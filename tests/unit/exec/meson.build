unit_tests += {'exec': files('exec.c')}
