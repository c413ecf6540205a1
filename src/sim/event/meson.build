sources += files('event.c', 'event_sound.c', 'happen.c', 'trigger.c')
