sources += files('atlas.c', 'hue.c', 'layer.c', 'nearest_mips.c', 'prefilter.c', 'profile.c', 'puff_noise.c', 'resample.c',
                 'sort_keys.c', 'texture.c')
