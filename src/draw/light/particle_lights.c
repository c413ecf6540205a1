/* The light that one stream's particles cast. */
#include "draw/light/lighting.h"

/* About so many particles stand for a crowd: the bright ones, and a sample of the rest. */
enum { SAMPLE = 256, LUCK_SALT = 0x11687 };

/* A part of a stream gets a lamp of its own only for this share of the stream's light. */
#define LEAST_SHARE 0.004f

typedef struct {
    _Alignas(64) sr_lanes light[3], radius; /* black for a particle that does not count */
    sr_lanes luck;                          /* it is sampled if it has at least this share of the light */
} emissions;

SR_KERNEL(find_emission,
          (const sr_emission *emission, float scale, bool linear, const sr_sample *restrict sample,
           emissions *restrict out),
          (emission, scale, linear, sample, out))
{
    const sr_block *block = &sample->block;
    const sr_lane_uint *key = (const sr_lane_uint *)block->input[SR_IN_KEY];
    const int lanes = block->lanes;
    sr_lanes intensity, reach, own_color[3];
    sr_eval(&emission->intensity, block, &intensity);
    for (int i = 0; i < lanes; i++) {
        reach[i] = sqrtf(sample->size[0][i] * sample->size[1][i]) / scale;
        out->radius[i] = reach[i] / 2;
    }
    if (emission->reach.width)
        sr_eval(&emission->reach, block, &reach);
    if (emission->radius.width)
        sr_eval(&emission->radius, block, &out->radius);
    if (emission->color.width)
        sr_eval(&emission->color, block, own_color);
    const sr_lanes *color = emission->color.width ? (const sr_lanes *)own_color : sample->color;
    for (int i = 0; i < lanes; i++) {
        const float far = reach[i] * scale, power = sample->shown[i] * intensity[i] * sample->alpha[i] * far * far;
        const sr_vec light = sr_scale(sr_color_light(SR_LANE(color, i), linear), power);
        out->radius[i] *= scale;
        out->luck[i] = sr_random(key[i], LUCK_SALT) / SAMPLE;
        SR_SET_LANE(out->light, i,
                    sr_select_vec(sr_light_counts(SR_LANE(sample->position, i), light, out->radius[i]), light,
                                  (sr_vec){0, 0, 0}));
    }
}

/* Sums the light in birth order, and lists whatever could be sampled by the sum so far, its luck as `urgency`. */
static sr_vec list_candidates(sr_particle_lights *self, bool linear)
{
    double red = 0, green = 0, blue = 0;
    emissions lit = {0};
    for (const sr_slice *slice = self->slices; slice < self->slices + self->slice_count; slice++) {
        sr_sample sample;
        if (!sr_slice_sample(slice, &sample))
            continue;
        find_emission(self->emission, slice->source->instance->scale, linear, &sample, &lit);
        const sr_lane_uint *key = (const sr_lane_uint *)sample.block.input[SR_IN_KEY];
        for (int i = 0; i < slice->batch->count; i++) {
            const sr_vec light = SR_LANE(lit.light, i);
            red += light.x;
            green += light.y;
            blue += light.z;
            if (sr_light_weight(light) > lit.luck[i] * (red + green + blue))
                SR_PUSH(self->clusters,
                        (sr_cluster){sr_cluster_key(SR_LANE(sample.block.input + SR_IN_ORIGIN, i), sr_mix(key[i])),
                                     SR_LANE(sample.position, i), light, lit.radius[i] * lit.radius[i],
                                     .urgency = lit.luck[i]});
        }
    }
    return (sr_vec){(float)red, (float)green, (float)blue};
}

void sr_particle_lights_gather(sr_particle_lights *self, const sr_view *view, bool linear)
{
    const sr_vec total = list_candidates(self, linear);
    sr_cluster *items = self->clusters.items;
    sr_vec sampled = {0, 0, 0};
    size_t kept = 0;
    for (size_t i = 0; i < self->clusters.count; i++) {
        /* A dim particle stands for others, and fades into the sample instead of popping into it. */
        sr_cluster one = items[i];
        const float share = sr_light_weight(one.light) / sr_light_weight(total);
        const float presence = sr_clamp(2 - 2 * one.urgency / share, 0, 1), chance = sr_min(share * SAMPLE * 0.75f, 1);
        if (!(presence > 0 && share > 1e-12f))
            continue;
        one.light = sr_scale(one.light, presence / chance);
        one.urgency = 0;
        sampled = sr_add(sampled, one.light);
        items[kept++] = one;
    }
    self->clusters.count = kept;
    if (!kept)
        return;
    const sr_vec exact = {total.x / sr_max(sampled.x, 1e-30f), total.y / sr_max(sampled.y, 1e-30f),
                          total.z / sr_max(sampled.z, 1e-30f)};
    for (size_t i = 0; i < kept; i++)
        items[i].light = sr_mul(items[i].light, sr_select_vec(sr_light_weight(exact) < 1e9f, exact, (sr_vec){1, 1, 1}));
    self->root = sr_clusters_join(&self->clusters, sr_light_weight(total) * LEAST_SHARE, view);
}
