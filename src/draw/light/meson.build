sources += files('lighting.c')
