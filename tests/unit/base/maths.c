#include "base/maths.h"

#include <criterion/criterion.h>

enum { STEPS = 100000 };

/* The largest error over low..high: relative where the true result exceeds `scale`, and in units of it elsewhere. */
static double worst_error(float (*ours)(float), double (*exact)(double), double low, double high, double scale)
{
    double worst = 0;
    for (int i = 0; i <= STEPS; i++) {
        const float x = (float)(low + (high - low) * i / STEPS);
        const double error = fabs(ours(x) - exact(x)) / fmax(fabs(exact(x)), scale);
        worst = isnan(error) ? INFINITY : fmax(worst, error);
    }
    return worst;
}

Test(maths, sines_match_libm)
{
    cr_expect_lt(worst_error(sr_sin, sin, -7, 7, 1), 1e-6);
    cr_expect_lt(worst_error(sr_cos, cos, -7, 7, 1), 1e-6);
    cr_expect_lt(worst_error(sr_sin, sin, -1000, 1000, 1), 2e-4);
    cr_expect(sr_sin_turns(0.25f) == 1 && sr_sin_turns(0.5f) == 0 && sr_cos_turns(0.25f) == 0 && sr_cos(0) == 1);
}

Test(maths, exponentials_and_logarithms_match_libm)
{
    cr_expect_lt(worst_error(sr_exp2, exp2, -126, 127, 0), 3e-7);
    cr_expect_lt(worst_error(sr_exp, exp, -10, 10, 0), 1e-6);
    cr_expect_lt(worst_error(sr_log2, log2, 1e-3, 4, 1e-3), 4e-7);
    cr_expect_lt(worst_error(sr_log2, log2, 4, 1e30, 0), 2e-7);
    cr_expect_float_eq(sr_pow(3, 2.5f), pow(3, 2.5), 1e-5);
}

Test(maths, rounding_matches_libm)
{
    cr_expect_eq(worst_error(sr_floor, floor, -50, 50, 1), 0);
    cr_expect_eq(worst_error(sr_floor, floor, -2e7, 2e7, 1), 0);
    cr_expect_eq(worst_error(sr_round, nearbyint, -50, 50, 1), 0);
    cr_expect(sr_to_int(NAN) == -(1 << 30) && sr_to_int(1e20f) == 1 << 30);
}

Test(maths, atan2_matches_libm_all_round)
{
    for (int i = 0; i < 2000; i++) {
        const float x = (float)cos(i * 0.37) * (float)(i + 1), y = (float)sin(i * 0.37) * (float)(i + 1);
        cr_assert_float_eq(sr_atan2(y, x), atan2(y, (double)x), 6e-7);
    }
    cr_expect_eq(sr_atan2(0, 0), 0);
}

Test(maths, srgb_follows_its_definition_and_round_trips)
{
    cr_expect_float_eq(sr_srgb_to_linear(0.5f), pow(0.555 / 1.055, 2.4), 2e-7);
    for (int level = 0; level < 256; level++)
        cr_assert_float_eq(sr_linear_to_srgb(sr_srgb_to_linear((float)level / 255)) * 255, level, 1e-3);
}
