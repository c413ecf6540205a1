#include "sim/clip.h"

#include "sim/shape/points.h"

#include <stdlib.h>

/* Up to FEW_EDGES, testing them all on whole vectors beats looking up each particle's own. */
enum { FEW_EDGES = 32, MOST_COPIES_PER_EDGE = 16 };

enum { INSIDE, OUTSIDE };
static const char *const sides[] = {"inside", "outside", NULL};

/* Stored from its lower end whichever way it runs, so that two polygons which share it leave no gap. */
struct sr_clip_edge {
    float x, low, high, run;
    int turn;
};

const sr_key sr_clipping_keys[] = {
    {"polygon", SR_RAW, offsetof(sr_clipping, polygon), .unit = "m", .required = true,
     .help = "its corners, as [[x, y], ...]; it may be concave or cross itself"},
    {"rule", SR_CHOICE, offsetof(sr_clipping, rule), .choices = sr_winding_rules, .preset = "nonzero",
     .help = "inside is where the polygon winds at all, or an odd number of times"},
    {"keep", SR_CHOICE, offsetof(sr_clipping, keep), .choices = sides, .preset = "inside",
     .help = "the particles that show"},
    {0},
};

static int band_of(const sr_clipping *clip, float y)
{
    return (int)sr_clamp((y - clip->bottom) * clip->bands_per_unit, 0, (float)(clip->band_count - 1));
}

/* Takes as many bands as it can without copying the edges too often, and returns the number of copies. */
static size_t choose_bands(sr_clipping *clip, const struct sr_clip_edge *edges, size_t count)
{
    float top = clip->bottom = edges[0].low;
    for (size_t i = 0; i < count; i++) {
        clip->bottom = sr_min(clip->bottom, edges[i].low);
        top = sr_max(top, edges[i].high);
    }
    for (clip->band_count = count <= FEW_EDGES ? 1 : (int)count;; clip->band_count /= 2) {
        clip->bands_per_unit = (float)clip->band_count / sr_max(top - clip->bottom, 1e-20f);
        size_t copies = 0;
        for (size_t i = 0; i < count; i++)
            copies += (size_t)(band_of(clip, edges[i].high) - band_of(clip, edges[i].low) + 1);
        if (copies <= count * MOST_COPIES_PER_EDGE)
            return copies;
    }
}

bool sr_clipping_prepare(sr_clipping *clip, sr_error *error)
{
    if (!clip->polygon.node)
        return true;
    const sr_vec *points = sr_read_polygon(clip->polygon, error);
    if (!points)
        return false;
    const size_t count = clip->polygon.node->count;
    struct sr_clip_edge *edges = sr_alloc(count, sizeof *edges);
    for (size_t i = 0; i < count; i++) {
        const sr_vec from = points[i], to = points[(i + 1) % count];
        const sr_vec low = sr_select_vec(from.y < to.y, from, to), high = sr_select_vec(from.y < to.y, to, from);
        edges[i] = (struct sr_clip_edge){low.x, low.y, high.y, high.x - low.x, from.y < to.y ? 1 : -1};
    }
    sr_arena *arena = clip->polygon.scope->arena;
    struct sr_clip_edge *copies = sr_arena_alloc(arena, choose_bands(clip, edges, count), sizeof *copies);
    uint32_t *starts = sr_arena_alloc(arena, (size_t)clip->band_count + 1, sizeof *starts);
    for (size_t i = 0; i < count; i++)
        for (int band = band_of(clip, edges[i].low); band <= band_of(clip, edges[i].high); band++)
            starts[band]++;
    for (int band = 0; band < clip->band_count; band++)
        starts[band + 1] += starts[band];
    for (size_t i = 0; i < count; i++)
        for (int band = band_of(clip, edges[i].low); band <= band_of(clip, edges[i].high); band++)
            copies[--starts[band]] = edges[i];
    free(edges);
    clip->edges = copies;
    clip->band_starts = starts;
    return true;
}

/* What the edge adds to the winding number, if a ray toward +x crosses it. A corner counts for one edge only. */
SR_INLINE int crossing(struct sr_clip_edge edge, float x, float y)
{
    const int left = (x - edge.x) * (edge.high - edge.low) < edge.run * (y - edge.low);
    return -((y >= edge.low) & (y < edge.high) & left) & edge.turn;
}

SR_PUBLIC_KERNEL(sr_clipping_apply,
                 (const sr_clipping *clip, const sr_lanes *position, int lanes, float *restrict shown),
                 (clip, position, lanes, shown))
{
    const float *x = position[0], *y = position[1];
    int winding[SR_BLOCK] = {0};
    const uint32_t *starts = clip->band_starts;
    if (clip->band_count == 1)
        for (uint32_t k = 0; k < starts[1]; k++) {
            const struct sr_clip_edge edge = clip->edges[k];
            for (int i = 0; i < lanes; i++)
                winding[i] += crossing(edge, x[i], y[i]);
        }
    else
        for (int i = 0; i < lanes; i++) {
            const int band = band_of(clip, y[i]);
            for (size_t k = starts[band], end = starts[band + 1]; k < end; k++)
                winding[i] += crossing(clip->edges[k], x[i], y[i]);
        }
    const int counted = clip->rule == SR_EVENODD ? 1 : ~0, keeps_inside = clip->keep == INSIDE;
    for (int i = 0; i < lanes; i++)
        shown[i] = ((winding[i] & counted) != 0) == keeps_inside ? shown[i] : 0;
}
