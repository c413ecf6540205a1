/* Random scenes that use every feature of the simulation must come out the same however a moment is reached. */
#include "load/compiled.h"
#include "load/scene.h"
#include "scratch.h"
#include "sim/playback.h"
#include "sim/sim.h"
#include "sim/system.h"

TestSuite(seeking, .init = enter_scratch, .fini = leave_scratch);

enum { SCENES = 60, EMITTERS = 4 };

typedef struct {
    FILE *file;
    uint32_t state;
} author;

static uint32_t below(author *self, size_t limit)
{
    self->state = sr_hash(self->state, 1);
    return self->state % (uint32_t)limit;
}

#define ONE_OF(self, ...) \
    one_of(self, (const char *const[]){__VA_ARGS__}, SR_COUNT(((const char *const[]){__VA_ARGS__})))
static const char *one_of(author *self, const char *const *options, size_t count)
{
    return options[below(self, count)];
}

static void line(const author *self, const char *text)
{
    if (text[0])
        fprintf(self->file, "    %s\n", text);
}

static void write_forces(author *self)
{
    line(self, "forces:");
    line(self, "- gravity: [0, -6, 0]");
    for (uint32_t left = below(self, 3); left > 0; left--)
        line(self,
             ONE_OF(self, "- drag: 0.5..2", "- drag: {quadratic: 0.3}", "- wind: [sin(t), 0, 1]", "- along: 2",
                    "- across: 3", "- {turbulence: 5, falloff: 3}", "- vortex: 2", "- attract: [0, 1, 0]",
                    "- repel: [1, 0, 0]", "- flutter: 0.2", "- limit: 3",
                    "- {accelerate: -position * age, region: {sphere: 2, soft: 1}}", "- radial: 1", "- tangential: 1"));
}

static void write_events(author *self, int number, bool collides)
{
    line(self, "events:");
    for (uint32_t left = 1 + below(self, 2); left > 0; left--) {
        const char *when = ONE_OF(self, "birth", "death", "{age: 0.1..0.5}", "{every: 0.15..0.4}",
                                  "{every_distance: 0.7}", "{test: velocity.y < -1}");
        fprintf(self->file, "    - {when: %s, ", collides && below(self, 2) ? "collision" : when);
        fputs(ONE_OF(self, "", "chance: 0.5, ", "min_speed: 1.5, ", "count: 0..2, ", "kill: true, "), self->file);
        const char *action = ONE_OF(self, "spawn", "spawn", "become");
        fprintf(self->file, "%s: e%u}\n", action, number + 1 + below(self, EMITTERS - 1 - number));
    }
}

static void write_emitter(author *self, int number, bool loops)
{
    fprintf(self->file, "  e%d:\n", number);
    if (number == 0 || below(self, 3) == 0)
        line(self, ONE_OF(self, "rate: 300", "rate: 200 * (1 + sin(t * 4))",
                          "bursts: {count: 300, at: 0.21, every: 0.7}", "rate_per_distance: 50", "min_alive: 40"));
    line(self,
         loops || below(self, 12) ? ONE_OF(self, "life: 0.2..0.9", "life: 0.5", "life: 0..0.03") : "life: forever");
    line(self,
         ONE_OF(self, "position: [sin(t * 3), 1, 0]",
                "position: {path: [[0, 1], [2, 2], [1, 3]], closed: true, duration: 2}", "position: [0, 0.3, 0]"));
    line(self, ONE_OF(self, "", "shape: sphere", "shape: {polygon: [[0, 0], [1, 0], [0, 1]]}",
                      "shape: {path: [[0, 0], [1, 1]]}", "shape: {model: roof.obj}"));
    line(self, ONE_OF(self, "", "even: true", "inherit_velocity: 0.5", "max_alive: 150", "rotation: [0, 0, t * 90]"));
    line(self, ONE_OF(self, "", "color: mix(source, red, age)", "size: parent.size + speed", "offset: [age, 0, 0]",
                      "target: {ring: 2, by: 3}", "clip: {polygon: [[-1, 0], [2, 0], [0, 3]]}"));
    line(self, ONE_OF(self, "", "", "rules: {start: {heat: 1..2}, per_second: {heat: -heat * speed}}",
                      "rules: {per_second: {velocity: -position}, substeps: 2}"));
    line(self, "speed: 1..4");
    write_forces(self);
    const bool collides = below(self, 2);
    line(self, collides ? ONE_OF(self, "collide: all", "collide: {friction: 0.3, scatter: 0.4}",
                                 "collide: {stick: 0.5}", "collide: {die: 0.5, radius: 0.05}")
                        : ONE_OF(self, "", "space: local"));
    if (number + 1 < EMITTERS)
        write_events(self, number, collides);
}

static void write_scene(const char *path, uint32_t seed, bool top, bool loops)
{
    author self = {fopen(path, "w"), seed};
    cr_assert(self.file);
    fprintf(self.file, "seed: %u\ncamera: {position: [0, 0, 9]}\nduration: 2\nloop: %d\n", seed % 1000, top && loops);
    fputs(ONE_OF(&self, "", "tick_rate: 47\n", "prewarm: 0.4\n", "time_scale: 0.7 + 0.5 * sin(t)\n"), self.file);
    fputs(
        "objects: {floor: plane, ball: {sphere: 0.6, position: [sin(t), 1, 0]}, roof: {model: roof.obj}, "
        "crate: {box: 1, rotation: [0, t * 40, 0]}, hills: {terrain: {size: 4, height: 0.4, detail: 16}}}\nemitters:\n",
        self.file);
    for (int number = 0; number < EMITTERS; number++)
        write_emitter(&self, number, loops);
    if (top && below(&self, 2))
        fputs("cues: {effect: cued.yaml, at: 0..0.5, every: 1.1, repeat: 2, rotation: [0, 0, 30], time_scale: 1..2, "
              "duration: 0.6}\n",
              self.file);
    cr_assert(fclose(self.file) == 0);
}

static uint32_t fingerprint(const sr_sim *sim, size_t *particles)
{
    size_t count = 0;
    const sr_slice *slices = sr_sim_slices(sim, &count);
    uint32_t hash = 0;
    for (size_t s = 0; s < count; s++) {
        sr_sample sample;
        const int shown = sr_slice_sample(&slices[s], &sample);
        for (int i = 0; shown && i < slices[s].batch->count; i++) {
            if (sample.shown[i] == 0)
                continue;
            ++*particles;
            for (int axis = 0; axis < 3; axis++)
                hash = sr_hash(
                    sr_hash(sr_hash(hash, sr_bits(sample.position[axis][i])), sr_bits(sample.velocity[axis][i])),
                    sr_bits(sample.color[axis][i]));
            for (int slot = 0; slot < slices[s].source->emitter->rules.slots; slot++)
                hash = sr_hash(hash, sr_bits(sample.variables[slot][i]));
            hash = sr_hash(sr_hash(hash, sr_bits(sample.age[i])), sr_bits(sample.size[0][i]));
        }
    }
    return hash;
}

static uint32_t reach(const sr_scene *scene, double seconds, int steps, int threads, size_t *particles)
{
    sr_pool *pool = sr_pool_new(threads);
    sr_sim *sim =
        sr_sim_new(scene->simulated.items, scene->simulated.count, (sr_sim_options){.cache = scene->cache}, pool);
    for (int step = 1; step <= steps; step++)
        cr_assert(
            sr_sim_seek(sim, sr_scene_time(scene, step == steps ? seconds : seconds * step / steps), &scratch.error),
            "%s", scratch.error.message);
    const uint32_t hash = fingerprint(sim, particles);
    sr_sim_free(&sim);
    sr_pool_free(&pool);
    return hash;
}

static sr_scene *load(const char *path, const char *cache)
{
    sr_scene *scene = sr_scene_load(path, &(sr_scene_options){.cache = cache}, &scratch.error);
    cr_assert(scene, "%s\n%s", scratch.error.message, (const char *)read_file(path).data);
    return scene;
}

static void write_roof(void)
{
    static const char roof[] = "v -2 2 -2\nv 2 2 -2\nv 0 3 2\nv 0 1.5 3\nf 1 2 3\nf 1 3 4\n";
    write_file("roof.obj", roof, sizeof roof - 1);
}

Test(seeking, gives_the_bits_that_stepping_does_on_any_threads)
{
    write_roof();
    size_t particles = 0;
    for (uint32_t seed = 1; seed <= SCENES; seed++) {
        write_scene("scene.yaml", sr_mix(seed), true, seed % 5 == 0);
        write_scene("cued.yaml", sr_hash(seed, 2), false, seed % 5 == 0);
        sr_scene *scene = load("scene.yaml", NULL);
        const double seconds = seed % 2 ? 4 : 1 + 3 * sr_random(seed, 3);
        const uint32_t sought = reach(scene, seconds, 1, 1, &particles);
        cr_assert_eq(reach(scene, seconds, 120, 1, &particles), sought, "scene %u:\n%s", seed,
                     (const char *)read_file("scene.yaml").data);
        cr_assert_eq(reach(scene, seconds, 7, 3, &particles), sought, "scene %u on threads", seed);
        sr_scene_free(&scene);
    }
    cr_assert_gt(particles, 3 * SCENES * 200);
}

/* These scenes are too cheap to earn a checkpoint, so each instance is told that it has done a great deal of work. */
static void save_checkpoints(const sr_scene *scene, int32_t tick)
{
    for (size_t i = 0; i < scene->simulated.count; i++) {
        sr_playback playback = {&scene->simulated.items[i], &(sr_sim_options){.cache = scene->cache},
                                &(sr_memory_budget){0}};
        cr_assert(sr_playback_seek(&playback, tick - 2, NULL, &scratch.error));
        playback.unsaved_work = 1e18;
        cr_assert(sr_playback_seek(&playback, tick + 40, NULL, &scratch.error));
        sr_playback_reset(&playback);
    }
}

Test(seeking, gives_those_bits_from_a_checkpoint_too)
{
    unsetenv("SPARKREEL_CACHE_MB");
    write_roof();
    size_t particles = 0;
    for (uint32_t seed = 1; seed <= SCENES; seed++) {
        write_scene("scene.yaml", sr_mix(seed), true, false);
        write_scene("cued.yaml", sr_hash(seed, 2), false, false);
        sr_scene *plain = load("scene.yaml", NULL), *saving = load("scene.yaml", "cache"),
                 *loading = load("scene.yaml", "cache");
        cr_assert_eq(saving->simulated.items->effect->state_key, loading->simulated.items->effect->state_key);
        save_checkpoints(saving, 96);
        for (int i = 0; i < 3; i++) {
            const double seconds = 1.6 + 0.3 * i;
            cr_assert_eq(reach(loading, seconds, 1, 1, &particles), reach(plain, seconds, 1, 1, &particles),
                         "scene %u at %g s:\n%s", seed, seconds, (const char *)read_file("scene.yaml").data);
        }
        sr_scene_free(&plain);
        sr_scene_free(&saving);
        sr_scene_free(&loading);
    }
    cr_assert_gt(strtol(RUN_TEXT("ls cache | wc -l"), NULL, 10), SCENES / 2);
}

Test(seeking, finds_each_sound_once_in_any_window)
{
    static const char text[] =
        "emitters:\n"
        "  rocket: {rate: 2, life: 1.3, velocity: [0, 10, 0], events: {when: death, spawn: star, count: 3}}\n"
        "  star: {life: 0.45, speed: 0, events: {when: death, sound: crackle}}\n";
    write_file("scene.yaml", text, sizeof text - 1);
    sr_scene *scene = load("scene.yaml", NULL);
    sr_sound_events sounds = {0};
    sr_playback playback = {scene->simulated.items, &(sr_sim_options){.for_sound = true}, &(sr_memory_budget){0}};
    for (int window = 0; window < 4; window++)
        cr_assert(sr_playback_sounds(&playback, 100 + window * 0.51, 100 + (window + 1) * 0.51, &sounds, NULL,
                                     &scratch.error));
    cr_assert_eq(sounds.count, 12);
    for (size_t i = 0; i < sounds.count; i++) {
        const size_t rocket = i / 3;
        cr_assert_float_eq(sounds.items[i].seconds, 100.25 + 0.5 * (double)rocket, 1e-4);
        cr_assert_float_eq(sounds.items[i].position.y, 13, 1e-3);
    }
    sr_playback_reset(&playback);
    free(sounds.items);
    sr_scene_free(&scene);
}
