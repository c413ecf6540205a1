sources += files('card.c', 'disc.c', 'glow.c', 'model.c', 'puff.c', 'ring.c', 'ribbon.c', 'sprite.c', 'square.c', 'star.c', 'streak.c', 'triangle.c')
