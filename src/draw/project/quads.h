/* Sprites as GL draws them. */
#pragma once

#include "draw/figure/look.h"
#include "draw/image/nearest_mips.h"
#include "draw/project/sprite.h"
#include "draw/view/shot.h"

/* A vertex is a row of these four-number attributes, less those that its shot and look have no use for. */
typedef enum {
    SR_CORNER,   /* x and y in the layer's pixels, then in the figure's own coordinates */
    SR_COLOR_OF, /* the sprite's */
    /* The widths of the figure's edge in one unit of it, along each axis; the mip level, plus SR_MIP_STEP times that
       of nearest_mips.h; samples of the shutter. */
    SR_DETAILS,
    SR_LENS,     /* the sweep in the figure's coordinates; how much of it is a bokeh disc; that disc's rim */
    SR_DISTANCE, /* depth; one over `soft`; the depth's slope in the figure's coordinates */
    SR_SLANT,    /* of an sr_warp */
    SR_FRAME,    /* its middle, then its half */
    SR_ATTRIBUTES_OF_FIGURE, /* and the next: the figure's instance attributes */
    SR_AXES = SR_ATTRIBUTES_OF_FIGURE +
              SR_INSTANCE_ATTRIBUTES / 4, /* of a point: a pixel's step in x, then in y, in the figure's coordinates */
    SR_VERTEX_INPUTS
} sr_vertex_input;

enum { SR_MIP_STEP = 32 };

typedef SR_ARRAY(sr_rgba) sr_vertices;

/* A quad has four vertices. A compact sprite is a GL point instead, which costs far less to set up: one vertex, whose
 * SR_CORNER is its middle and its width. Points are drawn first. */
typedef struct {
    sr_vertices attributes, points;
    unsigned layout; /* a bit for each attribute of a quad */
    size_t count;    /* of both kinds */
    bool only_quads;
    bool shortcuts;   /* are allowed */
    bool minified;    /* some need a texture's smaller mip levels */
    float magnified;  /* the largest one, over the size up to which the nearest fine texels of its pattern do */
    unsigned nearest; /* a bit for each level of nearest_mips.h that they would read */
    float loss;       /* if they do: what each adds to the squared error, less what cannot be seen */
    sr_rect bounds;   /* in the layer's pixels */
    float farthest;   /* that an object could be and still matter */
    bool perspective; /* of the view */
    bool swept, defocused, tilted, warped; /* any of them */
    bool steep;                            /* some change their mip level from one end to the other */
} sr_quads;

/* The pixels that may be drawn between two places. */
static inline sr_rect sr_reach_between(sr_vec2 low, sr_vec2 high)
{
    return (sr_rect){sr_to_int(low.x - 1), sr_to_int(low.y - 1), sr_to_int(high.x + 1), sr_to_int(high.y + 1)};
}

/* The same for the SR_CORNER of a point, and for those of a quad. */
static inline sr_rect sr_point_reach(sr_rgba point)
{
    const float half = point[2] / 2;
    return sr_reach_between((sr_vec2){point[0] - half, point[1] - half}, (sr_vec2){point[0] + half, point[1] + half});
}

static inline sr_rect sr_quad_reach(const sr_rgba corners[4])
{
    sr_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        const sr_rgba at = corners[corner];
        low = (sr_vec2){sr_min(low.x, at[0]), sr_min(low.y, at[1])};
        high = (sr_vec2){sr_max(high.x, at[0]), sr_max(high.y, at[1])};
    }
    return sr_reach_between(low, high);
}

void sr_quads_release(sr_quads *quads);
void sr_quads_clear(sr_quads *quads, const sr_shot *shot, const sr_look *look);
void sr_quads_add(sr_quads *quads, const sr_sprite *sprite, const sr_look *look, int level);

/* How their texture or pattern is read, from the dearest way to the cheapest. */
typedef enum { SR_ALL_MIPS, SR_FIRST_MIP, SR_NEAREST_MIP, SR_NEAREST_FINE, SR_NEAREST_FIRST } sr_sampling;
sr_sampling sr_quads_sampling(const sr_quads *quads, const sr_look *look);
