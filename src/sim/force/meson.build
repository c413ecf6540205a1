sources += files('across.c', 'along.c', 'attract.c', 'drag.c', 'flutter.c', 'force.c', 'gravity.c', 'limit.c',
                 'radial.c', 'reach.c', 'tangential.c', 'turbulence.c', 'vortex.c', 'wind.c')
