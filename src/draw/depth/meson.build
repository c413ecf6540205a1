sources += files('depth.c', 'upsample.c', 'upsampling.c')
