#include "harness.h"

#include "value/program.h"
#include "value/vocabulary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

BENCH_SUITE(forms);

static float at_time(const char *text, double seconds)
{
    const sr_value value = bench_run(text);
    return sr_eval_at(&value, (sr_instant){seconds}).x;
}

static int lanes_equal_to(float x)
{
    int count = 0;
    for (int lane = 0; lane < SR_BLOCK; lane++)
        count += bench.out[0][lane] == x;
    return count;
}

Test(forms, a_list_draws_for_each_component_and_a_range_of_vectors_once)
{
    bench.key.type = SR_VECTOR;
    bench_run("[0..1, 0..1]");
    cr_expect(bench.out[0][0] != bench.out[1][0] && bench.out[2][0] == 0);
    bench_run("black..white");
    cr_expect(bench.out[0][0] == bench.out[2][0] && bench.out[0][0] != bench.out[0][1]);
}

Test(forms, pick_follows_its_weights)
{
    const sr_value value = bench_run("{pick: [9, 1, 2, 9], weights: [0, 3, 1, 0]}");
    cr_expect(value.low[0] == 1 && value.high[0] == 2);
    cr_expect_eq(lanes_equal_to(1) + lanes_equal_to(2), SR_BLOCK);
    cr_expect_float_eq(lanes_equal_to(1), 0.75 * SR_BLOCK, 3 * sqrt(SR_BLOCK * 0.75 * 0.25));
    bench_run("{pick: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]}");
    for (int option = 0; option < 20; option++)
        cr_expect_gt(lanes_equal_to((float)option), 0);
}

Test(forms, curves_pass_through_their_stops)
{
    bench_run("{over_life: [1, 3, 2]}");
    cr_expect(bench.out[0][32] == 2 && bench.out[0][64] == 3 && bench.out[0][96] == 2.5 && bench.out[0][255] == 2);
    cr_expect_eq(at_time("{over_time: {1: 4, 3: 8}}", 0), 4);
    cr_expect_eq(at_time("{over_time: {1: 4, 3: 8}, repeat: yes}", 5.5), 5);
    cr_expect_eq(at_time("{over_time: {0: 4, 1: 8}, ease: hold}", 0.999), 4);
    cr_expect_eq(at_time("{over_time: {0: 4, 1: 8}, ease: hold}", 1), 8);
    cr_expect_eq(at_time("{over_time: [{at: 0, value: 0, ease: hold}, {at: 2, value: 8, ease: in}]}", 1), 2);
    cr_expect_eq(at_time("{over_time: [{at: 1, value: 0}, {at: 1, value: 5}]}", 1), 5);
    cr_expect_eq(at_time("{over: t * 2, curve: {0: 0, 4: {value: t, ease: out}}}", 1), 0.75);
    /* The uniform Catmull-Rom midpoint is (-a + 9b + 9c - d) / 16. */
    cr_expect_eq(at_time("{over_time: {0: 1, 1: 2, 2: 8, 3: 3}, ease: spline}", 1.5), 86.0f / 16);
    const char *loop = "{over_time: {0: 1, 1: 2, 2: 8, 3: 1}, ease: spline, repeat: true}";
    cr_expect_eq(at_time(loop, 3.5), (-8 + 9 + 18 - 8) / 16.0f);
}

Test(forms, eases_follow_their_formulas_and_end_exactly)
{
    const struct {
        const char *name;
        double x, y;
    } cases[] = {
        {"smooth", 0.25, 0.15625},
        {"in_out", 0.25, 0.125},
        {"in_out_cubic", 0.75, 0.9375},
        {"in_expo", 0.5, 31.0 / 1023},
        {"in_back", 0.5, 2.70158 / 8 - 1.70158 / 4},
        {"out_elastic", 0.15, 1 + (exp2(8.5) - 1) / 1023},
        {"out_bounce", 0.2, 7.5625 * 0.04},
        {"out_bounce", 1.5 / 2.75, 0.75},
        {"out_bounce", 2.625 / 2.75, 0.984375},
    };
    const char *const curve = "{over_time: {0: %g, 1: %g}, ease: %s}";
    for (size_t i = 0; i < SR_COUNT(cases); i++)
        cr_expect_float_eq(at_time(sr_arena_printf(bench.scope.arena, curve, 0.0, 1.0, cases[i].name), cases[i].x),
                           cases[i].y, 1e-5, "%s", cases[i].name);
    for (const sr_ease *ease = sr_eases; ease->name; ease++) {
        const sr_value value = bench_run(sr_arena_printf(bench.scope.arena, curve, 0.7, 0.1, ease->name));
        cr_expect(bench.out[0][0] == 0.7f && bench.out[0][128] == 0.1f, "%s", ease->name);
        cr_expect(value.low[0] > -0.2 && value.high[0] < 1, "%s: %g..%g", ease->name, value.low[0], value.high[0]);
    }
}

/* Keys on the curve [sin(3t), t], with the eases taken in turn from the first `eases` of the table. */
static const char *long_curve(int keys, const char *first_value, int eases)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fprintf(stream, "{over_time: [{at: 0, value: %s}", first_value);
    for (int key = 1; key < keys; key++) {
        const double time = 1.9 * key / (keys - 1);
        fprintf(stream, ", {at: %.9g, value: [%.9g, %.9g], ease: %s}", time, sin(3 * time), time,
                sr_eases[key % eases].name);
    }
    fputs("]}", stream);
    fclose(stream);
    sr_arena_adopt(bench.scope.arena, text, free);
    return text;
}

Test(forms, a_long_curve_is_looked_up)
{
    bench.key.type = SR_PAIR;
    cr_expect_lt(bench_run(long_curve(5000, "0", 1)).program->length, 30);
    for (int lane = 0; lane < SR_BLOCK; lane++)
        cr_assert_float_eq(bench.out[0][lane], sin(3 * fmin(lane / 128.0, 1.9)), 2e-6);

    /* A stop that is not constant forces the chain. */
    float chained[2][SR_BLOCK];
    bench_run(long_curve(40, "id", 25));
    memcpy(chained, bench.out, sizeof chained);
    bench_run(long_curve(40, "0", 25));
    for (int lane = 0; lane < SR_BLOCK; lane++)
        cr_assert(bench.out[0][lane] == chained[0][lane] && bench.out[1][lane] == chained[1][lane], "lane %d", lane);
}

Test(forms, common_values_have_tight_bounds_and_short_programs)
{
    const struct {
        const char *text;
        float low, high;
        size_t length;
    } cases[] = {
        {"1.5..2.5", 1.5f, 2.5f, 2},
        {"{over_life: [0.7, 0.1]}", 0.1f, 0.7f, 2},
        {"{over_life: {0: 1, 0.8: 1, 1: 0}}", 0, 1, 3},
        {"{pick: [1..2, 5]}", 1, 5, 5},
        {"2 + sin(t)", 1, 3, 2},
        {"sin(t) * sin(t)", 0, 1, 2},
        {"3 * noise(position)", -3, 3, 2},
        {"clamp(position.x, 1, 4)", 1, 4, 1},
        {"min(t + 1, 6)", 1, 6, 2},
        {"mix(2, 3, source.r)", 2, 3, 1},
        {"1 + rand() ^ 2", 1, 2, 3},
    };
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        const sr_value value = bench_run(cases[i].text);
        cr_expect(value.low[0] == cases[i].low && value.high[0] == cases[i].high, "%s: %.9g..%.9g", cases[i].text,
                  value.low[0], value.high[0]);
        cr_expect_leq(value.program->length, cases[i].length, "%s", cases[i].text);
    }
}

Test(forms, a_param_by_name_is_one_draw_and_a_pasted_one_is_drawn_anew)
{
    bench_params("{bulk: 1..2, twice: bulk * 2, fade: {over_life: $stops}, stops: [4, 0], on_: yes}");
    const float bulk = bench_number("bulk"), pasted = bench_number("$bulk");
    bench.path = "alpha";
    cr_expect_eq(bench_number("twice - bulk"), bulk);
    cr_expect_neq(bench_number("$bulk"), pasted);
    cr_expect_eq(bench_number("fade * on_"), 4);
}

Test(forms, a_param_is_read_in_its_own_scope)
{
    bench_params("{gain: 3}");
    const sr_scope outer = bench.scope;
    const sr_param set = {"gain", {bench_text("gain * 2").node, &outer}};
    bench.scope.params = &set;
    cr_expect_eq(bench_number("gain + 1"), 7);
}

static void doubling_params(const char *first, const char *before, const char *between, const char *after)
{
    const char *text = sr_arena_printf(bench.scope.arena, "p0: %s", first);
    for (int i = 1; i <= 60; i++)
        text =
            sr_arena_printf(bench.scope.arena, "%s, p%d: %sp%d%sp%d%s", text, i, before, i - 1, between, i - 1, after);
    bench_params(sr_arena_printf(bench.scope.arena, "{%s}", text));
}

Test(forms, params_cannot_loop_or_explode)
{
    bench_params("{a: b + 1, b: a * 2, c: {pick: [$c]}}");
    bench_refuses("a", "param \"a\" is defined in terms of itself");
    bench_refuses("c", "in terms of itself");
    doubling_params("t + 1", "", " + ", "");
    cr_expect_eq(bench_number("p60"), 0x1p60f);
    doubling_params("5", "{over_life: [$", ", $", "]}");
    cr_expect_eq(bench_number("p60"), 5);
    doubling_params("0..1", "{pick: [$", ", $", "]}");
    bench_refuses("p60", "too complex");
}

Test(forms, a_key_limits_width_range_and_inputs)
{
    bench_refuses("[1, 2]", "a range is written a..b");
    bench_refuses("[1, 2, 3, 4]", "at most 3");
    bench_refuses("[red, blue]", "{pick: [...]}");
    bench.key.min = 0.1;
    bench.key.max = 0.3;
    cr_expect_eq(bench_number("0.3"), 0.3f);
    bench_refuses("0.5", "\"size\" must be at most 0.3, not 0.5");
    const sr_value clamped = bench_run("sqrt(t - 1)");
    cr_expect(clamped.low[0] == 0.1f && clamped.high[0] == 0.3f && bench.out[0][0] == 0.1f);

    bench.key = (sr_key){.name = "rate", .type = SR_PAIR, .when = SR_OVER_TIME};
    cr_expect_eq(bench_run("t").width, 1);
    bench_refuses("t + age", "scene:1:5: \"rate\" cannot read \"age\": ");
    bench_refuses("{over_life: [1, 0]}", "cannot read \"age\"");
    bench.key.when = SR_AT_LOAD;
    bench_refuses("1..2", "cannot be random");
    bench_refuses("shared_rand('a')", "cannot be random");
    bench.key.type = SR_VECTOR;
    bench_refuses("1", "takes a vector");
    bench.key.type = SR_EXTENT;
    cr_expect_eq(bench_run("2").low[2], 2);
}

Test(forms, reals_keep_double_precision)
{
    bench_params("{far: -123456789.125, same: far}");
    const char *const texts[] = {"0.1", "1 / 10", "$same", "same", "2 ^ 30"};
    const double expected[] = {0.1, 0.1, -123456789.125, -123456789.125, 0x1p30};
    double number = 0;
    for (size_t i = 0; i < SR_COUNT(texts); i++)
        cr_expect(sr_compile_real(&bench.key, bench_text(texts[i]), &number, &bench.error) && number == expected[i]);
    cr_expect_not(sr_compile_real(&bench.key, bench_text("t"), &number, &bench.error));
    cr_expect_not(sr_compile_real(&bench.key, bench_text("1e999"), &number, &bench.error));
}

Test(forms, mistakes_are_explained)
{
    bench_refuses("{over_lfie: [1, 0]}", "did you mean \"over_life\"?");
    bench_refuses("{min: 1, max: 2}", "a..b");
    bench_refuses("{pick: [1], wieghts: [1]}", "did you mean \"weights\"?");
    bench_refuses("{PICK: [1, 2], Weights: [1, -1]}", "negative");
    bench_refuses("{pick: []}", "takes a list");
    bench_refuses("{pick: [1, 2], weights: [1]}", "list of 2 numbers");
    bench_refuses("{pick: [1, 2], weights: [0, 0]}", "above 0");
    bench_refuses("{pick: [1, 2], weights: [1, t]}", "constant");
    bench_refuses("{over_life: 3}", "stops");
    bench_refuses("{over_life: {0: 1, 2: 0}}", "{over: age");
    bench_refuses("{over_time: {2: 1, 1: 0}}", "rising order");
    bench_refuses("{over_time: [1, 0]}", "needs a time");
    bench_refuses("{over_time: [{at: 1}]}", "needs a \"value\"");
    bench_refuses("{over_life: [1, 0], ease: smoth}", "did you mean \"smooth\"?");
    bench_refuses("{over: speed}", "needs a \"curve\"");
}
