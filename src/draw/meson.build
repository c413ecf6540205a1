sources += files('atlas.c', 'billows.c', 'blend.c', 'bloom.c', 'camera.c', 'compose.c', 'context_egl.c',
                 'context_osmesa.c', 'dashes.c', 'depth.c', 'draft.c', 'emit.c', 'facing.c', 'figure.c', 'flipbook.c',
                 'gl.c', 'glimpse.c', 'junctions.c', 'ladder.c', 'layer.c', 'levels.c', 'look.c', 'occlusion.c',
                 'order.c', 'patches.c', 'pen.c', 'plan.c', 'post.c', 'profile.c', 'projection.c', 'quads.c', 'ranks.c',
                 'raster.c', 'shaders.c', 'specks.c', 'stack.c', 'strip.c', 'target.c', 'texture.c')
# Only the headers: the libraries are loaded when a frame is first drawn.
libraries += dependency('egl', include_type: 'system').partial_dependency(compile_args: true, includes: true)
subdir('figure')
subdir('light')
subdir('world')
