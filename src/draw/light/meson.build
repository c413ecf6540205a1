sources += files('cluster.c', 'lighting.c', 'rig.c', 'swarm.c')
