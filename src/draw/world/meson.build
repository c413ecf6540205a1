sources += files('air.c', 'backdrop.c', 'body.c', 'coverage.c', 'facets.c', 'finish.c', 'fragments.c', 'painter.c',
                 'plate.c', 'prop.c', 'radiance.c', 'skin.c', 'solids.c', 'stone.c', 'surface.c', 'water.c')
