/* Marks as GL draws them, each in a layer no finer than its detail needs. */
#pragma once

#include "draw/marks.h"

typedef struct {
    float x, y, at[2]; /* in the layer's pixels; in the figure's own coordinates */
    float color[4];
    float pixels[2], mip, unused;
} sr_vertex;

/* Four vertices each. */
typedef struct {
    SR_ARRAY(sr_vertex) vertices;
    sr_rect bounds; /* in the layer's pixels */
} sr_quads;

enum { SR_STRENGTH_STEPS = 24 };

/* The pixels across that a look needs, by how strongly a mark is drawn. */
typedef struct {
    float pixels[SR_STRENGTH_STEPS];
} sr_needs;

void sr_needs_work_out(sr_needs *needs, const sr_look *look, sr_quality quality);
/* The coarsest level that does the mark justice. */
int sr_mark_level(const sr_mark *mark, const sr_needs *needs);
/* One level for marks that must be drawn in order. */
int sr_marks_level(const sr_marks *marks, const sr_needs *needs);

/* All the pixels of a layer at that level. */
sr_rect sr_level_rect(sr_grid frame, int level);

void sr_quads_add(sr_quads *quads, const sr_mark *mark, const sr_look *look, int level);
