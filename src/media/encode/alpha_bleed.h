/* Spreads colour into clear pixels. With straight alpha they are black, and a lossy codec would smear that black
 * into what lies beside them: a grey rim round everything. */
#pragma once

#include "media/clip.h"

typedef struct sr_alpha_bleed sr_alpha_bleed;

/* NULL for a clip that needs none: an opaque or a premultiplied one. The arena owns it. */
sr_alpha_bleed *sr_alpha_bleed_new(sr_arena *arena, const sr_clip *clip, sr_pool *pool);
/* Whether every alpha is 0. */
bool sr_is_clear(const uint8_t *rgba, size_t pixels);
/* Looks the same over any background, to within 2/255. Valid until the next call. With NULL it changes nothing. */
sr_frame sr_alpha_bleed_apply(sr_alpha_bleed *bleed, const sr_frame *frame);
