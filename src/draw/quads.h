/* Marks as GL draws them. */
#pragma once

#include "draw/look.h"
#include "draw/marks.h"
#include "draw/shot.h"

/* A vertex is a row of these four-number attributes, less those that its shot and look have no use for. */
typedef enum {
    SR_CORNER,   /* x and y in the layer's pixels, then in the figure's own coordinates */
    SR_COLOR_OF, /* the mark's */
    SR_DETAILS, /* the widths of the figure's edge in one unit of it, along each axis; mip level; samples of the shutter
                 */
    SR_LENS,    /* the sweep in the figure's coordinates; how much of it is a bokeh disc; that disc's rim */
    SR_DISTANCE, /* depth, and one over `soft` */
    SR_OWN,      /* and the next: the figure's own numbers */
    SR_ATTRIBUTES = SR_OWN + SR_OWN_NUMBERS / 4
} sr_attribute;

/* Four vertices each. */
typedef struct {
    SR_ARRAY(sr_rgba) attributes;
    unsigned layout; /* a bit for each attribute */
    size_t count;
    sr_rect bounds;            /* in the layer's pixels */
    float farthest;            /* that an object could be and still matter */
    bool swept, defocused;     /* any of them */
    SR_ARRAY(sr_rect) reaches; /* of each quad, at level 0 */
} sr_quads;

void sr_quads_clear(sr_quads *quads, const sr_shot *shot, const sr_look *look);
void sr_quads_add(sr_quads *quads, const sr_mark *mark, const sr_look *look, int level);
