sources += files('across.c', 'along.c', 'attract.c', 'drag.c', 'flock.c', 'flow.c', 'flutter.c', 'force.c', 'gravity.c',
                 'limit.c', 'mask.c', 'radial.c', 'separate.c', 'tangential.c', 'turbulence.c', 'vortex.c', 'wind.c')
