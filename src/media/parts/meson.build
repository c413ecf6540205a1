sources += files('join.c', 'part.c', 'part_file.c')
