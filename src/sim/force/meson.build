sources += files('drag.c', 'gravity.c', 'radial.c', 'tangential.c', 'turbulence.c')
