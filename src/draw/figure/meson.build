sources += files('disc.c', 'glow.c', 'puff.c', 'sprite.c', 'square.c', 'streak.c', 'triangle.c')
