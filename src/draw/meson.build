sources += files(
  'blend.c', 'bloom.c', 'camera.c', 'compose.c', 'figure.c', 'gl.c', 'layer.c', 'look.c', 'marks.c', 'plan.c', 'post.c',
  'profile.c', 'quads.c', 'raster.c', 'shaders.c', 'specks.c', 'texture.c',
  'figure/disc.c', 'figure/glow.c', 'figure/sprite.c', 'figure/square.c', 'figure/triangle.c',
)
libraries += dependency('osmesa')
