/* Filters and sorting, against formulas and qsort. */
#include "base/hash.h"
#include "draw/image/prefilter.h"
#include "draw/image/resample.h"
#include "draw/image/sort_keys.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { SIDE = 32 };

static float quadratic(float x, float y)
{
    return 1 + 0.3f * x - 0.2f * y + 0.01f * x * x + 0.02f * x * y;
}

Test(images, enlarging_reproduces_a_quadratic)
{
    static sr_rgba small[SIDE * SIDE], large[SIDE * SIDE];
    for (int level = 1; level < SR_LEVELS; level++) {
        const sr_layer from = {{-4, -4, SIDE - 4, SIDE - 4}, small, SIDE}, onto = {{0, 0, SIDE, SIDE}, large, SIDE};
        const float scale = (float)(1 << level);
        for (int y = from.rect.y0; y < from.rect.y1; y++)
            for (int x = from.rect.x0; x < from.rect.x1; x++)
                *sr_layer_at(&from, x, y) = (sr_rgba){quadratic((float)x + 0.5f, (float)y + 0.5f)};
        sr_layer_fill(&onto, (sr_rgba){0});
        sr_layer_composite(&onto, &from, level, false);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                cr_assert_float_eq((*sr_layer_at(&onto, x, y))[0],
                                   quadratic(((float)x + 0.5f) / scale, ((float)y + 0.5f) / scale), 1e-4);
    }
}

/* A box of one pixel tiles the plane, so pixels at any phase sum to the picture's light. */
Test(images, a_prefiltered_picture_keeps_its_light_at_every_phase)
{
    enum { PIXELS = 5, FINER = 4, BORDER = 4, WIDE = PIXELS * FINER + 2 * BORDER };
    static sr_rgba source[SIDE * SIDE], filtered[WIDE * WIDE];
    double mean = 0, sums[FINER][FINER] = {0};
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        source[i][0] = sr_random(i, 1);
        mean += source[i][0] / (SIDE * SIDE);
    }
    const sr_prefilter_axis axis = {PIXELS * FINER, BORDER, 1.0f / PIXELS};
    sr_prefilter(filtered, &(sr_layer){{0, 0, SIDE, SIDE}, source, SIDE}, axis, axis);
    for (int i = 0; i < WIDE * WIDE; i++)
        sums[i / WIDE % FINER][i % FINER] += filtered[i][0];
    for (int i = 0; i < FINER * FINER; i++)
        cr_expect_float_eq(sums[i / FINER][i % FINER] / (PIXELS * PIXELS), mean, 1e-3);
}

static int rising(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

Test(images, keys_sort_stably_as_their_floats_do)
{
    for (uint32_t count = 1; count < 5000; count = count * 3 + 1) {
        sr_sort_keys order = {0};
        uint64_t *keys = sr_sort_keys_start(&order, count), *expected = sr_alloc(count, sizeof *expected);
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t step = sr_hash(i, count) % 300;
            keys[i] = sr_sort_key(sr_rising_key(((float)step - 150.5f) * 0.37f), i);
            expected[i] = (uint64_t)step << 32 | i;
        }
        qsort(expected, count, sizeof *expected, rising);
        sr_sort_by_keys(&order);
        for (size_t i = 0; i < count; i++)
            cr_assert_eq(sr_sorted_index(&order, i), (uint32_t)expected[i]);
        free(order.items);
        free(expected);
    }
}
