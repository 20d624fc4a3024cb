core_sources += files('import.c', 'inspect.c', 'leftovers.c', 'source.c')
