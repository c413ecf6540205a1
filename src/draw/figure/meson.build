sources += files('disc.c', 'glow.c', 'sprite.c', 'square.c', 'streak.c', 'triangle.c')
