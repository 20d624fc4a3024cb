bench_search = executable('bench-search', 'search.c', 'rivals.c',
  dependencies: core,
  include_directories: '../../src/search',
  build_by_default: false,
)
foreach part : ['cases', 'sweep', 'workers', 'planning']
  benchmark('search-' + part, bench_search, args: part, timeout: 3600, verbose: true)
endforeach

# These drive the program itself, with the helpers of the command-line tests.
bench_python = find_program('python3', required: false)
if bench_python.found()
  foreach name : ['git_bisect', 'overhead', 'reports']
    benchmark(name, bench_python, args: files(name + '.py'), depends: ojbisect,
      env: {'OJBISECT': ojbisect.full_path()}, timeout: 3600, verbose: true,
    )
  endforeach
endif
