data_folder = get_option('datadir')
doc_folder = data_folder / 'doc' / 'sparkreel'

install_subdir('.', install_dir: doc_folder / 'manual', strip_directory: true, exclude_files: 'meson.build')
install_subdir('../scenes/examples', install_dir: doc_folder / 'examples', strip_directory: true)
install_data('../scenes/shells/vocabulary.txt', install_dir: doc_folder)

lowdown = find_program('lowdown', native: true, required: false)
if lowdown.found()
  custom_target('man-pages', output: ['man1', 'man5', 'man7'], depfile: 'pages.d',
                command: [find_program('../tools/man-pages'), lowdown, meson.project_version(),
                          meson.current_source_dir(), '@OUTDIR@'],
                install: true, install_dir: get_option('mandir'))
else
  warning('Without lowdown there will be no man pages.')
endif

if meson.can_run_host_binaries()
  foreach name, recipe : {
    'sparkreel.schema.json': [['schema'], 'sparkreel'],
    'sparkreel': [['completion', 'bash'], 'bash-completion/completions'],
    '_sparkreel': [['completion', 'zsh'], 'zsh/site-functions'],
    'sparkreel.fish': [['completion', 'fish'], 'fish/vendor_completions.d'],
  }
    custom_target('print-' + name, output: name, command: [sparkreel, recipe[0]], capture: true,
                  install: true, install_dir: data_folder / recipe[1])
  endforeach
else
  warning('The program cannot run here, so there will be no schema and no completions.')
endif
