sources += files('mask.c', 'matte.c')
