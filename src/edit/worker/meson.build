cli_sources += files('channel.c', 'confinement.c', 'cue_facts.c', 'cue_origins.c', 'facts.c', 'frame.c', 'handles.c', 'lane.c',
                     'process.c', 'routes.c', 'sheet_facts.c', 'sound.c', 'staging.c', 'state.c', 'strip.c', 'thumbnail.c', 'worker.c')
