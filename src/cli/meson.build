cli_sources += files('arguments.c', 'command.c', 'faults.c', 'flipbook.c', 'heap.c', 'main.c', 'memory_failure.c',
                     'node_json.c', 'options.c', 'passes.c', 'progress.c', 'signals.c')
subdir('batch')
subdir('commands')
subdir('help')
