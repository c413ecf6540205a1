sources += files('dispatch.c', 'event.c', 'event_sound.c', 'trigger.c')
