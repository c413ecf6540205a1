sources += files('background.c', 'brief.c', 'builtin.c', 'clip.c', 'document.c', 'expectation.c', 'fit.c', 'lights.c',
                 'probe.c', 'reading.c', 'scene.c', 'variables.c', 'world.c')
sources += custom_target('builtin-scenes', output: 'builtin_scenes.c', build_always_stale: true,
                         command: [find_program(meson.project_source_root() / 'tools/embed-scenes'),
                                   meson.project_source_root() / 'scenes', '@OUTPUT@'])
subdir('cues')
