unit_sources += files('expression.c', 'forms.c', 'harness.c', 'properties.c', 'shortcuts.c')
