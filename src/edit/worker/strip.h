/* The frames of a thumbnail, one below the other. */
#pragma once

#include "edit/worker/state.h"

enum { SR_STRIP_WIDTH = 160, SR_STRIP_HEIGHT = 90, SR_STRIP_FRAMES = 16 };

/* Of the worker's scene, which must fit that size, as 8-bit RGBA whose alpha means nothing. A `shell` is followed to
 * where it breaks. */
const uint8_t *sr_strip_draw(sr_worker_state *worker, bool shell, sr_arena *arena, sr_error *error);
