sources += files('analyser.c', 'analysis.c', 'beats.c', 'levels.c', 'onsets.c', 'reader.c', 'source.c',
                 'spectrogram.c', 'stand_in.c', 'tempo.c')
