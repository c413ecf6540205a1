/* Loading a scene: the modules' key tables, joined into one document. */
#pragma once

#include "load/facts.h"

typedef struct sr_adjust_options {
    const char *place, *scale, *hue, *speed, *start;
} sr_adjust_options;

/* The command line's options as typed, or NULL. Loading checks them. */
typedef struct {
    const char *size, *fps, *duration, *seed, *background, *zoom, *texture, *positions, *behind;
    const char *const *sets;  /* "KEY=VALUE" */
    const char *const *cells; /* NULL, or for each set NULL or the cell that it was made from: see sr_tree_set */
    size_t set_count;
    sr_bytes text;     /* if it has data, this is the scene, and the source only names it */
    const char *cache; /* the folder of checkpoints, or NULL for none */
    const char *over;  /* footage or a colour that a transparent clip is meant to lie over */
    sr_grid_request grid;
    sr_adjust_options adjust;
    bool loop, fill;
    bool unframed; /* nothing will be drawn, so no camera is fitted */
    double latest; /* the latest moment that will be asked for, if that may lie past the clip's end */
    int within[2]; /* unless 0: shrinks a larger picture to fit this width and height, as sr_size_within does */
} sr_scene_options;

/* The largest size of that shape that fits, and is no larger than it was. */
void sr_size_within(const int within[2], int *width, int *height);

/* `source` is a file, "-" for standard input, or the name of a built-in effect. */
sr_scene *sr_scene_load(const char *source, const sr_scene_options *options, sr_error *error);
void sr_scene_free(sr_scene **scene);
const sr_scene_facts *sr_scene_describe(const sr_scene *scene);
/* The names of the scene's own emitters, then those of each instance of a cue: "sparks#2/core". */
const char *const *sr_scene_emitters(const sr_scene *scene, sr_arena *arena, size_t *count);

typedef struct {
    const char *name; /* likewise */
    int cells[3], detail;
    double most_bytes;
} sr_gas_facts;

const sr_gas_facts *sr_scene_gases(const sr_scene *scene, sr_arena *arena, size_t *count);
