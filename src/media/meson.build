sources += files('digest.c', 'output.c', 'protect.c', 'sequence.c', 'sink.c')
foreach name : ['libavformat', 'libavcodec', 'libavutil', 'libswresample', 'zlib']
  libraries += dependency(name, include_type: 'system')
endforeach
subdir('encode')
subdir('parts')
subdir('sinks')
