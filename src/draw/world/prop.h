/* An object as the drawing sees it: its material, and whether it shows. */
#pragma once

#include "draw/world/draw_mesh.h"
#include "sim/world/object.h"

typedef enum { SR_UNPATTERNED, SR_ROCK, SR_GRASS } sr_pattern;

typedef struct {
    sr_value color, specular, shininess, metal, emissive, intensity, reflect, ripple;
    sr_scoped texture_source;
    double tile, moss;
    bool two_sided;

    /* Worked out by sr_prop_load. */
    sr_pattern pattern;
    const sr_image *file, *image; /* as it is stored, and as it is mapped */
    const sr_texture *texture;
    bool clamped; /* the image covers it once, so opposite borders must not mix */
} sr_material;

typedef struct sr_prop {
    sr_object object;
    sr_material material;
    bool visible, holdout, catch_shadow, scenery;

    bool y_down;
    const sr_draw_mesh *draw_mesh; /* NULL if it is not visible */
    sr_vec stretch;                /* from a mesh that it shares to its own size */
    sr_where where;                /* set only for the model of particles */
} sr_prop;

/* The keys that go beside sr_object_keys. */
extern const sr_key sr_prop_keys[];

/* Props loaded so far, whose meshes and textures others may share. Start as {0} and release with free(items). */
typedef SR_ARRAY(const sr_prop *) sr_props;

bool sr_prop_load(sr_prop *prop, sr_scoped from, bool linear, sr_props *earlier, sr_error *error);

/* Only these can mirror the scene. */
bool sr_prop_is_plane(const sr_prop *prop);
