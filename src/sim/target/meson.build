sources += files('blend.c', 'pairing.c', 'survey.c', 'target.c', 'transport.c')
