cli_sources += files('batch.c', 'destinations.c', 'fingerprint.c', 'ledger.c', 'names.c', 'resume.c', 'rows.c',
                     'segments.c', 'shard.c', 'stale_frames.c', 'takes.c', 'vary.c')
