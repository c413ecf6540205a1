unit_sources += files('maths.c')
