unit_sources += files('child.c', 'image.c', 'store.c')
