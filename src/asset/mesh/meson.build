sources += files('flatten.c', 'import.c', 'model.c', 'tessellate.c')
# The static GLU gives its tessellator alone; the shared one would load GL into programs that only simulate.
libraries += [dependency('assimp', include_type: 'system'), cc.find_library('GLU', static: true)]
