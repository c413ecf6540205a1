sources += files('links.c', 'nearest.c', 'network.c', 'project_network.c')
