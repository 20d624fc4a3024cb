core_sources += files('cache.c', 'harvest.c', 'key.c', 'shortage.c', 'workshop.c')
