unit_tests += {'issue': files('issue.c')}
