library_sources = files('arrays.c', 'owner_thread.c', 'player.c', 'recipe.c', 'renderer.c')
exports = meson.current_source_dir() / 'exports.map'
