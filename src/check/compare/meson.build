sources += files('comparison.c', 'difference.c', 'frame_source.c', 'sound_difference.c')
