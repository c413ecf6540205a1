sources += files('join.c', 'part.c')
