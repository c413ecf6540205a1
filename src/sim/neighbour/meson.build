sources += files('grid.c')
