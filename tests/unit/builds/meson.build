unit_tests += {'archive': files('archive.c'), 'price': files('price.c'), 'product': files('product.c')}
