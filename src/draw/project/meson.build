sources += files('classify.c', 'dirty_rects.c', 'facing.c', 'footprint.c', 'levels.c', 'occlusion.c', 'plan.c',
                 'project.c', 'quads.c', 'strip.c')
