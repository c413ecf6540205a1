/* Pictures in memory: premultiplied float RGBA, top row first. */
#pragma once

#include "base/maths.h"

#include <stdbool.h>
#include <stddef.h>

typedef float sr_rgba __attribute__((vector_size(16), may_alias));

SR_INLINE float sr_rgba_sum(sr_rgba a)
{
    return a[0] + a[1] + a[2] + a[3];
}

SR_INLINE float sr_rgba_gap_squared(sr_rgba a, sr_rgba b)
{
    const sr_rgba square = (a - b) * (a - b);
    return (square[0] + square[1]) + (square[2] + square[3]);
}

/* Two neighbouring pixels. */
typedef float sr_rgba_pair __attribute__((vector_size(32), aligned(16), may_alias));
typedef int32_t sr_rgba_pair_bits __attribute__((vector_size(sizeof(sr_rgba_pair))));
#define SR_PAIR_OF(a, b) ((sr_rgba_pair){(a)[0], (a)[1], (a)[2], (a)[3], (b)[0], (b)[1], (b)[2], (b)[3]})

/* From (x0, y0) up to but not including (x1, y1). */
typedef struct {
    int x0, y0, x1, y1;
} sr_rect;

static inline bool sr_rect_empty(sr_rect rect)
{
    return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

static inline float sr_rect_area(sr_rect rect)
{
    return ((float)rect.x1 - (float)rect.x0) * ((float)rect.y1 - (float)rect.y0);
}

static inline sr_rect sr_rect_grown(sr_rect rect, int before, int after)
{
    return (sr_rect){rect.x0 - before, rect.y0 - before, rect.x1 + after, rect.y1 + after};
}

static inline sr_rect sr_rect_meet(sr_rect a, sr_rect b)
{
    return (sr_rect){sr_max_int(a.x0, b.x0), sr_max_int(a.y0, b.y0), sr_min_int(a.x1, b.x1), sr_min_int(a.y1, b.y1)};
}

static inline sr_rect sr_rect_join(sr_rect a, sr_rect b)
{
    if (sr_rect_empty(a) || sr_rect_empty(b))
        return sr_rect_empty(a) ? b : a;
    return (sr_rect){sr_min_int(a.x0, b.x0), sr_min_int(a.y0, b.y0), sr_max_int(a.x1, b.x1), sr_max_int(a.y1, b.y1)};
}

/* The place of a pixel among those of the rectangle, with rows end to end. */
static inline size_t sr_rect_index(sr_rect rect, int x, int y)
{
    return (size_t)(y - rect.y0) * (size_t)(rect.x1 - rect.x0) + (size_t)(x - rect.x0);
}

/* The pixels at that level which hold any of it. */
static inline sr_rect sr_rect_shrunk(sr_rect rect, int level)
{
    return (sr_rect){rect.x0 >> level, rect.y0 >> level, ((rect.x1 - 1) >> level) + 1, ((rect.y1 - 1) >> level) + 1};
}

/* Part of a picture. What lies outside its rectangle is clear. */
typedef struct {
    sr_rect rect;
    sr_rgba *pixels;
    size_t stride; /* in pixels */
} sr_layer;

static inline sr_rgba *sr_layer_at(const sr_layer *layer, int x, int y)
{
    return layer->pixels + (ptrdiff_t)(y - layer->rect.y0) * (ptrdiff_t)layer->stride + (x - layer->rect.x0);
}

/* The rectangle lies within the layer's. */
static inline sr_layer sr_layer_part(const sr_layer *layer, sr_rect rect)
{
    return (sr_layer){rect, sr_layer_at(layer, rect.x0, rect.y0), layer->stride};
}

/* A layer that keeps its memory from frame to frame. Start as {0} and release with free(layer.pixels). */
typedef struct {
    sr_layer layer;
    size_t capacity;
} sr_image_buffer;

/* Gives the buffer this rectangle, with rows end to end and no particular content. */
void sr_image_buffer_resize(sr_image_buffer *buffer, sr_rect rect);

/* A pixel of level n is 2^n pixels wide. A reduced layer reaches this far past the frame, for the filter's sake. */
enum { SR_LEVELS = 5, SR_LAYER_MARGIN = 2, SR_MAX_ENLARGEMENT = 6 };

/* The pixels that a layer can touch when it is enlarged by 2^level. */
sr_rect sr_layer_reach(sr_rect rect, int level);

void sr_layer_copy(const sr_layer *onto, const sr_layer *from);
void sr_layer_fill(const sr_layer *layer, sr_rgba color);
