library_sources = files('player.c')
