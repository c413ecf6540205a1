sources += files('box.c', 'cone.c', 'line.c', 'point.c', 'round.c', 'sphere.c')
