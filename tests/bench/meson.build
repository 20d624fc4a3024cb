bench_search = executable('bench-search', 'search.c', 'rivals.c',
  dependencies: core,
  include_directories: '../../src/search',
  build_by_default: false,
)
foreach part : ['cases', 'sweep', 'workers', 'planning']
  benchmark('search-' + part, bench_search, args: part, timeout: 3600, verbose: true)
endforeach

bench_confirm = executable('bench-confirm', 'confirm.c', 'worlds.c',
  dependencies: core,
  build_by_default: false,
)
foreach part : ['cost', 'worlds', 'twins']
  benchmark('confirm-' + part, bench_confirm, args: part, timeout: 3600, verbose: true)
endforeach

bench_settings = executable('bench-settings', 'settings.c', 'worlds.c',
  dependencies: core,
  build_by_default: false,
)
benchmark('settings', bench_settings, timeout: 3600, verbose: true)

# These drive the program itself, with the helpers of the command-line tests.
bench_python = find_program('python3', required: false)
if bench_python.found()
  foreach name : ['git_bisect', 'histories', 'later_stages', 'overhead', 'real_cost', 'reports']
    benchmark(name, bench_python, args: files(name + '.py'), depends: ojbisect,
      env: {'OJBISECT': ojbisect.full_path()}, timeout: 3600, verbose: true,
    )
  endforeach
endif

# The stand-in VM reads its options with the demo's code. The rest of the demo is listed so that
# it is linted and held to the project's warnings.
toy = '../../data/demo'
toy_headers = include_directories(toy / 'opt')
toy_control = files(toy / 'opt/compilation.c', toy / 'opt/options.c')
toy_sources = files(toy / 'opt/optimizer.c', toy / 'opt/tree.c', toy / 'vm/main.c')
foreach pass : [
  'constantFolding', 'divideToShift', 'identityRemoval', 'multiplyToShift', 'reassociation',
  'remainderByOne', 'selfSubtraction',
]
  toy_sources += files(toy / 'opt/passes' / pass + '.c')
endforeach
executable('toyvm', toy_control, toy_sources, include_directories: toy_headers,
  build_by_default: false,
)
narrow_vm = executable('narrow-vm', 'narrow_vm.c', toy_control, include_directories: toy_headers,
  build_by_default: false,
)
if bench_python.found()
  benchmark('narrow', bench_python, args: [files('narrow.py'), ojbisect, narrow_vm],
    timeout: 3600, verbose: true,
  )
endif
