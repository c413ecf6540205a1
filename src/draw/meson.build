sources += files('billows.c', 'blend.c', 'bloom.c', 'camera.c', 'compose.c', 'dashes.c', 'depth.c', 'emit.c', 'figure.c', 'gl.c',
                 'layer.c', 'levels.c', 'look.c', 'ladder.c', 'occlusion.c', 'order.c', 'ranks.c', 'patches.c', 'plan.c', 'post.c', 'profile.c', 'projection.c', 'quads.c',
                 'raster.c', 'pen.c', 'target.c', 'shaders.c', 'specks.c', 'stack.c', 'strip.c', 'texture.c')
sources += files('atlas.c', 'draft.c', 'facing.c', 'flipbook.c', 'glimpse.c', 'junctions.c')
subdir('figure')
subdir('light')
subdir('world')
sources += files('context_egl.c', 'context_osmesa.c')
# Only the headers: the libraries are loaded when a frame is first drawn.
libraries += dependency('egl', include_type: 'system').partial_dependency(compile_args: true, includes: true)
