sources += files('box.c', 'cone.c', 'distribution.c', 'image.c', 'line.c', 'model.c', 'moving_picture.c', 'path.c',
                 'point.c', 'points.c', 'polygon.c', 'round.c', 'shape.c', 'sphere.c', 'surface.c', 'text.c',
                 'volume.c', 'weight_map.c')
