/* Random expressions. Folding is scalar code, so agreeing with it at each vector width makes the widths agree. */
#include "harness.h"

#include "value/noise.h"

#include <stdlib.h>
#include <string.h>

BENCH_SUITE(value_properties);

enum { EXPRESSIONS = 1500, FOLDED_LANES = 6 };

static size_t below(uint32_t *state, size_t limit)
{
    return sr_mix(++*state) % limit;
}

static const char *random_expression(uint32_t *state, int depth)
{
    static const char *const leaves[] = {"t",
                                         "source_alpha",
                                         "position.x",
                                         "life",
                                         "clamp(position.y, -2, 3)",
                                         "mix(0.1, 7, source_alpha)",
                                         "0",
                                         "1",
                                         "2",
                                         "(-1)",
                                         "(-3)",
                                         "0.5",
                                         "0.3",
                                         "17",
                                         "1e30",
                                         "1e-30"};
    /* Each ~ becomes an operand. */
    static const char *const shapes[] = {"(~ + ~)",   "(~ - ~)",        "(~ * ~)",        "(~ / ~)",
                                         "(~ % ~)",   "(~ ^ ~)",        "(~ < ~)",        "(~ >= ~)",
                                         "(~ == ~)",  "(~ and ~)",      "if(~, ~, ~)",    "min(~, ~)",
                                         "max(~, ~)", "clamp(~, ~, ~)", "mix(~, ~, ~)",   "smoothstep(~, ~, ~)",
                                         "abs(~)",    "floor(~)",       "round(~)",       "sqrt(~)",
                                         "exp(~)",    "log(~)",         "sin(~)",         "tan(~)",
                                         "acos(~)",   "atan2(~, ~)",    "length([~, ~])", "blackbody(~ * 999).g"};
    if (depth == 0 || below(state, 6) == 0)
        return leaves[below(state, SR_COUNT(leaves))];
    const char *text = "", *shape = shapes[below(state, SR_COUNT(shapes))];
    for (const char *gap; (gap = strchr(shape, '~')); shape = gap + 1)
        text = sr_arena_printf(bench.scope.arena, "%s%.*s%s", text, (int)(gap - shape), shape,
                               random_expression(state, depth - 1));
    return sr_arena_printf(bench.scope.arena, "%s%s", text, shape);
}

static void scatter_inputs(uint32_t *state)
{
    static const float awkward[] = {0, 1, 2, 0.5f, 3, 1e-38f, 3e38f};
    const sr_input inputs[] = {SR_IN_T, SR_IN_LIFE, SR_IN_POSITION, SR_IN_POSITION + 1, SR_IN_SOURCE_ALPHA};
    for (size_t i = 0; i < SR_COUNT(inputs); i++)
        for (int lane = 0; lane < SR_BLOCK; lane++) {
            float x = below(state, 2) ? awkward[below(state, SR_COUNT(awkward))] : (float)below(state, 4000) / 999;
            if (inputs[i] == SR_IN_SOURCE_ALPHA)
                x = fminf(x, 1);
            else if (inputs[i] >= SR_IN_POSITION && below(state, 2))
                x = -x;
            bench.input[inputs[i]][lane] = x;
        }
    bench.input[SR_IN_LIFE][SR_BLOCK - 1] = INFINITY;
    bench.input[SR_IN_POSITION][SR_BLOCK - 2] = NAN;
}

/* Params hide the inputs of the same names, which makes the same text constant. */
static void check_folded(const char *text, int lane, float evaluated)
{
    bench_params(sr_arena_printf(bench.scope.arena, "{t: %.9g, life: %.9g, source_alpha: %.9g, position: [%.9g, %.9g]}",
                                 bench.input[SR_IN_T][lane], bench.input[SR_IN_LIFE][lane],
                                 bench.input[SR_IN_SOURCE_ALPHA][lane], bench.input[SR_IN_POSITION][lane],
                                 bench.input[SR_IN_POSITION + 1][lane]));
    sr_value folded;
    const bool finite = bench_try(text, &folded);
    const bool undefined = strstr(bench.error.message, "no number") != NULL;
    if (finite ? folded.low[0] != evaluated : undefined ? evaluated != 0 : !isinf(evaluated))
        cr_assert_fail("%s evaluates to %.9g in lane %d, but folds to %.9g %s", text, evaluated, lane,
                       finite ? folded.low[0] : NAN, bench.error.message);
    bench.scope.param_count = 0;
}

static void check_width(const char *isa, uint32_t state)
{
    setenv("SPARKREEL_ISA", isa, 1);
    for (int round = 0; round < EXPRESSIONS; round++) {
        const char *text = random_expression(&state, 1 + round % 4);
        scatter_inputs(&state);
        sr_value value;
        if (!bench_try(text, &value)) {
            cr_assert(strstr(bench.error.message, "comes to"), "%s: %s", text, bench.error.message);
            continue;
        }
        float evaluated[FOLDED_LANES];
        memcpy(evaluated, bench.out[0], sizeof evaluated);
        for (int lane = 0; lane < FOLDED_LANES; lane++)
            check_folded(text, lane, evaluated[lane]);
    }
    bench_run("noise(t - 0.375, -0.28125 + age, 1 - 0.65625)");
    for (int lane = 0; lane < SR_BLOCK; lane++)
        cr_assert_eq(bench.out[0][lane], sr_noise((bench.input[SR_IN_T][lane] - 0.375f) + 0.375f,
                                                  bench.input[SR_IN_AGE][lane], 1, bench.block.seed));
}

Test(value_properties, evaluation_equals_folding_and_stays_in_bounds_at_base_width)
{
    check_width("base", 1U << 28);
}

Test(value_properties, evaluation_equals_folding_and_stays_in_bounds_at_avx2)
{
    check_width("avx2", 2U << 28);
}

Test(value_properties, evaluation_equals_folding_and_stays_in_bounds_at_the_widest)
{
    check_width("", 3U << 28);
}

Test(value_properties, noise_has_a_mean_of_0_and_a_deviation_of_a_third)
{
    enum { SAMPLES = 4000 };
    double sum = 0, squares = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const uint32_t key = sr_mix(i);
        const float value =
            sr_noise(20 * sr_random(key, 1) - 10, 20 * sr_random(key, 2) - 10, 20 * sr_random(key, 3) - 10, 5);
        sum += value;
        squares += value * value;
    }
    cr_expect_float_eq(sum / SAMPLES, 0, 0.03);
    cr_expect_float_eq(sqrt(squares / SAMPLES), 0.33, 0.06);
}
