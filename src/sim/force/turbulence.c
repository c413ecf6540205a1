#include "sim/force/force.h"

#include "value/curl_noise.h"

typedef struct {
    sr_value strength, drift;
    double evolve, scale, roughness;
    int64_t octaves, seed;
    bool flat;
} turbulence;

static const sr_key keys[] = {
    {"strength", SR_NUMBER, offsetof(turbulence, strength), SR_EACH_TICK, .unit = "m/s^2", .preset = "1",
     .pixel_preset = "300",
     .help = "its typical acceleration. With strong drag, particles ride the swirls at strength / drag"},
    {"scale", SR_REAL, offsetof(turbulence, scale), .unit = "m", .preset = "1", .pixel_preset = "200", .min = 1e-6,
     .max = 1e9, .help = "the size of the largest swirls"},
    {"octaves", SR_INTEGER, offsetof(turbulence, octaves), .preset = "2", .min = 1, .max = 8,
     .help = "sizes of swirl, each half the last"},
    {"roughness", SR_REAL, offsetof(turbulence, roughness), .preset = "0.6", .max = 2,
     .help = "the strength of each size against the last"},
    {"drift", SR_VECTOR, offsetof(turbulence, drift), SR_AT_LOAD, .unit = "m/s", .preset = "[0, 0, 0]",
     .help = "carries the swirls along"},
    {"evolve", SR_REAL, offsetof(turbulence, evolve), .unit = "1/s", .preset = "0.3",
     .help = "how fast they change; 0 freezes them"},
    {"flat", SR_FLAG, offsetof(turbulence, flat), .preset = "false", .pixel_preset = "true",
     .help = "swirl in the xy plane only"},
    {"seed", SR_INTEGER, offsetof(turbulence, seed), .preset = "0",
     .help = "emitters of one effect ride the same swirls unless their seeds differ"},
    {0},
};

/* A field with no sources or sinks, so that particles swirl without gathering. The curl of a noise times a fixed
 * axis is its slope across that axis, turned a quarter, and two such terms reach every direction. */
typedef struct {
    sr_basis frame; /* its z is that axis */
    sr_vec shift;
    float frequency, slide, gain;
    uint32_t seed;
} curl_term;

SR_KERNEL(add_curl_term,
          (curl_term term, const sr_lanes *restrict carried, const float *restrict t, const float *restrict strength,
           int lanes, sr_force_sum *restrict total),
          (term, carried, t, strength, lanes, total))
{
    _Alignas(64) sr_lanes place[3], slope[2];
    for (int i = 0; i < lanes; i++) {
        sr_vec at = sr_madd(term.shift, sr_unrotate(term.frame, SR_LANE(carried, i)), term.frequency);
        /* Each term slides along its own axis, so that their sum changes instead of travelling. */
        at.z += t[i] * term.slide;
        SR_SET_LANE(place, i, at);
    }
    for (int i = 0; i < lanes; i++) {
        const sr_noise_sample noise = sr_noise_xy_gradient(place[0][i], place[1][i], place[2][i], term.seed);
        slope[0][i] = noise.dx;
        slope[1][i] = noise.dy;
    }
    for (int i = 0; i < lanes; i++)
        SR_ACCELERATE(total, i,
                      sr_scale(sr_madd(sr_scale(term.frame.x, slope[1][i]), term.frame.y, -slope[0][i]),
                               strength[i] * term.gain));
}

/* The field at the times `t`. In a loop, it has `share` of a mix with the field of a period before or after. */
SR_INLINE void add_field(const turbulence *self, const sr_block *block, const float *t, const float *share,
                         const float *strength, sr_force_sum *total)
{
    static const sr_vec axes[] = {{0, 0, 1}, {0.866025f, 0.5f, 0}, {-0.5f, 0.866025f, 0}};
    _Alignas(64) sr_lanes carried[3], faded;
    const int lanes = block->lanes;
    const sr_vec drift = sr_vec_of(self->drift.low);
    SR_INDEPENDENT
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(carried, i, sr_madd(SR_INPUT_LANE(block, SR_IN_POSITION, i), drift, -t[i]));

    const int terms = self->flat ? 1 : 2;
    float frequency = (float)(1 / self->scale), weight = 1, power = 0;
    for (int octave = 0; octave < self->octaves; octave++)
        power = power * (float)(self->roughness * self->roughness) + (float)terms;
    for (int octave = 0; octave < self->octaves; octave++) {
        const float slide = (float)self->evolve * (float)(octave + 1);
        const float gap_squared =
            (slide * slide + sr_dot(drift, drift) * frequency * frequency) * block->period * block->period;
        for (int i = 0; share && i < lanes; i++)
            faded[i] = strength[i] * sr_crossfade_weight(share[i], gap_squared);
        for (int term = 0; term < terms; term++) {
            const uint32_t seed = sr_hash(sr_hash(block->seed, (uint32_t)self->seed), (uint32_t)(octave * 2 + term));
            const curl_term next = {.frame = sr_basis_around(axes[term ? 1 + octave % 2 : 0]),
                                    .shift = {sr_random(seed, 1), sr_random(seed, 2), sr_random(seed, 3)},
                                    .frequency = frequency,
                                    .slide = slide,
                                    .gain = weight / sqrtf(power),
                                    .seed = seed};
            add_curl_term(next, (const sr_lanes *)carried, t, share ? faded : strength, lanes, total);
        }
        frequency *= 2;
        weight *= (float)self->roughness;
    }
}

SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_force_sum *total), (settings, motion, total))
{
    const turbulence *self = settings;
    const sr_block block = motion->block;
    _Alignas(64) sr_lanes strength;
    sr_force_strength(&self->strength, motion, total, &strength);
    int felt = 0;
    for (int i = 0; i < block.lanes; i++)
        felt |= strength[i] != 0;
    if (!felt)
        return;
    if (block.period == 0 || (self->evolve == 0 && sr_value_is(&self->drift, 0))) {
        add_field(self, &block, block.input[SR_IN_T], NULL, strength, total);
        return;
    }
    _Alignas(64) sr_lanes t = {0}, share = {0};
    for (int earlier = 0; earlier < 2; earlier++) {
        for (int i = 0; i < block.lanes; i++) {
            const float within = sr_wrap_time(block.input[SR_IN_T][i], block.period);
            t[i] = earlier ? within - block.period : within;
            share[i] = earlier ? within / block.period : 1 - within / block.period;
        }
        add_field(self, &block, t, share, strength, total);
    }
}

const sr_force_kind sr_force_turbulence = {
    {"turbulence", "swirling air: curl noise in several sizes", keys, sizeof(turbulence)},
    add,
    SR_READS_VECTOR(SR_IN_POSITION) | SR_READS(SR_IN_T)};
