unit_tests += {'trial': files('trial.c')}
