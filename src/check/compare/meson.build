sources += files('comparison.c', 'difference.c', 'exr.c', 'frame_source.c', 'sound_difference.c')
