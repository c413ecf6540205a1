unit_sources += files('fluid.c', 'grid.c', 'listening.c', 'objects.c', 'plumes.c', 'seeking.c')
