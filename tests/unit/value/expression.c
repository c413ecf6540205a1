#include "harness.h"

#include "base/hash.h"

#include <string.h>

BENCH_SUITE(expression);

Test(expression, constants_follow_arithmetic_and_libm)
{
    const struct {
        const char *text;
        double expected;
    } cases[] = {
        {"1 + 2 * 3 - 4 / 8", 6.5},
        {"8 - 3 - 2", 3},
        {"-2 ^ 2", -4},
        {"2 ^ 3 ^ 2", 512},
        {"2 ^ -1", 0.5},
        {"(-2) ^ 3", -8},
        {"pow(-1.1, 21)", pow(-1.1, 21)},
        {"pow(-1.1, 20)", pow(1.1, 20)},
        {"0 ^ 0", 1},
        {"pow(2, 0.5)", sqrt(2)},
        {"-1 % 3", 2},
        {"mod(7, -3)", -2},
        {".5e1 + 1.", 6},
        {"1 < 2 and 2 <= 2 && 3 > 2", 1},
        {"not 1 == 2", 1},
        {"!3 or 0 || 2 >= 3", 0},
        {"1 != 2", 1},
        {"0 ? 1 : 0 ? 2 : 3", 3},
        {"if(True, 4, 5) + off", 4},
        {"min(3, 1, 2) + max(3, 4, 9, 2)", 10},
        {"clamp(5, 0, 2)", 2},
        {"mix(2, 4, 1.5)", 5},
        {"smoothstep(1, 5, 2)", 0.15625},
        {"smoothstep(5, 1, 4)", 0.15625},
        {"step(1, 1)", 1},
        {"remap(3, 2, 4, 10, 20)", 15},
        {"abs(-2) * sign(-7)", -2},
        {"floor(-1.5)", -2},
        {"ceil(1.2)", 2},
        {"round(2.5)", 3},
        {"round(-0.5)", -1},
        {"fract(-0.25)", 0.75},
        {"exp(2)", exp(2)},
        {"log(10)", log(10)},
        {"sin(1) + cos(2)", sin(1) + cos(2)},
        {"tan(1)", tan(1)},
        {"asin(0.3)", asin(0.3)},
        {"acos(-0.3)", acos(-0.3)},
        {"atan(5)", atan(5)},
        {"atan2(-1, -2)", atan2(-1, -2)},
        {"radians(180) + tau", 3 * M_PI},
        {"degrees(pi)", 180},
        {"length([2, 3, 6])", 7},
        {"distance([1, 1], [4, 5])", 5},
        {"dot([1, 2, 3], [4, 5, 6])", 32},
        {"cross([1, 2, 3], [4, 5, 6]).y", 6},
        {"normalize([0, 3, 4]).z", 0.8},
        {"normalize([0, 0, 0]).x", 0},
        {"([1, 2] * 2).z", 0},
        {"(#f80).g", 136.0 / 255},
    };
    for (size_t i = 0; i < SR_COUNT(cases); i++) {
        const sr_value value = bench_run(cases[i].text);
        cr_expect_null(value.program, "%s is not folded", cases[i].text);
        cr_expect_float_eq(value.low[0], cases[i].expected, 2e-6 * fabs(cases[i].expected), "%s gives %.9g",
                           cases[i].text, value.low[0]);
    }
    cr_expect_eq(bench_number("10 ^ 3"), 1000);
}

Test(expression, names_read_variables_then_params_then_inputs)
{
    const sr_variable variables[] = {{"pull", 3}, {"heat", 1}};
    bench.scope.variables = variables;
    bench.scope.variable_count = SR_COUNT(variables);
    bench_params("{heat: 9, count: 5, red: 2}");
    bench.input[SR_IN_VARIABLE + 3][0] = 100;
    bench.input[SR_IN_VELOCITY][0] = 30;
    bench.input[SR_IN_VELOCITY + 2][0] = 40;
    bench.input[SR_IN_PARENT_VELOCITY + 1][0] = 1000;
    cr_expect_eq(bench_number("heat + count + red + speed + parent.velocity.y"), 1157);
    cr_expect_eq(bench_run("if(0, t, position.y)").reads, SR_READS(SR_IN_POSITION + 1));
    bench.input[SR_IN_LIFE][9] = INFINITY;
    bench_run("age / life");
    cr_expect_eq(bench.out[0][9], 0);
}

static void expect_color(const char *text, const double rgb[3], double tolerance)
{
    bench.key.type = SR_COLOR;
    bench_run(text);
    for (int part = 0; part < 3; part++)
        cr_expect_float_eq(bench.out[part][0] * 255, rgb[part], tolerance, "%s: channel %d is %g", text, part,
                           bench.out[part][0] * 255);
}

Test(expression, colours_match_css)
{
    expect_color("#E4002b", (double[]){228, 0, 43}, 1e-4);
    expect_color("RebeccaPurple", (double[]){102, 51, 153}, 1e-4);
    expect_color("rgb(1, 2, 3)", (double[]){1, 2, 3}, 1e-4);
    expect_color("0.2", (double[]){51, 51, 51}, 1e-4);
    expect_color("hsv(30, 1, 1)", (double[]){255, 127.5, 0}, 1e-3);
    expect_color("hsv(-120, 0.5, 0.8)", (double[]){102, 102, 204}, 1e-3);
}

static double lobe(double nm, double peak, double below, double above)
{
    return exp(-0.5 * pow((nm - peak) / (nm < peak ? below : above), 2));
}

Test(expression, blackbody_follows_plancks_law)
{
    for (int kelvin = 800; kelvin <= 12000; kelvin += 400) {
        double x = 0, y = 0, z = 0;
        /* Wyman, Sloan and Shirley's fit of the CIE 1931 observer. */
        for (int nm = 380; nm <= 780; nm += 2) {
            const double power = pow(nm, -5) / expm1(1.4388e7 / nm / kelvin);
            x += power * (1.056 * lobe(nm, 599.8, 37.9, 31) + 0.362 * lobe(nm, 442, 16, 26.7) -
                          0.065 * lobe(nm, 501.1, 20.4, 26.2));
            y += power * (0.821 * lobe(nm, 568.8, 46.9, 40.5) + 0.286 * lobe(nm, 530.9, 16.3, 31.1));
            z += power * (1.217 * lobe(nm, 437, 11.8, 36) + 0.681 * lobe(nm, 459, 26, 13.8));
        }
        double rgb[] = {3.2406 * x - 1.5372 * y - 0.4986 * z, -0.9689 * x + 1.8758 * y + 0.0415 * z,
                        0.0557 * x - 0.204 * y + 1.057 * z};
        const double brightest = fmax(rgb[0], fmax(rgb[1], rgb[2]));
        for (int part = 0; part < 3; part++)
            rgb[part] = 255 * fmax(1.055 * pow(fmax(rgb[part], 0) / brightest, 1 / 2.4) - 0.055, 0);
        /* That fit is loose in the far red, which is all that a dull glow has. */
        expect_color(sr_arena_printf(bench.scope.arena, "blackbody(%d)", kelvin), rgb, kelvin < 2400 ? 50 : 3);
    }
}

Test(expression, named_draws_are_shared_and_others_are_not)
{
    const float named = bench_number("rand('a')"), unnamed = bench_number("rand()");
    bench.path = "alpha";
    cr_expect_eq(bench_number("rand(\"a\")"), named);
    cr_expect_neq(bench_number("rand('b')"), named);
    cr_expect_neq(bench_number("rand()"), unnamed);
    cr_expect_neq(bench_number("(0..1) - (0..1)"), 0);
    cr_expect_eq(bench_number("rand('a', 3.1) - rand('a', 3.9)"), 0);
    cr_expect_neq(bench_number("rand('a', -0.1) - rand('a', 0.1)"), 0);
    memcpy(&bench.input[SR_IN_PARENT_KEY][5], bench.input[SR_IN_KEY], sizeof(float));
    bench_run("parent_rand('a')");
    cr_expect_eq(bench.out[0][5], named);

    const sr_value shared = bench_run("shared_rand('a')");
    const float same = sr_eval_at(&shared, (sr_instant){3, bench.block.seed, 99}).x;
    const float other = sr_eval_at(&shared, (sr_instant){3, bench.block.seed + 1, 99}).x;
    cr_expect(shared.reads == 0 && same == bench.out[0][200] && other != same);
}

Test(expression, gauss_has_the_moments_of_a_normal_distribution)
{
    enum { BLOCKS = 200 };
    double moments[5] = {0};
    for (uint32_t block = 0; block < BLOCKS; block++) {
        for (uint32_t lane = 0; lane < SR_BLOCK; lane++)
            ((sr_lane_uint *)bench.input[SR_IN_KEY])[lane] = sr_hash(block, lane);
        bench_run("gauss('g')");
        for (int order = 1; order <= 4; order++)
            for (int lane = 0; lane < SR_BLOCK; lane++)
                moments[order] += pow(bench.out[0][lane], order) / (BLOCKS * SR_BLOCK);
    }
    cr_expect_float_eq(moments[1], 0, 0.02);
    cr_expect_float_eq(moments[2], 1, 0.03);
    cr_expect_float_eq(moments[4], 3, 0.2);
}

Test(expression, mistakes_are_explained_at_their_column)
{
    bench_refuses("2 * lfie", "scene:1:5: unknown name \"lfie\"; did you mean \"life\"?");
    bench_refuses("1 + smothstep(t)", "scene:1:5: unknown function \"smothstep\"; did you mean \"smoothstep\"?");
    bench_refuses("1,5", "scene:1:2: unexpected \",\": write decimals with a point");
    bench_refuses("90deg", "scene:1:3: unexpected \"deg\" after a number");
    bench_refuses("5 s", "numbers take no unit");
    bench_refuses("50%", "write 0.5");
    bench_refuses("1...5", "two dots");
    bench_refuses("1..2..3", "two ends");
    bench_refuses("0 < t < 1", "do not chain");
    bench_refuses("t = 1", "==");
    bench_refuses("2 * $x", "name alone");
    bench_refuses("(1 + 2", "expected \")\" at the end");
    bench_refuses("1 2", "expected an operator");
    bench_refuses("clamp(1)", "write clamp(x, low, high)");
    bench_refuses("gauss(1)", "write gauss(\"name\")");
    bench_refuses("rand('a)", "never closed");
    bench_refuses("sin", "is a function");
    bench_refuses("position.w", "unknown component");
    bench_refuses("#ff000080", "write #ff0000, and set the key \"alpha\"");
    bench_refuses("#ggg", "not a colour");
    bench_refuses("1e99", "too large");
    bench_refuses("1 / 0", "infinity");
    bench_refuses("sqrt(-1)", "no number");
}

static const char *repeated(const char *piece, size_t times, const char *end)
{
    const size_t length = strlen(piece);
    char *text = sr_arena_alloc(bench.scope.arena, length * times + 1, 1);
    for (size_t i = 0; i < length * times; i++)
        text[i] = piece[i % length];
    return sr_arena_printf(bench.scope.arena, "%s%s", text, end);
}

Test(expression, size_has_limits)
{
    bench_refuses(repeated("(", 100000, "1"), "nested more than");
    bench_refuses(repeated("t + ", 5000, "1"), "more than 4096 operations");
    bench_refuses(repeated("t + ", 100000, "1"), "too complex");
    bench_refuses(repeated("rand() ^ ", 200, "1"), "results at once");
    cr_expect_eq(bench_number(repeated("1 + ", 100000, "1")), 100001);
}
