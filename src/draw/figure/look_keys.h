/* An emitter's `draw` key, and the look that is made of it. */
#pragma once

#include "draw/figure/look.h"

extern const sr_key sr_look_keys[];

/* Textures made so far, for looks to share. Start as {0} and release with free(items). */
typedef SR_ARRAY(const sr_look *) sr_textured_looks;

/* Finishes a look that was bound from `from`, whose node may be NULL. */
bool sr_look_prepare(sr_look *look, sr_scoped from, bool linear, sr_textured_looks *earlier, sr_error *error);

extern const sr_key sr_flipbook_keys[];

/* Loads the look's pictures, if it has any. `draw` is what it was bound from. */
bool sr_flipbook_read(sr_look *look, sr_scoped draw, sr_error *error);

/* Makes a figure show the look's atlas. */
void sr_flipbook_equip(sr_look *look, sr_figure *figure);

/* Gives a block's particles their pictures, as their instance attributes. */
void sr_flipbook_turn(const sr_look *look, const sr_slice *slice, const sr_sample *sample, sr_projection *out);
