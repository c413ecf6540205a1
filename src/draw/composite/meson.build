sources += files('bloom_prepass.c', 'compose.c', 'depth.c', 'stack.c', 'upsampling.c')
