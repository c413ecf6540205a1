/* Buoyant gases, loaded from scenes, against the laws that experiments have found. */
#include "load/compiled.h"
#include "load/scene.h"
#include "sim/sim.h"

#include <criterion/criterion.h>
#include <string.h>

static sr_scene *scene;
static sr_sim *sim;

static void unload(void)
{
    sr_sim_free(&sim);
    sr_scene_free(&scene);
}

TestSuite(plumes, .fini = unload);

static void load(const char *text, const char *setting)
{
    sr_error error = {0};
    const sr_scene_options options = {.text = {(const uint8_t *)text, strlen(text)},
                                      .sets = &setting,
                                      .set_count = setting != NULL,
                                      .unframed = true};
    scene = sr_scene_load("plume.yaml", &options, &error);
    cr_assert(scene, "%s", error.message);
    sim = sr_sim_new(scene->simulated.items, scene->simulated.count, (sr_sim_options){.shows_gases = true}, NULL);
}

typedef struct {
    double amount, height, mean; /* the last two are weighted by the heat */
} heat;

/* All that lies between two heights. */
static heat heat_at(double seconds, double lowest, double highest)
{
    sr_error error = {0};
    cr_assert(sr_sim_seek(sim, seconds, &error), "%s", error.message);
    size_t count = 0;
    const sr_gas_moment *gases = sr_sim_gases(sim, &count);
    cr_assert_eq(count, 1);
    const sr_gas_state *gas = gases->state;
    const sr_lattice *fine = &gas->fluid->fine;
    double amount = 0, moment = 0, squares = 0;
    SR_EACH_ROW (fine->all, y, z) {
        const double height = gas->grid.corner.y + (y + 0.5) * gas->grid.cell / gas->grid.shape.detail;
        for (int x = 0; height > lowest && height < highest && x < fine->all.high[0]; x++) {
            const double own = gas->fluid->matter[1][sr_lattice_index(fine, x, y, z)][SR_HEAT];
            amount += own;
            moment += own * height;
            squares += own * own;
        }
    }
    return (heat){amount, moment / amount, squares / amount};
}

/* A turbulent thermal's eddy viscosity is constant, so a viscosity stands for it. */
static const char thermal[] =
    "params: {viscosity: 0}\n"
    "gases: {air: {box: [2.4, 4, 2.4], position: [0, 1.4, 0], cells: 80, detail: 1, steps: 30, buoyancy: 2,"
    "              viscosity: viscosity, swirl: 0, disturbance: 0, eddies: 0, cooling: 0, fade: 0}}\n"
    "emitters: {a: {bursts: 1, speed: 0, life: 0.01, size: 0.3, alpha: 1, feed: {heat: 3}, draw: none}}";

/* A sphere must shift half its volume of the air around it, so it starts at two thirds of its buoyancy. */
Test(plumes, a_hot_ball_starts_to_rise_as_a_bubble_does)
{
    load(thermal, "emitters.a.size=0.7");
    const double step = 1 / 30.0;
    const heat first = heat_at(step, -9, 9), second = heat_at(2 * step, -9, 9), third = heat_at(3 * step, -9, 9);
    const double acceleration = (first.height - 2 * second.height + third.height) / (step * step);
    cr_expect_float_eq(acceleration / (2.0 / 3 * 2 * second.mean), 1, 0.1, "%g m/s^2", acceleration);
}

/* Scorer 1957: the square of its height gains as much in each second. At a steady speed the last gain would be three
 * times the first. */
Test(plumes, a_thermal_rises_with_the_root_of_time)
{
    enum { SECONDS = 5 };
    load(thermal, "viscosity=0.009");
    double squares[SECONDS + 1];
    for (int t = 1; t <= SECONDS; t++)
        squares[t] = pow(heat_at(t, -9, 9).height, 2);
    const double usual = (squares[SECONDS] - squares[1]) / (SECONDS - 1);
    cr_expect_gt(squares[SECONDS], 1.5 * 1.5);
    for (int t = 1; t < SECONDS; t++)
        cr_expect_float_eq((squares[t + 1] - squares[t]) / usual, 1, 0.12, "in second %d", t + 1);
}

enum { SAMPLES = 150, SAMPLE_RATE = 30 };

static double strongest_frequency(const double samples[SAMPLES])
{
    double mean = 0, most = 0, best = 0;
    for (int i = 0; i < SAMPLES; i++)
        mean += samples[i] / SAMPLES;
    for (int step = 10; step < 200; step++) {
        const double hertz = step / 20.0;
        double real = 0, imaginary = 0;
        for (int i = 0; i < SAMPLES; i++) {
            real += (samples[i] - mean) * cos(2 * M_PI * hertz * i / SAMPLE_RATE);
            imaginary += (samples[i] - mean) * sin(2 * M_PI * hertz * i / SAMPLE_RATE);
        }
        if (hypot(real, imaginary) > most)
            most = hypot(real, imaginary), best = hertz;
    }
    cr_expect_gt(2 * most / SAMPLES, 0.05 * mean, "the fire hardly puffs");
    return best;
}

/* Cetegen and Ahmed 1993: 1.5 / sqrt(D) Hz for a pool D metres across. The buoyancy is g times the excess of a
 * flame at 1200 K over the air, as a share of the air's temperature. The viscosity stands for the eddies that the
 * grid is too coarse for; without it, chaos drowns the beat. */
static void expect_puffing(double diameter)
{
    char setting[32];
    snprintf(setting, sizeof setting, "d=%g", diameter);
    load("params: {d: 1}\n"
         "objects: {floor: {plane: {}}}\n"
         "gases: {air: {box: [2 * d, 2 * d, 2 * d], position: [0, 0.9 * d, 0], cells: 40, detail: 1, steps: 60,"
         "              buoyancy: 30, swirl: 0, eddies: 0, burn: 5, cooling: 3, soot: 0, expansion: 0.3, fade: 0.7,"
         "              disturbance: 0, viscosity: 0.008 * d * sqrt(d), collide: floor}}\n"
         "emitters: {a: {shape: {disc: 0.45 * d}, rate: 6000, speed: 0, life: 0.1, size: 0.16 * d, alpha: 1,"
         "               feed: {fuel: 1, heat: 1}, draw: none}}",
         setting);
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = heat_at(2 + (double)i / SAMPLE_RATE, 0.15 * diameter, 0.35 * diameter).amount;
    const double hertz = strongest_frequency(samples);
    cr_expect_float_eq(hertz / (1.5 / sqrt(diameter)), 1, 0.25, "%g Hz", hertz);
}

Test(plumes, a_small_pool_fire_puffs_at_its_frequency)
{
    expect_puffing(0.3);
}

Test(plumes, and_a_large_one_more_slowly)
{
    expect_puffing(1);
}
