unit_sources += files('images.c', 'shortcuts.c', 'splats.c')
