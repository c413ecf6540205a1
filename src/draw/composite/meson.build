sources += files('bloom_prepass.c', 'compose.c', 'layer_pool.c', 'matting.c', 'stack.c')
