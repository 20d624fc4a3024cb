unit_tests += {'net': files('net.c')}
