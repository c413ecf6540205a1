sources += files('batcher.c', 'context_egl.c', 'context_osmesa.c', 'gl.c', 'raster.c', 'shaders.c', 'target.c')
