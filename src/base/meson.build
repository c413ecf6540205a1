sources += files('async_task.c', 'base64.c', 'build_hash.c', 'confine.c', 'error.c', 'file.c', 'file_log.c', 'json.c',
                 'kernel.c', 'lattice.c', 'lazy.c', 'memory.c', 'number.c', 'out_of_memory.c', 'pool.c', 'printout.c',
                 'sequence.c', 'text.c', 'utf8.c')
# The C library has iconv, but a prefix may put GNU libiconv's header ahead of its own.
libraries += cc.find_library('iconv', required: false)
# libresolv, which is part of the C library, has a base64 decoder that passes over line breaks.
libraries += cc.find_library('resolv')
libraries += dependency('jansson', include_type: 'system')
