unit_tests += {'symptom': files('symptom.c'), 'harness': files('harness.c')}
