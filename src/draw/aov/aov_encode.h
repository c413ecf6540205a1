/* From a pass as it was drawn to the pixels of its files. */
#pragma once

#include "draw/composite/stack.h"

/* Start as {0}. The emission is kept, since it is also the alpha of the negative six-way map. */
typedef struct {
    sr_image_buffer drawn;
    SR_ARRAY(float) emission;
} sr_aov_encoder;

void sr_aov_encoder_release(sr_aov_encoder *self);

/* `frame` may have no forms. The emission must come before the negative map. */
void sr_aov_encode(sr_aov_encoder *self, sr_stack *stack, sr_frame_forms frame, sr_pool *pool);
