sources += files('digest.c', 'output.c', 'protect.c', 'sink.c', 'temp_file.c')
foreach name : ['libavformat', 'libavcodec', 'libavutil', 'libisal', 'libswresample', 'zlib']
  libraries += dependency(name, include_type: 'system')
endforeach
libraries += cc.find_library('gif', has_headers: 'gif_lib.h')
subdir('encode')
subdir('parts')
subdir('sheet')
subdir('sinks')
