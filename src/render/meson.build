sources += files('hearing.c', 'soundtrack.c')
sources += files('background.c', 'builtin.c', 'clip.c', 'cue.c', 'document.c', 'fit.c', 'inspect.c', 'library.c', 'lights.c',
                 'loop.c', 'peak.c', 'sheets.c', 'shells.c',
                 'pipeline.c', 'probe.c', 'reading.c', 'relay.c', 'scene.c', 'stage.c', 'variables.c', 'appearances.c', 'world.c')
sources += files('brief.c', 'expectation.c')
sources += files('crew.c', 'drawing.c', 'montage.c', 'studio.c')
sources += custom_target('builtin-scenes', output: 'builtin_scenes.c', build_always_stale: true,
                         command: [find_program(meson.project_source_root() / 'tools/embed-scenes'),
                                   meson.project_source_root() / 'scenes', '@OUTPUT@'])
