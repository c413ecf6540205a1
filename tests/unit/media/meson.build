unit_sources += files('mp4.c', 'output.c', 'png.c', 'raw.c', 'sequence.c', 'yuv.c')
