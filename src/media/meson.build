sources += files('bleed.c', 'codec.c', 'deflate.c', 'digest.c', 'join.c', 'lzw.c', 'movie.c', 'output.c', 'palette.c',
                 'part.c', 'part_file.c', 'planes.c', 'png_encoder.c', 'protect.c', 'sequence.c', 'sink.c',
                 'sink_apng.c', 'sink_exr.c', 'sink_gif.c', 'sink_matte.c', 'sink_mkv.c', 'sink_mov.c', 'sink_mp4.c', 'sink_png.c',
                 'sink_raw.c', 'sink_sprites.c', 'sink_wav.c', 'sink_webm.c', 'sound_track.c', 'stills.c', 'track.c')
foreach name : ['libavformat', 'libavcodec', 'libavutil', 'libswresample', 'zlib']
  libraries += dependency(name, include_type: 'system')
endforeach
