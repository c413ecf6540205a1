sources += files('batch.c', 'birth.c', 'clip.c', 'effect.c', 'emitter.c', 'force.c', 'sample.c', 'schedule.c', 'shape.c',
                 'sim.c', 'step.c', 'stream.c')
subdir('force')
subdir('shape')
subdir('world')
