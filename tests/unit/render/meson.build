unit_tests += {'render': files('document.c')}
