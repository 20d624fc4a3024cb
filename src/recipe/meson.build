core_sources += files(
  'credentials.c',
  'derive.c',
  'document.c',
  'fields.c',
  'keys.c',
  'listed_build.c',
  'load.c',
  'node.c',
  'recipe.c',
  'revise.c',
  'schema.c',
  'values.c',
)
core_sources += gnome.compile_resources('presets', 'presets.gresource.xml',
  source_dir: '../../configs', c_name: 'ojb_presets',
)
