sources += files('background.c', 'clip.c', 'compiled.c', 'document.c', 'document_loader.c', 'exact.c', 'expectation.c',
                 'fit.c', 'grid.c', 'loader.c', 'mattes.c', 'minimal_tree.c', 'read.c', 'scene.c', 'source_file.c',
                 'state_key.c', 'variables.c', 'world.c')
sources += files('adjustment.c', 'clip_clock.c', 'unknown_set.c')
sources += custom_target('builtin-scenes', output: 'builtin_scenes.c', build_always_stale: true,
                         command: [find_program(meson.project_source_root() / 'tools/embed-scenes'),
                                   meson.project_source_root() / 'scenes', '@OUTPUT@'])
subdir('cues')
