library_sources = files('arrays.c', 'easel.c', 'player.c', 'recipe.c', 'valet.c')
exports = meson.current_source_dir() / 'exports.map'
