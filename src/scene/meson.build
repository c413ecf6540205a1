sources += files('compile.c', 'forms.c')
