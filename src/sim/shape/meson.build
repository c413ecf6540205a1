sources += files('box.c', 'cone.c', 'image.c', 'line.c', 'point.c', 'round.c', 'shares.c', 'sphere.c', 'stencil.c',
                 'text.c')
