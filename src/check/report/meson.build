sources += files('html.c', 'json.c', 'junit.c', 'markup.c')
subdir('page')
