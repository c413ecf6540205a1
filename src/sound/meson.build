sources += files('music.c')
