unit_sources += files('seeking.c', 'objects.c')
