/* The scalar operations that values are made of. The evaluator and constant folding both expand this one table,
 * so they cannot disagree. No result depends on the sign of a zero or the bits of a NaN. */
#pragma once

#include "value/noise.h"
#include "value/texel.h"

#include <stdbool.h>

typedef struct sr_music_probe sr_music_probe;

/* What an operation has beside its operands. */
typedef struct {
    const float *table;
    int32_t last;  /* the table's last index */
    uint32_t word; /* a salt, a channel, or an input's number */
    union {
        const sr_image *image;
        const sr_music_probe *music;
    };
} sr_immediate;

/* X(name, result), in terms of the operands a, b and c, `immediate`, and the block's `seed` and `period`. */
#define SR_OPERATIONS(X)                                                                   \
    X(COPY, a)                                                                             \
    X(ADD, (a + b))                                                                        \
    X(SUBTRACT, (a - b))                                                                   \
    X(MULTIPLY, (a * b))                                                                   \
    X(DIVIDE, sr_divide(a, b))                                                             \
    X(MODULO, sr_clamp(a - b * sr_floor(a / b), sr_min(b, 0), sr_max(b, 0)))               \
    X(POWER, sr_power(a, b))                                                               \
    X(MIN, sr_min(a, b))                                                                   \
    X(MAX, sr_max(a, b))                                                                   \
    X(CLAMP, sr_clamp(a, b, c))                                                            \
    X(CONFINE, sr_clamp(isnan(a) ? 0 : a, b, c))                                           \
    X(MIX, sr_mix_exactly(a, b, c))                                                        \
    X(RAMP, a >= c ? 1 : sr_clamp(sr_divide(a - b, c - b), 0, 1))                          \
    X(SMOOTH, sr_min(sr_smoothstep(a), 1))                                                 \
    X(LESS, a < b ? 1.0f : 0.0f)                                                           \
    X(AT_MOST, a <= b ? 1.0f : 0.0f)                                                       \
    X(EQUAL, a == b ? 1.0f : 0.0f)                                                         \
    X(SELECT, a != 0 ? b : c)                                                              \
    X(ABS, fabsf(a))                                                                       \
    X(FLOOR, sr_floor(a))                                                                  \
    X(SQRT, sqrtf(a))                                                                      \
    X(EXP, sr_exp(a))                                                                      \
    X(LOG, sr_logarithm(a))                                                                \
    X(SIN, sr_clamp(sr_sin(a), -1, 1))                                                     \
    X(COS, sr_clamp(sr_cos(a), -1, 1))                                                     \
    X(ATAN2, sr_clamp(sr_atan2(a, b), -SR_PI, SR_PI))                                      \
    X(TO_SRGB, sr_encode_srgb(a))                                                          \
    X(NOISE, sr_noise_off_lattice(a, b, c, seed))                                          \
    X(WRAP, sr_wrap_time(a, period))                                                       \
    X(CLIP_TIME, a) /* the evaluator asks the block's clock */                             \
    X(MUSIC, 0)     /* and for this, value/music.h */                                      \
    X(PERIOD, period)                                                                      \
    X(CROSSFADE, sr_crossfade_weight(a, b))                                                \
    X(RANDOM, sr_random(sr_bits(a), immediate.word))                                       \
    X(RANDOM_EACH, sr_random(sr_bits(a), sr_hash(immediate.word, (uint32_t)sr_to_int(b)))) \
    X(RANDOM_SHARED, sr_random(sr_mix(seed), immediate.word))                              \
    X(SAMPLE, sr_image_sample(immediate.image, immediate.word, a, b))                      \
    X(FETCH, immediate.table[sr_table_index(a, immediate)])                                \
    X(SEARCH, immediate.table[sr_table_index(a + b, immediate)] <= c ? a + b : a)

#define SR_OPERATION_NAME(name, result) SR_OP_##name,
typedef enum { SR_OP_INPUT, SR_OPERATIONS(SR_OPERATION_NAME) } sr_operation;

/* Adding 0 turns -0 into 0. */
SR_INLINE float sr_divide(float a, float b)
{
    return a / (b + 0.0f);
}

/* Exact at both ends, whatever the other end is, and never beyond them for a share within 0..1. */
SR_INLINE float sr_mix_exactly(float a, float b, float share)
{
    const float between = share == 0 ? a : sr_lerp(a, b, share);
    return share == 1 ? b : between;
}

/* Whole exponents below 2^SR_WHOLE_POWER_BITS are done by squaring, so that 10^3 is exactly 1000. */
enum { SR_WHOLE_POWER_BITS = 4 };

SR_INLINE bool sr_is_small_whole(float exponent)
{
    return (sr_round(exponent) == exponent) & (fabsf(exponent) < (float)(1 << SR_WHOLE_POWER_BITS));
}

SR_INLINE float sr_whole_power(float base, float exponent)
{
    const int32_t bits = sr_to_int(fabsf(exponent));
    float product = 1;
    for (int bit = 0; bit < SR_WHOLE_POWER_BITS; bit++) {
        product *= bits & (1 << bit) ? base : 1;
        base *= base;
    }
    return exponent < 0 ? sr_divide(1, product) : product;
}

SR_INLINE float sr_power(float base, float exponent)
{
    const float magnitude = fabsf(base), half = exponent / 2;
    const float of_zero = exponent < 0 ? INFINITY : 0;
    const float general = sr_exp2(sr_clamp(exponent, -1e30f, 1e30f) * sr_log2(magnitude));
    const float size = magnitude == 0 ? of_zero : general;
    const float if_whole = sr_round(half) == half ? size : -size;
    const float of_negative = sr_round(exponent) == exponent ? if_whole : NAN;
    const float signed_power = base < 0 ? of_negative : size;
    const float defined = isunordered(base, exponent) ? NAN : signed_power;
    const float whole = sr_whole_power(base, exponent);
    return sr_is_small_whole(exponent) ? whole : defined;
}

SR_INLINE float sr_logarithm(float x)
{
    const float undefined = x == 0 ? -INFINITY : NAN;
    return x > 0 ? sr_log2(x) * 0.69314718f : undefined;
}

SR_INLINE float sr_encode_srgb(float light)
{
    return light >= 1 ? 1 : sr_clamp(sr_linear_to_srgb(sr_max(light, 0)), 0, 1);
}

/* Gradient noise is 0 on its lattice, which is just where noise(id) would look. */
SR_INLINE float sr_noise_off_lattice(float x, float y, float z, uint32_t seed)
{
    return sr_clamp(sr_noise(x + 0.375f, y + 0.28125f, z + 0.65625f, seed), -1, 1);
}

SR_INLINE int32_t sr_table_index(float place, sr_immediate immediate)
{
    return (int32_t)sr_clamp(place, 0, (float)immediate.last);
}

/* With a constant `operation`, only its own arithmetic is left. */
SR_INLINE float sr_operate(sr_operation operation, float a, float b, float c, sr_immediate immediate, uint32_t seed,
                           float period)
{
#define SR_OPERATION_CASE(name, result) \
    case SR_OP_##name:                  \
        return result;
    switch (operation) {
        SR_OPERATIONS(SR_OPERATION_CASE)
    default:
        return 0;
    }
}
