core_sources += files('judge.c')
