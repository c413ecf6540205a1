sources += files('generators.c', 'limiter.c', 'music.c', 'noise_bands.c', 'recording.c', 'synth.c')
