sources += files('bleed.c', 'codec.c', 'deflate.c', 'lzw.c', 'movie.c', 'palette.c', 'planes.c', 'png_encoder.c',
                 'sound_track.c', 'stills.c', 'track.c')
