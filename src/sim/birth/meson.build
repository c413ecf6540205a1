sources += files('birth.c', 'music_moments.c', 'order.c', 'pose.c', 'schedule.c')
