sources += files('backdrop.c')
