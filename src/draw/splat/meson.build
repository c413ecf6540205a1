sources += files('dashes.c', 'specks.c')
