sources += files('batch.c', 'budget.c', 'clip.c', 'clock.c', 'effect.c', 'emitter.c', 'emitter_keys.c',
                 'emitter_state.c', 'link.c', 'rules.c', 'runge_kutta.c', 'sample.c', 'sim.c', 'step.c', 'system.c',
                 'trail.c')
subdir('birth')
subdir('event')
subdir('force')
subdir('shape')
subdir('world')
