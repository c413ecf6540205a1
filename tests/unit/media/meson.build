unit_sources += files('deflate.c', 'mp4.c', 'output.c', 'png.c', 'raw.c', 'sequence.c', 'yuv.c')
