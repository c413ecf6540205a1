sources += files('collide.c')
