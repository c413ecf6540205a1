/* What anyone may know of a loaded scene. */
#pragma once

#include "scene/keys.h"

typedef struct sr_scene sr_scene;

/* The sprite sheet that the clip is to fit. */
typedef struct {
    int columns, rows, padding; /* no columns if there is none */
    bool filled;                /* the clip has a frame for each cell, unless options state its rate and its length */
} sr_grid_request;

typedef struct {
    const char *name; /* the built-in effect's, or the file's without folder and extension */
    const char *description;
    int width, height;
    int fps_numerator, fps_denominator;
    int64_t frames;
    int64_t seed;
    bool transparent;
    bool loops;
    bool sized_by_grid;    /* its size is a cell of a sprite sheet whose sides are powers of two */
    bool ends_with_effect; /* a grid spread its frames over an effect that plays once, and no length was given */
    double horizon; /* the time up to which cues that repeat for ever are laid out; infinity if there is no such end */
    const char *seam; /* of a loop: the first thing found that does not come round, or NULL */
    const sr_param *params;
    size_t param_count;
    const sr_node *tree; /* after `extends`, --set and the options that stand for keys */

    const char *const *variables; /* the names of sr_particle.variables */
    size_t variable_count;
    const char *const *warnings;
    size_t warning_count;
    const char *const *inputs; /* every file that loading read: scenes, images, models, fonts, tables and sounds */
    size_t input_count;
    bool builtin;
    bool imported; /* from another tool's file or a cue sheet */
    struct {
        float x, y, height; /* the middle and height of what the camera was fitted to; all 0 if the scene has its own */
    } fit;
} sr_scene_facts;

static inline double sr_frame_seconds(const sr_scene_facts *facts, int64_t frame)
{
    return (double)(frame * facts->fps_denominator) / facts->fps_numerator;
}
