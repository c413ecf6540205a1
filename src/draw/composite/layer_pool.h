/* Memory for the images of a shot's passes, which is handed out in order and taken back all at once. */
#pragma once

#include "draw/depth/upsampling.h"

/* Start as {0}. */
typedef struct {
    SR_ARRAY(sr_rgba *) blocks; /* all but the last have been outgrown */
    size_t capacity, used;      /* of the last, in pixels */
    size_t taken;               /* in all, with what upsampling may add */
    SR_ARRAY(sr_upsampling *) upsamplings;
    size_t upsamplings_used;
} sr_layer_pool;

void sr_layer_pool_release(sr_layer_pool *pool);
void sr_layer_pool_reset(sr_layer_pool *pool);
/* With rows end to end and no particular content. */
sr_layer sr_layer_pool_take(sr_layer_pool *pool, sr_rect rect);
sr_rgba *sr_layer_pool_pixels(sr_layer_pool *pool, size_t count);
/* For a layer of a level whose pixels are `all`. */
sr_upsampling *sr_layer_pool_upsampling(sr_layer_pool *pool, sr_rect all);
