sources += files('box.c', 'bvh.c', 'collide.c', 'hits.c', 'obstacle.c', 'collider.c', 'model.c', 'object.c', 'plane.c', 'polygon.c', 'rebound.c',
                 'rock.c', 'sphere.c', 'terrain.c', 'triangles.c')
