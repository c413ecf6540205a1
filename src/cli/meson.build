cli_sources += files('batch.c', 'check.c', 'command.c', 'compare.c', 'completion.c', 'completion_bash.c',
                     'completion_fish.c', 'completion_zsh.c', 'contact_sheet.c', 'convert.c', 'destinations.c',
                     'dump.c', 'faults.c', 'fingerprint.c', 'format.c', 'frames.c', 'heap.c', 'help.c', 'info.c',
                     'join.c', 'ledger.c', 'list.c', 'main.c', 'memory_failure.c', 'names.c', 'new.c', 'options.c',
                     'progress.c', 'provenance.c', 'reference.c', 'render.c', 'resume.c', 'rows.c', 'scene_files.c',
                     'schema.c', 'schema_parts.c', 'schema_values.c', 'segments.c', 'shard.c', 'signals.c',
                     'stale_frames.c', 'stats.c', 'takes.c', 'topics.c', 'vary.c', 'watch.c')
