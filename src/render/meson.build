sources += files('builtin.c')
sources += custom_target('builtin-scenes', output: 'builtin_scenes.c', build_always_stale: true,
                         command: [find_program(meson.project_source_root() / 'tools/embed-scenes'),
                                   meson.project_source_root() / 'scenes', '@OUTPUT@'])
