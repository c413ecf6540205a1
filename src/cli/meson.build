cli_sources += files('arguments.c', 'browser.c', 'command.c', 'csv.c', 'faults.c', 'flipbook.c', 'heap.c', 'main.c', 'memory_failure.c',
                     'node_json.c', 'options.c', 'passes.c', 'progress.c', 'sheet_text.c', 'signals.c')
subdir('batch')
subdir('commands')
subdir('help')
