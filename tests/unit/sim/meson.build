unit_sources += files('seeking.c')
