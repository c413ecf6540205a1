sources += files('camera.c', 'draft.c')
