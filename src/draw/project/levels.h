/* Chooses for each mark a layer no finer than its detail needs. */
#pragma once

#include "draw/figure/look.h"
#include "draw/project/sprite.h"
#include "draw/view/quality.h"

enum { SR_STRENGTH_STEPS = 24 };

/* The pixels across that a look needs, by how strongly a mark is drawn. */
typedef struct {
    float pixels[SR_STRENGTH_STEPS];
    float tolerance;
    const sr_look *look;
    bool cut; /* by objects, so that only blur lets it be reduced */
} sr_needs;

void sr_needs_work_out(sr_needs *needs, const sr_look *look, sr_quality quality, bool among_objects);
/* The coarsest level that does the mark justice. */
int sr_mark_level(const sr_mark *mark, const sr_needs *needs);
/* One level for marks that must be drawn in order. */
int sr_marks_level(const sr_marks *marks, const sr_needs *needs);
