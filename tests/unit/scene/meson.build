unit_sources += files('bind.c', 'yaml.c')
