#include "edit/worker/facts.h"

#include "base/hash64.h"
#include "edit/worker/cue_facts.h"
#include "edit/worker/numbers.h"
#include "edit/worker/sheet_facts.h"
#include "load/document.h"
#include "render/soundtrack.h"
#include "scene/yaml_writer.h"

#include <inttypes.h>

static void add_position(json_t *list, const char *name, const double *place)
{
    sr_json_add(list, NULL,
                sr_json_pack("{so so}", "name", sr_json_text(name), "position",
                             sr_vector_json((sr_vec){(float)place[0], (float)place[1], (float)place[2]})));
}

/* With no table of the site, a sheet's positions are where it spread them. */
static void add_spread_positions(json_t *list, const sr_sheet *sheet, sr_arena *arena)
{
    sr_error error = {0};
    sr_show_cues cues = {0};
    const sr_vocabulary *vocabulary = sr_vocabulary_read(arena, sr_builtin_vocabulary, &error);
    if (!vocabulary || !sr_cue_sheet_read(arena, sheet, vocabulary, NULL, &cues, &error))
        return;
    json_t *seen = sr_json_pack("{}");
    for (size_t i = 0; i < cues.count; i++)
        if (*cues.items[i].station && !json_object_get(seen, cues.items[i].station)) {
            json_object_set_new_nocheck(seen, cues.items[i].station, json_true());
            add_position(list, cues.items[i].station, cues.items[i].position);
        }
    json_decref(seen);
}

static void add_sheet_and_positions(json_t *facts, const sr_scene *scene, sr_bytes text, sr_arena *arena)
{
    json_t *positions = sr_json_pack("[]");
    sr_json_add(facts, "positions", positions);
    for (size_t i = 0; scene->positions && i < scene->positions->count; i++)
        add_position(positions, scene->positions->items[i].name, scene->positions->items[i].place);
    sr_cue_sheet_layout layout;
    const sr_sheet *sheet = scene->facts.imported && text.data
                                ? sr_sheet_read(arena, text, scene->top->origin.file.path, SR_NOWHERE, &(sr_error){0})
                                : NULL;
    if (!sheet || !sr_cue_sheet_recognises(sheet) || !sr_cue_sheet_find_layout(arena, sheet, &layout, &(sr_error){0}))
        return;
    sr_json_add(facts, "sheet", sr_sheet_facts(arena, sheet, &layout));
    if (!scene->positions && layout.columns.places[SR_CUE_POSITION] >= 0)
        add_spread_positions(positions, sheet, arena);
}

static json_t *inherited_json(const sr_scene *scene, sr_arena *arena)
{
    sr_bytes text = {0};
    const bool written = scene->inherited && sr_yaml_write(arena, scene->inherited, &text, &(sr_error){0});
    return sr_json_text(written ? sr_arena_copy(arena, text.data, text.size) : "");
}

static json_t *music_stamp_json(const sr_scene *scene, sr_arena *arena)
{
    const sr_music *music = &scene->music;
    if (!music->stream && !(music->bpm > 0))
        return json_null();
    const char *path = NULL;
    struct stat file = {0};
    if (sr_music_path(music, arena, &path, &(sr_error){0}) && path)
        stat(path, &file);
    const double numbers[] = {music->gain,
                              music->offset,
                              music->fade_in,
                              music->fade_out,
                              music->bpm,
                              music->first_beat,
                              music->stream ? music->end : sr_frame_seconds(&scene->facts, scene->facts.frames),
                              music->stream ? sr_sound_stream_seconds(music->stream) : 0,
                              (double)file.st_ino,
                              (double)file.st_ctim.tv_sec,
                              (double)file.st_ctim.tv_nsec};
    return sr_json_text(sr_arena_printf(arena, "%016" PRIx64, sr_fold_bytes(0, numbers, sizeof numbers)));
}

static json_t *scene_times_json(const sr_scene *scene)
{
    enum { MOST_STEPS = 2000 };
    int64_t steps = 1;
    for (const sr_clock *clock = scene->clock; clock; clock = clock->outer)
        if (clock->ramp)
            steps = scene->facts.frames < MOST_STEPS ? scene->facts.frames : MOST_STEPS;
    const double length = sr_frame_seconds(&scene->facts, scene->facts.frames);
    json_t *times = sr_json_pack("[]");
    for (int64_t i = 0; i <= steps; i++)
        sr_json_add(times, NULL, sr_seconds_json(sr_clock_read(scene->clock, length * (double)i / (double)steps)));
    return times;
}

json_t *sr_facts_json(const sr_scene *scene, sr_bytes text, sr_arena *arena)
{
    const sr_scene_facts *facts = &scene->facts;
    json_t *json = sr_json_pack(
        "{si si so sI sb sb sb sb so so so so so}", "width", scene->full_width, "height", scene->full_height, "fps",
        sr_json_rounded("%.15g", (double)facts->fps_numerator / facts->fps_denominator), "frames",
        (json_int_t)facts->frames, "loops", scene->loop, "transparent", facts->transparent, "pixels",
        scene->draw_scene.camera.kind == SR_VIEW_PIXELS, "hasSound", sr_scene_has_sound(scene), "sceneTimes",
        scene_times_json(scene), "warnings", sr_json_texts(facts->warnings, facts->warning_count), "inherited",
        inherited_json(scene, arena), "cues", sr_cues_json(scene, arena), "music", music_stamp_json(scene, arena));
    add_sheet_and_positions(json, scene, text, arena);
    return json;
}
