sources += files('contact.c', 'grid.c', 'pile.c', 'prepare.c', 'steering.c', 'survey.c')
