sources += files('batch.c', 'budget.c', 'checkpoint.c', 'clip.c', 'clock.c', 'effect.c', 'emitter.c', 'emitter_keys.c',
                 'emitter_state.c', 'families.c', 'playback.c', 'rules.c', 'runge_kutta.c', 'sample.c', 'sim.c', 'step.c',
                 'system.c', 'trail.c')
subdir('birth')
subdir('event')
subdir('force')
subdir('gas')
subdir('neighbour')
subdir('shape')
subdir('target')
subdir('world')
