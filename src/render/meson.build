sources += files('appearances.c', 'background.c', 'brief.c', 'builtin.c', 'clip.c', 'crew.c', 'cue.c', 'document.c',
                 'drawing.c', 'ending.c', 'expectation.c', 'fit.c', 'hearing.c', 'inspect.c', 'library.c', 'lights.c', 'loop.c',
                 'montage.c', 'peak.c', 'pipeline.c', 'probe.c', 'reading.c', 'relay.c', 'scene.c', 'sheets.c',
                 'shells.c', 'soundtrack.c', 'stage.c', 'studio.c', 'variables.c', 'world.c')
sources += files('key_recorder.c', 'sound_sources.c')
sources += custom_target('builtin-scenes', output: 'builtin_scenes.c', build_always_stale: true,
                         command: [find_program(meson.project_source_root() / 'tools/embed-scenes'),
                                   meson.project_source_root() / 'scenes', '@OUTPUT@'])
