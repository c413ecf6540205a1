/* The text of a libGDX 2D effect, read into the editor's own terms and units. */
#pragma once

#include "base/file.h"

enum { SR_GDX_MAX_EMITTERS = 1000, SR_GDX_MAX_STOPS = 1000 };

typedef struct {
    double min, max; /* min is the smaller, whatever the file's order */
} sr_gdx_range;

typedef struct {
    double *items;
    size_t count;
} sr_gdx_list;

/* An inactive one is all zeros. Delay and Duration have only `low`; Tint has three `levels` for each of its `times`. */
typedef struct {
    bool active, relative, independent;
    sr_gdx_range low, high;
    sr_gdx_list levels, times;
    sr_where where;
} sr_gdx_value;

typedef enum { SR_GDX_POINT, SR_GDX_LINE, SR_GDX_SQUARE, SR_GDX_ELLIPSE } sr_gdx_shape;
typedef enum { SR_GDX_BOTH, SR_GDX_TOP, SR_GDX_BOTTOM } sr_gdx_side;
typedef enum { SR_GDX_SINGLE, SR_GDX_RANDOM, SR_GDX_ANIMATED } sr_gdx_sprite_mode;

typedef struct {
    const char *text;
    sr_where where;
} sr_gdx_line;

typedef struct {
    sr_gdx_line name;
    sr_gdx_value delay, duration, emission, life, life_offset, offset[2], spawn[2], scale[2];
    sr_gdx_value velocity, angle, rotation, wind, gravity, tint, transparency;
    double least, most;
    sr_gdx_shape shape;
    sr_gdx_side side;
    sr_gdx_sprite_mode sprite_mode;
    bool edges, attached, continuous, aligned, additive, premultiplied;
    const sr_gdx_line *images;
    size_t image_count;
} sr_gdx_emitter;

typedef SR_ARRAY(sr_gdx_emitter) sr_gdx_effect; /* the arena owns its items */

bool sr_gdx_recognises(sr_bytes bytes);
bool sr_gdx_read(sr_arena *arena, sr_bytes bytes, const char *file, sr_gdx_effect *effect, sr_error *error);
