sources += files('choices.c', 'cue.c', 'cue_list.c', 'effect_cache.c', 'ending.c', 'expand.c', 'intervals.c', 'loop.c',
                 'phrases.c', 'phrasing.c', 'pulse.c', 'sheet_rows.c', 'sheets.c', 'shells.c', 'song.c', 'triggers.c')
