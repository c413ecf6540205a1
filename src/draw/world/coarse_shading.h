/* Coarse shading: what changes slowly over a surface, such as shadows and waves, is worked out at every eighth
 * fragment and interpolated. Fragments at an edge, or where it changes quickly after all, get values of their own. */
#pragma once

#include "draw/world/fragment_block.h"

enum { SR_MOST_COARSE_INPUTS = 6, SR_MOST_COARSE_OUTPUTS = 2 };

/* A function of a few columns of the fragments. */
typedef struct {
    void (*find)(const void *context, const float *const in[], int lanes, float *const out[]);
    const void *context;
    const float *in[SR_MOST_COARSE_INPUTS]; /* NULL after the last, as in `out` */
    float *out[SR_MOST_COARSE_OUTPUTS];
    /* Nothing is missed between samples that lie `reach` apart, plus `widening` for each unit from `apex`. */
    float reach, widening;
    sr_vec apex;
    /* The most by which the first outputs of samples so far apart may differ. The error falls with the square of their
     * distance, so nearer ones may differ by more. */
    float tolerance;
} sr_coarse_term;

/* Fills `extent` from the positions. If `exact`, nothing will be interpolated. */
void sr_coarse_measure(sr_fragments *self, bool exact);

/* Fills the term's outputs for all of the fragments. */
void sr_coarse_evaluate(const sr_fragments *self, const sr_coarse_term *term);
