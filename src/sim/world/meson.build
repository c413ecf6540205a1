sources += files('box.c', 'bvh.c', 'bvh_sweep.c', 'collide.c', 'collider.c', 'grid_mesh.c', 'hits.c', 'model.c',
                 'object.c', 'obstacle.c', 'plane.c', 'polygon.c', 'rebound.c', 'rock.c', 'sphere.c', 'terrain.c')
