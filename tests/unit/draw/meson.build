unit_sources += files('images.c', 'links.c', 'shortcuts.c', 'splats.c')
