unit_sources += files('pex.c')
