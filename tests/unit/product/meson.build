unit_tests += {'product': files('product.c')}
