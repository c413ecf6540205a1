unit_sources += files('damage.c', 'gdx.c', 'pex.c')
