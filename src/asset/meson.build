sources += files('decode_libav.c', 'decode_png.c', 'demuxer.c', 'footage.c', 'image.c', 'libav.c', 'movie.c',
                 'picture.c', 'plain_png.c', 'sound.c', 'sound_decoder.c', 'store.c', 'table.c')
foreach name : ['libavcodec', 'libavformat', 'libavutil', 'libpng', 'libswresample', 'libswscale']
  libraries += dependency(name, include_type: 'system')
endforeach
libraries += [cc.find_library('csv'), cc.find_library('deflate', has_headers: 'libdeflate.h')]
subdir('font')
subdir('mesh')
