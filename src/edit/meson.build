cli_sources += files('route.c', 'routes.c')
