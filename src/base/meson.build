sources += files('errand.c', 'error.c', 'file.c', 'file_log.c', 'json.c', 'kernel.c', 'lazy.c', 'memory.c', 'pool.c', 'text.c', 'utf8.c')
