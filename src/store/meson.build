core_sources += files(
  'access.c',
  'records.c',
  'revision.c',
  'session.c',
  'sql.c',
  'store.c',
)
core_sources += gnome.compile_resources('migrations', '../../data/store/resources.xml',
  source_dir: '../../data/store',
  c_name: 'ojb_migrations',
)
