sources += files('atlas.c', 'ladder.c', 'layer.c', 'profile.c', 'puff_noise.c', 'sort_keys.c', 'texture.c')
