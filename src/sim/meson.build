sources += files('batch.c', 'budget.c', 'clip.c', 'clock.c', 'effect.c', 'emitter.c', 'emitter_keys.c', 'link.c',
                 'rules.c', 'runge_kutta.c', 'sample.c', 'sim.c', 'step.c', 'stream.c', 'trail.c', 'troupe.c')
subdir('birth')
subdir('event')
subdir('force')
subdir('shape')
subdir('world')
