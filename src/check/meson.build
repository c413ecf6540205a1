sources += files('comparison.c', 'difference.c', 'reel.c')
