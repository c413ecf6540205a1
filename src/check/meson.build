sources += files('difference.c')
