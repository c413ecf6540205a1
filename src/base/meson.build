sources += files('errand.c', 'error.c', 'file.c', 'file_log.c', 'json.c', 'kernel.c', 'lazy.c', 'memory.c', 'pool.c', 'text.c', 'utf8.c')
# The C library has iconv, but a prefix may put GNU libiconv's header ahead of its own.
libraries += cc.find_library('iconv', required: false)
