# From the bottom up: a module calls only those listed before it.
core_sources = []
foreach module : [
  'base', 'search', 'net', 'recipe', 'git', 'verdict', 'result', 'store', 'exec', 'issue',
  'builds', 'runner', 'provoke', 'render', 'narrow', 'swap', 'hunt', 'triage',
]
  subdir(module)
endforeach

core_library = static_library('ojbisect-core', core_sources,
  include_directories: headers,
  dependencies: libraries,
)
# Linked whole, because embedded resources register themselves and nothing refers to them.
core = declare_dependency(link_whole: core_library, include_directories: headers,
  dependencies: libraries,
)

subdir('cli')
