sources += files('birth.c', 'order.c', 'pose.c', 'schedule.c')
