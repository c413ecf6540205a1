unit_sources += files('child.c', 'image.c', 'png_frame.c', 'store.c')
