/* Small particles, which cost GL more to set up than to fill, listed by tile for the splatter to draw. */
#pragma once

#include "draw/image/tile.h"
#include "draw/project/sprite.h"

/* The widest spread, as a variance in square pixels, that a point or the width of a line can have. */
#define SR_POINT_VARIANCE 0.5f
/* The same for a line that is `wide`. */
#define SR_WIDE_VARIANCE 2.0f
/* A `taper` that gathers the light toward the head, as a streak does. */
#define SR_SPINDLE 2.0f

typedef enum {
    SR_SPLAT_POINT,  /* too small to have a shape */
    SR_SPLAT_ROUND,  /* the same every way round, still and in focus */
    SR_SPLAT_LINE,   /* a point that is drawn out: by the shutter, or as a thin streak or ribbon */
    SR_SPLAT_SPRITE, /* anything else */
} sr_splat_kind;

/* Crowds are mostly points and round splats, so those fit in a record that is quick to sort by tile. */
typedef struct {
    float x, y;
    /* The top two bits are its kind. So it is a float under 2, a point's variance; or one from 2 up, a round splat's
     * diameter; or else the rest is the index of its line or sprite in `shapes`. */
    uint32_t shape;
    float depth;
    sr_rgba color; /* of a point or a line, summed over all its pixels */
} sr_splat;

enum { SR_SPLAT_KIND_SHIFT = 30 };

SR_INLINE sr_splat_kind sr_splat_kind_of(const sr_splat *splat)
{
    return (sr_splat_kind)(splat->shape >> SR_SPLAT_KIND_SHIFT);
}

typedef struct {
    sr_vec2 half;   /* from the middle to the head */
    float variance; /* across it */
    float taper;    /* from -1 to 1: its head is 1 + taper as bright as its middle */
    bool joined;    /* to others, so it ends exactly at its ends */
    bool wide;      /* so it is spread over eight pixels, not four, and its ends are square to it */
    float smear;    /* of a wide one: how far the shutter draws it along itself, in lengths */
    float cap;      /* the variance that its ends are rounded for: alike all along a strip, so that the joints add up */
} sr_line;

typedef SR_ARRAY(sr_splat) sr_splat_array;

/* The splats of one draw batch. Start as {0}. */
typedef struct {
    sr_splat_array binned;    /* by tile, and otherwise in the order they came */
    SR_ARRAY(uint32_t) ends;  /* of each tile's run; it has no items if there are no splats */
    SR_ARRAY(sr_rgba) shapes; /* lines and sprites, in units that keep them aligned */
    size_t count;
    unsigned kinds; /* a bit for each that is among them */
} sr_splats;

void sr_splats_release(sr_splats *splats);

/* Makes the record a line or a sprite, and gives room for so many bytes of that. */
static inline void *sr_splats_add_shape(sr_splats *splats, sr_splat *record, sr_splat_kind kind, size_t bytes)
{
    const size_t first = splats->shapes.count, past = first + (bytes + sizeof(sr_rgba) - 1) / sizeof(sr_rgba);
    SR_RESERVE(splats->shapes, past + sizeof(sr_sprite) / sizeof(sr_rgba));
    splats->shapes.count = past;
    record->shape = (uint32_t)kind << SR_SPLAT_KIND_SHIFT | (uint32_t)first;
    return splats->shapes.items + first;
}

/* The line or the sprite of a record that has one. */
SR_INLINE const void *sr_splat_shape(const sr_splats *splats, const sr_splat *splat)
{
    return splats->shapes.items + (splat->shape & ((1U << SR_SPLAT_KIND_SHIFT) - 1));
}

/* Sorts records into the tiles that they touch. */
void sr_splats_bin(sr_splats *splats, const sr_splat_array *records, sr_grid grid);

static inline size_t sr_splats_in(const sr_splats *splats, size_t tile, const sr_splat **first)
{
    if (!splats->ends.count)
        return 0;
    const uint32_t start = tile ? splats->ends.items[tile - 1] : 0;
    *first = splats->binned.items + start;
    return splats->ends.items[tile] - start;
}
