sources += files('deinterlacer.c', 'demuxer.c', 'footage.c', 'frame_converter.c', 'libav.c', 'linear_picture.c', 'movie.c',
                 'movie_index.c', 'sound.c', 'sound_decoder.c', 'sound_tracks.c', 'stills.c', 'timeline.c')
