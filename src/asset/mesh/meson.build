sources += files('assimp.c', 'flatten.c', 'gltf_draco.c', 'gltf_file.c', 'gltf_material.c', 'gltf_mesh.c',
                 'import.c', 'imported_model.c', 'mesh.c', 'model.c', 'mtl.c', 'tessellate.c')
# The static GLU gives its tessellator alone; the shared one would load GL into programs that only simulate.
libraries += [dependency('assimp', include_type: 'system'), cc.find_library('GLU', static: true)]
