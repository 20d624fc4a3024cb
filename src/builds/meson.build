core_sources += files(
  'archive/links.c',
  'archive/product.c',
  'archive/unpack.c',
  'build_workspace.c',
  'cache.c',
  'cleanup.c',
  'harvest.c',
  'import.c',
  'inspect.c',
  'key.c',
  'resource_errors.c',
  'source.c',
)
