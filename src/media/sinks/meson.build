sources += files('exr.c', 'gif.c', 'matte.c', 'mkv.c', 'mov.c', 'mp4.c', 'png.c', 'raw.c', 'sprites.c', 'tga.c',
                 'wav.c', 'webm.c')
