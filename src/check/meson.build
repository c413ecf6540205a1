sources += files('comparison.c', 'difference.c', 'reel.c')
sources += files('baseline.c', 'check.c', 'fingerprint.c', 'key.c', 'snapshot.c', 'verdict.c')
sources += files('expect.c', 'junit.c', 'markup.c', 'report.c', 'seam.c')
subdir('page')
