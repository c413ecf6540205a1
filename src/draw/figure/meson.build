sources += files('card.c', 'disc.c', 'glow.c', 'puff.c', 'ring.c', 'ribbon.c', 'sprite.c', 'square.c', 'star.c', 'streak.c', 'triangle.c')
