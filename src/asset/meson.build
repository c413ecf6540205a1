sources += files('decode_libav.c', 'decode_png.c', 'image.c', 'libav.c', 'store.c')
foreach name : ['libpng', 'libavcodec', 'libavutil', 'libswscale']
  libraries += dependency(name, include_type: 'system')
endforeach
subdir('mesh')
subdir('font')
sources += files('table.c')
libraries += cc.find_library('csv')
sources += files('demuxer.c', 'footage.c', 'movie.c', 'picture.c', 'sound.c', 'sound_decoder.c')
foreach name : ['libavformat', 'libswresample']
  libraries += dependency(name, include_type: 'system')
endforeach
sources += files('plain_png.c')
libraries += cc.find_library('deflate', has_headers: 'libdeflate.h')
