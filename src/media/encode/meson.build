sources += files('alpha_bleed.c', 'codec.c', 'dilate.c', 'image_file.c', 'jpeg_encoder.c', 'movie.c',
                 'palette.c', 'planes.c', 'png_encoder.c', 'sound_encoder.c', 'timecode.c', 'track.c')
