cli_sources += files('check.c', 'command.c', 'dump.c', 'faults.c', 'format.c', 'frames.c', 'heap.c', 'help.c', 'info.c', 'list.c', 'main.c',
'new.c', 'options.c', 'progress.c', 'provenance.c', 'reference.c', 'render.c', 'signals.c', 'stats.c', 'topics.c', )
cli_sources += files('batch.c', 'names.c', 'rows.c', 'takes.c')
cli_sources += files('fingerprint.c', 'join.c', 'ledger.c', 'resume.c', 'segments.c', 'shard.c')
cli_sources += files('contact_sheet.c', 'vary.c', 'watch.c')
cli_sources += files('compare.c')
cli_sources += files('convert.c', 'scene_files.c')
cli_sources += files('schema.c', 'schema_parts.c', 'schema_values.c')
cli_sources += files('completion.c', 'completion_bash.c', 'completion_fish.c', 'completion_zsh.c')
