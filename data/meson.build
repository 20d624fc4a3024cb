datadir = get_option('datadir')
docdir = datadir / 'doc/ojbisect'

subdir('examples')

# The presets are built into the program. These copies are for reading.
install_subdir('../configs', install_dir: docdir)
install_subdir('../docs', install_dir: docdir)

if meson.can_run_host_binaries()
  foreach what, file : {
    'man': [get_option('mandir') / 'man1', 'ojbisect.1'],
    'bash': [datadir / 'bash-completion/completions', 'ojbisect'],
    'zsh': [datadir / 'zsh/site-functions', '_ojbisect'],
    'schema': [datadir / 'ojbisect', 'recipe.schema.json'],
  }
    custom_target('generate-' + what,
      command: [ojbisect, 'generate', what],
      capture: true,
      output: file[1],
      install: true,
      install_dir: file[0],
    )
  endforeach
endif
