sources += files('context.c', 'drawing.c', 'hearing.c', 'inspect.c', 'key_recorder.c', 'montage.c', 'peak.c',
                 'pipeline.c', 'scheduler.c', 'sound_sources.c', 'soundtrack.c', 'workers.c')
