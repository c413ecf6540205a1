sources += files('aov_encode.c', 'aov_particles.c', 'aov_scene.c')
