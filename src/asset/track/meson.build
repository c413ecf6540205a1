sources += files('after_effects.c', 'camera_track.c', 'chan.c', 'fbx_camera.c', 'fbx_tree.c', 'gltf_camera.c', 'keyed.c',
                 'keyframe_text.c', 'readers.c')
