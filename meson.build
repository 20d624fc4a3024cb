project('ojbisect', 'c',
  version: '0.2.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DOJB_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wundef', '-Wvla',
    '-Wwrite-strings', '-Wpointer-arith', '-Wimplicit-fallthrough', '-Wfloat-conversion',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

# Otherwise the supervisor of each run would look up the same symbols again.
add_project_link_arguments(cc.get_supported_link_arguments('-Wl,-z,now'), language: 'c')

libraries = [cc.find_library('m')]
foreach name, version : {
  'gio-2.0': '2.74', 'libgit2': '1.5', 'libcurl': '7.85', 'sqlite3': '3.38',
  'yaml-0.1': '0.2', 'jansson': '2.14', 'libarchive': '3.6',
}
  libraries += dependency(name, version: '>= ' + version, include_type: 'system')
endforeach
headers = include_directories('include')

subdir('src')

ojbisect = executable('ojbisect', cli_sources, dependencies: core, install: true)

subdir('data')
if get_option('tests')
  subdir('tests')
endif
