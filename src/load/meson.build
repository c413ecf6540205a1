sources += files('compiled.c', 'document.c', 'document_loader.c', 'emitter_cache.c', 'exact.c',
                 'expectation.c', 'fit.c', 'loader.c',
                 'mattes.c', 'minimal_tree.c', 'music.c',
                 'read.c', 'scene.c', 'source_file.c', 'state_key.c', 'unknown_set.c',
                 'variables.c', 'world.c')
sources += custom_target('builtin-scenes', output: 'builtin_scenes.c', build_always_stale: true,
                         command: [find_program(meson.project_source_root() / 'tools/embed-scenes'),
                                   meson.project_source_root() / 'scenes', '@OUTPUT@'])
subdir('clip')
subdir('cues')
