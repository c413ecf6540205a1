sources += files('card.c', 'disc.c', 'glow.c', 'model.c', 'puff.c', 'ribbon.c', 'ring.c', 'sprite.c', 'square.c',
                 'star.c', 'streak.c', 'triangle.c')
