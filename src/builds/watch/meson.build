# The library runs inside the programs of a build, so it takes no sanitizer and only the C library.
watch_library = shared_module('watch',
  'guesses.c', 'job.c', 'looking.c', 'naming.c', 'opening.c', 'place.c', 'programs.c', 'trace.c',
  c_args: ['-U_FILE_OFFSET_BITS', '-U_TIME_BITS', '-U_FORTIFY_SOURCE', '-fno-sanitize=all'],
  dependencies: cc.find_library('dl', required: false),
  gnu_symbol_visibility: 'hidden',
  override_options: ['b_sanitize=none', 'b_lto=false', 'debug=false'],
)
# It is embedded, because each job takes a copy to its host. Resources cannot depend on a library.
watch_copy = custom_target(input: watch_library, output: 'watch.so',
  command: ['cp', '@INPUT@', '@OUTPUT@'],
)
core_sources += gnome.compile_resources('embedded', 'watch.gresource.xml',
  c_name: 'ojb_watch',
  dependencies: watch_copy,
)
