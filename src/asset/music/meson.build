sources += files('analysis.c', 'beats.c', 'levels.c', 'onsets.c', 'source.c', 'spectrogram.c', 'stand_in.c', 'tempo.c')
