unit_tests += {'archive': files('archive.c'), 'product': files('product.c')}
