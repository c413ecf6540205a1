sources += files('error.c', 'file.c', 'kernel.c', 'memory.c', 'pool.c', 'text.c')
