unit_sources += files('maths.c', 'number.c')
