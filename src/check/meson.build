sources += files('check.c', 'expect.c', 'seam.c', 'verdict.c')
subdir('baseline')
subdir('compare')
subdir('report')
