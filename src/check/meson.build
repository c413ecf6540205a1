sources += files('assets.c', 'baseline.c', 'check.c', 'comparison.c', 'difference.c', 'expect.c', 'exr.c',
                 'fingerprint.c', 'json_report.c', 'junit.c', 'key.c', 'key_changes.c', 'key_recorder.c', 'markup.c',
                 'reel.c', 'report.c', 'seam.c', 'snapshot.c', 'sound_difference.c', 'sound_sources.c', 'verdict.c')
subdir('page')
