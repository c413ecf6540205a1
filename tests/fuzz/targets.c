#include "targets.h"

#include "asset/track/camera_track.h"
#include "base/hash.h"
#include "base/maths.h"
#include "check/baseline/baseline.h"
#include "import/format.h"
#include "import/phrase.h"
#include "load/builtin.h"
#include "load/scene.h"
#include "scene/compile.h"
#include "scene/yaml.h"

#include <libavutil/log.h>
#include <stdlib.h>
#include <string.h>

static const sr_where START = {"input", 1, 1};

static void require(bool kept, const char *promise)
{
    if (kept)
        return;
    fprintf(stderr, "broken promise: %s\n", promise);
    abort();
}

static void put_file(const char *path, sr_bytes bytes)
{
    remove(path); /* truncating would make some file systems wait for the disk */
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0,
            "the working folder can be written");
}

/* The fixed zoom leaves out the simulation that fits a camera. A scene with its own refuses it, as the last step. */
static bool read_scene(sr_arena *arena, sr_bytes input, sr_error *error)
{
    (void)arena;
    put_file(START.file, input);
    sr_scene *scene = sr_scene_load(START.file, &(sr_scene_options){.zoom = "1", .texture = "glow"}, error);
    const bool loaded = scene != NULL;
    sr_scene_free(&scene);
    return loaded;
}

static bool read_foreign(const sr_import_format *format, sr_arena *arena, sr_bytes input, sr_error *error)
{
    return format->recognises(input) ? read_scene(arena, input, error)
                                     : sr_fail(error, SR_BAD_INPUT, START, "another format");
}

static bool read_pex(sr_arena *arena, sr_bytes input, sr_error *error)
{
    return read_foreign(&sr_format_pex, arena, input, error);
}

static bool read_plist(sr_arena *arena, sr_bytes input, sr_error *error)
{
    return read_foreign(&sr_format_plist, arena, input, error);
}

static bool read_psi(sr_arena *arena, sr_bytes input, sr_error *error)
{
    return read_foreign(&sr_format_hge, arena, input, error);
}

static bool read_gdx(sr_arena *arena, sr_bytes input, sr_error *error)
{
    return read_foreign(&sr_format_gdx, arena, input, error);
}

/* Only as far as the tree, since loading the shells would take nearly all the time. Any other table is
 * read as a site's positions. */
static bool read_cues(sr_arena *arena, sr_bytes input, sr_error *error)
{
    const sr_import_options options = {.vocabulary = sr_builtin_vocabulary};
    if (sr_format_show.recognises(input))
        return sr_format_show.read(arena, input, START.file, &options, error) != NULL;
    const sr_sheet *sheet = sr_sheet_read(arena, input, START.file, START, error);
    const sr_positions *site = sheet ? sr_positions_read(arena, sheet, error) : NULL;
    for (size_t i = 0; site && i < site->count; i++)
        require(sr_positions_find(site, site->items[i].name) == &site->items[i], "a position is found by its name");
    return site != NULL;
}

static bool read_phrase(sr_arena *arena, sr_bytes input, sr_error *error)
{
    static sr_arena *lasting;
    static const sr_vocabulary *vocabulary;
    if (!lasting) {
        lasting = sr_arena_new();
        vocabulary = sr_vocabulary_read(lasting, sr_builtin_vocabulary, error);
    }
    const char *text = (const char *)input.data;
    require(isfinite(sr_phrase_caliber(vocabulary, text)), "a calibre is finite");
    sr_phrase phrase = {0};
    if (!sr_phrase_read(arena, vocabulary, sr_node_scalar(arena, text, START), &phrase, error))
        return false;
    for (size_t i = 0; i < phrase.count; i++)
        require(sr_builtin_find(phrase.parts[i].effect), "a phrase names built-in effects");
    return true;
}

/* Lanes hold particles of rising age, at places about the origin. */
static void evaluate(const sr_value *value)
{
    enum { LANES = SR_LANE_STEP };
    _Alignas(64) float inputs[SR_INPUT_COUNT][LANES] = {0}, out[3][SR_BLOCK] = {0};
    sr_block block = {.lanes = LANES, .seed = 7};
    for (int input = 0; input < SR_INPUT_COUNT; input++)
        block.input[input] = inputs[input];
    for (uint32_t lane = 0; lane < LANES; lane++) {
        inputs[SR_IN_T][lane] = inputs[SR_IN_AGE][lane] = (float)lane / 8;
        inputs[SR_IN_LIFE][lane] = 2;
        inputs[SR_IN_POSITION][lane] = inputs[SR_IN_VELOCITY + 1][lane] = (float)lane - 8;
        inputs[SR_IN_KEY][lane] = sr_from_bits(sr_hash(1, lane));
    }
    sr_eval(value, &block, out);
    for (int part = 0; part < value->width; part++)
        for (int lane = 0; lane < LANES; lane++)
            require(!(out[part][lane] < value->low[part] || out[part][lane] > value->high[part]),
                    "a value stays within its bounds");
}

static bool read_value(sr_arena *arena, sr_bytes input, sr_error *error)
{
    static const sr_type types[] = {SR_NUMBER, SR_VECTOR, SR_COLOR};
    const sr_scope scope = {arena, sr_store_new(arena)};
    const sr_node *node = sr_yaml_value(arena, (const char *)input.data, START, error);
    bool accepted = false;
    for (size_t i = 0; node && i < SR_COUNT(types); i++) {
        const sr_key key = {.name = "value", .type = types[i], .when = SR_WHEN_DRAWN};
        sr_value value = {0};
        *error = (sr_error){0};
        if (sr_compile(&key, (sr_scoped){node, &scope}, key.name, &value, error)) {
            evaluate(&value);
            accepted = true;
        }
    }
    return accepted;
}

static bool read_baseline(sr_arena *arena, sr_bytes input, sr_error *error)
{
    put_file("baseline.txt", input);
    sr_baseline baseline = {0};
    const sr_baseline_state state = sr_baseline_read(arena, ".", &baseline, error);
    sr_fingerprint_release(&baseline.fingerprint);
    return state == SR_BASELINE_READ;
}

/* Any of the formats, which are told apart by their content. */
static bool read_camera(sr_arena *arena, sr_bytes input, sr_error *error)
{
    const sr_camera_track *track =
        sr_camera_track_read(arena, input, START.file, (sr_track_hints){"zxy"}, START, error);
    if (!track)
        return false;
    const sr_camera_key key = sr_camera_track_at(track, (track->keys->at + track->keys[track->count - 1].at) / 2, true);
    require(isfinite(sr_length(key.position)) && fabsf(sr_length(key.axes.y) - 1) < 0.5f && key.lens > 0,
            "a camera has a place, a direction and a lens");
    return true;
}

static bool read_point_track(sr_arena *arena, sr_bytes input, sr_error *error)
{
    static const char value[] = "{csv: input, fps: 25, clock: clip}";
    put_file(START.file, input);
    return read_value(arena, (sr_bytes){(const uint8_t *)value, strlen(value)}, error);
}

const fuzz_target fuzz_targets[] = {
    {"scene", read_scene},       {"value", read_value},   {"pex", read_pex},           {"plist", read_plist},
    {"psi", read_psi},           {"gdx", read_gdx},       {"cues", read_cues},         {"phrase", read_phrase},
    {"baseline", read_baseline}, {"camera", read_camera}, {"track", read_point_track}, {0},
};

void fuzz_run(const fuzz_target *target, sr_bytes input)
{
    sr_arena *arena = sr_arena_new();
    sr_error error = {0};
    if (!target->read(arena, (sr_bytes){sr_arena_copy(arena, input.data, input.size), input.size}, &error))
        require(error.status == SR_BAD_INPUT && error.message[0], "a refusal is of bad input, and gives its cause");
    sr_arena_free(&arena);
}

/* As the program does, since a process that links libavutil chooses its own log level. */
__attribute__((constructor)) static void hush_libav(void)
{
    av_log_set_level(AV_LOG_QUIET);
}
