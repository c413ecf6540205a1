sources += files('adjustment.c', 'background.c', 'clip.c', 'clip_clock.c', 'grid.c')
