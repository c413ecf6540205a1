sources += files('cluster.c', 'lighting.c', 'medium.c', 'particle_lights.c', 'particle_medium.c', 'rig.c', 'shadow.c')
