sources += files('blend.c', 'card.c', 'disc.c', 'figure.c', 'flipbook.c', 'glow.c', 'look_keys.c', 'model.c', 'puff.c',
                 'ribbon.c', 'ring.c', 'sprite.c', 'square.c', 'star.c', 'streak.c', 'triangle.c')
