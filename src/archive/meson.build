core_sources += files('links.c', 'product.c', 'unpack.c')
