sources += files('planes.c', 'sink_exr.c', 'sink_mkv.c', 'sink_mov.c', 'stills.c')
sources += files('deflate.c', 'movie.c', 'output.c', 'part_file.c', 'png_encoder.c', 'sequence.c', 'sink.c', 'sink_mp4.c',
                 'sink_png.c', 'sink_raw.c', 'sink_wav.c', 'sound_track.c', 'track.c')
sources += files('bleed.c', 'codec.c', 'lzw.c', 'palette.c', 'sink_apng.c', 'sink_gif.c', 'sink_matte.c',
                 'sink_sprites.c', 'sink_webm.c')
sources += files('digest.c', 'join.c', 'part.c')
foreach name : ['libavformat', 'libavcodec', 'libavutil', 'libswresample', 'zlib']
  libraries += dependency(name, include_type: 'system')
endforeach
