cli_sources += files('command.c', 'faults.c', 'format.c', 'heap.c', 'main.c', 'memory_failure.c', 'options.c',
                     'progress.c', 'signals.c')
subdir('batch')
subdir('commands')
subdir('help')
