sources += files('child.c', 'store.c', 'table.c', 'table_header.c', 'table_numbers.c', 'table_units.c')
foreach name : ['libavcodec', 'libavformat', 'libavutil', 'libpng', 'libswresample', 'libswscale']
  libraries += dependency(name, include_type: 'system')
endforeach
# These are loaded when a file needs them, so only their headers are used.
foreach name : ['lcms2', 'libavfilter', 'librsvg-2.0', 'libtiff-4', 'libturbojpeg', 'zimg']
  libraries += dependency(name, include_type: 'system').partial_dependency(compile_args: true, includes: true)
endforeach
libraries += [cc.find_library('csv'), cc.find_library('deflate', has_headers: 'libdeflate.h')]
subdir('av')
subdir('font')
subdir('image')
subdir('mesh')
subdir('music')
subdir('track')
