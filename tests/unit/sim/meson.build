unit_sources += files('fluid.c', 'listening.c', 'objects.c', 'plumes.c', 'seeking.c')
