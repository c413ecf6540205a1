unit_sources += files('gdx.c', 'pex.c')
