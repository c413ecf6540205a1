sources += files('haze.c', 'plate_effects.c', 'spill.c')
