sources += files('batcher.c', 'context_egl.c', 'context_osmesa.c', 'dirty_rects.c', 'gl.c', 'raster.c', 'shaders.c',
                 'target.c')
