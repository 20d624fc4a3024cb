core_sources += files(
  'records.c',
  'session.c',
  'sql.c',
  'store.c',
)
core_sources += gnome.compile_resources('migrations', '../../data/store/resources.xml',
  source_dir: '../../data/store',
  c_name: 'ojb_migrations',
)
