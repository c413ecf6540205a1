sources += files('assemble.c', 'bounds.c', 'color.c', 'curve.c', 'eases.c', 'eval.c', 'expression.c', 'fault.c',
                 'functions.c', 'graph.c', 'invariants.c', 'memo.c', 'music.c', 'names.c', 'periodic.c', 'spline.c')
