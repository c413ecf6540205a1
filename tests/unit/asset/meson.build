unit_sources += files('image.c', 'store.c')
