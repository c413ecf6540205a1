sources += files('aov_drawing.c', 'context.c', 'drawing.c', 'inspector.c', 'listener.c', 'peak.c', 'pipeline.c', 'preview.c',
                 'renderer.c', 'scheduler.c', 'soundtrack.c', 'trim.c', 'workers.c')
