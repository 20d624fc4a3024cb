unit_tests += {'result': files('result.c')}
