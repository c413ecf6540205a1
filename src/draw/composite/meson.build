sources += files('bloom_prepass.c', 'compose.c', 'fold.c', 'layer_pool.c', 'matting.c', 'stack.c')
