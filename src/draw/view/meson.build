sources += files('adjust.c', 'camera.c', 'draft.c', 'tracking.c')
