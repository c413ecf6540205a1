sources += files('classify.c', 'facing.c', 'levels.c', 'occlusion.c', 'order.c', 'plan.c', 'projection.c', 'quads.c',
                 'sort_keys.c', 'strip.c')
