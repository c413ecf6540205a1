sources += files('assets.c', 'baseline.c', 'fingerprint.c', 'key_changes.c', 'key_recorder.c', 'name.c', 'recorder.c',
                 'snapshot.c', 'sound_sources.c', 'text.c')
