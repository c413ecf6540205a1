sources += files('appearances.c', 'cue.c', 'ending.c', 'library.c', 'loop.c', 'sheets.c', 'shells.c', 'stage.c')
