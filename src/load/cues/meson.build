sources += files('cue.c', 'cue_list.c', 'effect_cache.c', 'ending.c', 'expand.c', 'intervals.c', 'loop.c', 'phrases.c',
                 'sheets.c', 'shells.c')
