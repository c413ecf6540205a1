sources += files('cluster.c', 'lighting.c', 'particle_lights.c', 'rig.c')
