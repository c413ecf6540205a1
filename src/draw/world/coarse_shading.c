#include "draw/world/coarse_shading.h"

/* With fewer, the samples would save nothing. */
enum { FEWEST_LANES = 48 };

typedef int64_t span_mask __attribute__((vector_size(sizeof(sr_span))));

/* A span runs from its own first lane to the next one's, which past the last is extrapolated. */
SR_INLINE float sample_of(const float *column, int span, int lanes)
{
    return span * SR_SPAN < lanes ? column[(ptrdiff_t)span * SR_SPAN] : 2 * column[lanes - 1] - column[lanes - 2];
}

SR_PUBLIC_KERNEL(sr_coarse_measure, (sr_fragments *restrict self, bool exact), (self, exact))
{
    const int lanes = self->lanes;
    for (int span = 0; span < lanes / SR_SPAN; span++) {
        self->extent[span] = INFINITY;
        if (exact || lanes < FEWEST_LANES)
            continue;
        float length = 0;
        sr_span off = {0};
        for (int axis = 0; axis < 3; axis++) {
            const float *own = self->position[axis] + (ptrdiff_t)span * SR_SPAN;
            const float way = sample_of(self->position[axis], span + 1, lanes) - *own;
            const sr_span aside = *(const sr_span *)own - *own - way * (SR_SPAN_PLACES / SR_SPAN);
            length += way * way;
            off += aside * aside;
        }
        /* Each must lie within a pixel of its place on the line. */
        const span_mask near = (span_mask)(off * (SR_SPAN * SR_SPAN) <= length);
        if ((near[0] & near[1] & near[2] & near[3]) == -1)
            self->extent[span] = length;
    }
}

typedef struct {
    _Alignas(64) sr_lanes in[SR_MOST_COARSE_INPUTS], out[SR_MOST_COARSE_OUTPUTS];
} packed_columns;

static void find_packed(const sr_coarse_term *term, packed_columns *packed, int lanes)
{
    const float *in[SR_MOST_COARSE_INPUTS];
    for (int i = 0; i < SR_MOST_COARSE_INPUTS; i++)
        in[i] = term->in[i] ? packed->in[i] : NULL;
    term->find(term->context, in, lanes, (float *[]){packed->out[0], packed->out[1]});
}

SR_INLINE void interpolate(const sr_coarse_term *term, packed_columns *restrict packed, int lanes)
{
    const int spans = lanes / SR_SPAN, samples = (spans / SR_SPAN + 1) * SR_SPAN;
    for (int i = 0; i < SR_MOST_COARSE_INPUTS && term->in[i]; i++) {
        for (ptrdiff_t span = 0; span < spans; span++)
            packed->in[i][span] = term->in[i][span * SR_SPAN];
        *(sr_span *)(packed->in[i] + spans) = sample_of(term->in[i], spans, lanes) - (sr_span){0};
    }
    find_packed(term, packed, samples);
    for (int i = 0; i < SR_MOST_COARSE_OUTPUTS && term->out[i]; i++) {
        const float *found = packed->out[i];
        sr_span *out = (sr_span *)term->out[i];
        for (int span = 0; span < spans; span++)
            out[span] = found[span] + (found[span + 1] - found[span]) * (SR_SPAN_PLACES / SR_SPAN);
    }
}

SR_INLINE void refine(const sr_coarse_term *term, packed_columns *restrict packed, const int *spans, int count)
{
    for (int i = 0; i < SR_MOST_COARSE_INPUTS && term->in[i]; i++)
        for (int k = 0; k < count; k++)
            ((sr_span *)packed->in[i])[k] = ((const sr_span *)term->in[i])[spans[k]];
    find_packed(term, packed, count * SR_SPAN);
    for (int i = 0; i < SR_MOST_COARSE_OUTPUTS && term->out[i]; i++)
        for (int k = 0; k < count; k++)
            ((sr_span *)term->out[i])[spans[k]] = ((const sr_span *)packed->out[i])[k];
}

SR_PUBLIC_KERNEL(sr_coarse_evaluate, (const sr_fragments *self, const sr_coarse_term *term), (self, term))
{
    const int spans = self->lanes / SR_SPAN;
    float coarseness[SR_BLOCK / SR_SPAN];
    int count = 0;
    for (int span = 0; span < spans; span++) {
        const sr_vec way = sr_sub(SR_LANE(self->position, span * SR_SPAN), term->apex);
        coarseness[span] =
            self->extent[span] / (term->reach * term->reach + term->widening * term->widening * sr_dot(way, way));
        count += coarseness[span] < 1;
    }
    if (2 * count < spans) {
        term->find(term->context, term->in, self->lanes, term->out);
        return;
    }
    packed_columns packed;
    interpolate(term, &packed, self->lanes);
    int rough[SR_BLOCK / SR_SPAN];
    /* Two samples may agree because a peak lies between them, but then their neighbours do not. */
    float changes[SR_BLOCK / SR_SPAN + 2];
    for (int span = 0; span < spans; span++)
        changes[span + 1] = fabsf(packed.out[0][span + 1] - packed.out[0][span]);
    changes[0] = changes[spans + 1] = 1e30f;
    count = 0;
    for (int span = 0; span < spans; span++) {
        const float change = sr_max(changes[span + 1], sr_min(changes[span], changes[span + 2]));
        rough[count] = span;
        count += !((coarseness[span] < 1) & (change * coarseness[span] <= term->tolerance));
    }
    if (count)
        refine(term, &packed, rough, count);
}
