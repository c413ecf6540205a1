sources += files('batch.c', 'birth.c', 'clip.c', 'clock.c', 'crowd.c', 'effect.c', 'emitter.c', 'event.c',
                 'event_sound.c', 'force.c', 'happen.c', 'link.c', 'order.c', 'pose.c', 'rules.c', 'runge_kutta.c',
                 'sample.c', 'schedule.c', 'shape.c', 'sim.c', 'step.c', 'stream.c', 'trail.c', 'trigger.c', 'troupe.c')
subdir('force')
subdir('shape')
subdir('world')
