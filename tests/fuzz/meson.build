# libFuzzer targets; each NAME.c defines LLVMFuzzerTestOneInput(). scripts/fuzz builds and runs them.
fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')

foreach name : ['harness', 'night', 'recipe', 'report', 'trace', 'vlog']
  if fuzzing
    executable('fuzz-' + name, name + '.c', dependencies: core, link_args: '-fsanitize=fuzzer')
  else
    # Compiled in every build, so that the targets keep up with the code and are linted.
    static_library('fuzz-' + name, name + '.c',
      dependencies: core.partial_dependency(includes: true, compile_args: true),
    )
  endif
endforeach
