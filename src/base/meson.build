sources += files('error.c', 'file.c', 'file_log.c', 'kernel.c', 'memory.c', 'pool.c', 'text.c')
