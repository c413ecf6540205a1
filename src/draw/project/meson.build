sources += files('classify.c', 'dirty_rects.c', 'facing.c', 'footprint.c', 'levels.c', 'plan.c',
                 'project.c', 'quads.c', 'strip.c')
