sources += files('color.c', 'color_cicp.c', 'color_icc.c', 'decode_cmyk.c', 'decode_libav.c', 'decode_png.c',
                 'deinterlacer.c', 'demuxer.c', 'footage.c', 'image.c', 'libav.c', 'movie.c', 'movie_index.c',
                 'orientation.c', 'picture.c', 'plain_png.c', 'sound.c', 'sound_decoder.c', 'sound_tracks.c',
                 'store.c', 'table.c', 'table_units.c', 'tiff_tags.c', 'timeline.c')
foreach name : ['libavcodec', 'libavformat', 'libavutil', 'libpng', 'libswresample', 'libswscale']
  libraries += dependency(name, include_type: 'system')
endforeach
# These are loaded when a file needs them, so only their headers are used.
foreach name : ['lcms2', 'libavfilter', 'libtiff-4', 'libturbojpeg', 'zimg']
  libraries += dependency(name, include_type: 'system').partial_dependency(compile_args: true, includes: true)
endforeach
libraries += [cc.find_library('csv'), cc.find_library('deflate', has_headers: 'libdeflate.h')]
subdir('font')
subdir('mesh')
