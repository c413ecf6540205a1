sources += files('deflate.c', 'movie.c', 'output.c', 'png_encoder.c', 'sequence.c', 'sink.c', 'sink_mp4.c',
                 'sink_png.c', 'sink_raw.c', 'yuv.c')
foreach name : ['libavformat', 'libavcodec', 'libavutil', 'zlib']
  libraries += dependency(name, include_type: 'system')
endforeach
