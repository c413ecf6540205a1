library_sources = files('arrays.c', 'load_args.c', 'owner_thread.c', 'player.c')
exports = meson.current_source_dir() / 'exports.map'
