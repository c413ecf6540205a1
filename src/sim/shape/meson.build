sources += files('box.c', 'cone.c', 'image.c', 'line.c', 'model.c', 'path.c', 'point.c', 'points.c', 'polygon.c',
                 'round.c', 'shape.c', 'shares.c', 'sphere.c', 'stencil.c', 'surface.c', 'text.c', 'volume.c')
