# Each module adds {NAME: sources}; the sources define ojb_test_add().
unit_tests = {}
foreach module : [
  'base', 'search', 'net', 'recipe', 'git', 'verdict', 'result', 'store', 'exec', 'issue',
  'builds', 'runner', 'render', 'narrow', 'swap', 'hunt', 'triage',
]
  subdir(module)
endforeach

suite = static_library('suite', 'suite.c', dependencies: [check, libraries],
  include_directories: headers, build_by_default: false,
)
foreach name, sources : unit_tests
  program = executable('test-' + name, sources,
    link_with: suite,
    dependencies: [check, declare_dependency(link_whole: core_library), libraries],
    include_directories: [headers, '.'],
    build_by_default: false,
  )
  test(name, program, suite: 'unit', timeout: 300,
    env: {'OJB_TEST_DATA': meson.project_source_root() / 'tests/data'},
  )
endforeach
