/* The light that an effect casts on the footage around it. The effect is drawn again, small and alone, and each bright
 * part of that lights the footage as a lamp lights a wall. */
#pragma once

#include "draw/view/shot.h"
#include "draw/world/plate.h"

/* Start as {0}. */
typedef struct {
    sr_image_buffer seen;  /* the small picture, for the caller to fill */
    sr_image_buffer light; /* what falls on the frame, at `level` */
    int level;
    float usual; /* the footage's mean luminance */
} sr_spill;

/* Turns the frame's shot into the small one, whose scene is kept in `alone`. False if nothing spills. */
bool sr_spill_shot(sr_shot *shot, sr_draw_scene *alone);
void sr_spill_spread(sr_spill *self, const sr_shot *frame, const sr_plate *plate);
/* Adds it to a tile of footage. `spare` has the same rectangle. */
void sr_spill_light(const sr_spill *self, const sr_layer *tile, const sr_layer *spare);
