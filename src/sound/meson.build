sources += files('bands.c', 'limiter.c', 'music.c', 'parts.c', 'recording.c', 'synth.c')
