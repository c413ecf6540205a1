#include "cli/command.h"
#include "cli/node_json.h"
#include "load/cues/shells.h"
#include "load/music.h"
#include "render/peak.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_EMITTERS_NAMED = 100 };

static double frames_a_second(const sr_scene_facts *facts)
{
    return (double)facts->fps_numerator / facts->fps_denominator;
}

/* To a tenth of a millisecond, and never -0. */
static double rounded(double seconds)
{
    return round(seconds * 1e4) / 1e4 + 0.0;
}

static json_t *shells_json(const sr_shell *shells, size_t count)
{
    json_t *list = sr_json_pack("[]");
    for (const sr_shell *shell = shells; shell < shells + count; shell++) {
        json_t *position = sr_json_pack("[]");
        for (int axis = 0; axis < 3; axis++)
            sr_json_add(position, NULL, sr_json_rounded("%.7g", shell->position[axis]));
        sr_json_add(list, NULL,
                    sr_json_pack("{so so so so so}", "name", sr_json_text(shell->name), "shell",
                                 sr_json_text(shell->phrase ? shell->phrase : ""), "lift",
                                 sr_json_rounded("%.15g", rounded(shell->lifts)), "break",
                                 sr_json_rounded("%.15g", rounded(shell->breaks)), "position", position));
    }
    return list;
}

static void print_text_shells(const sr_shell *shells, size_t count)
{
    if (count)
        printf("shells: %zu\n      lift     break\n", count);
    for (const sr_shell *shell = shells; shell < shells + count; shell++)
        printf("%10.3f%10.3f  %s%s%s\n", rounded(shell->lifts), rounded(shell->breaks), shell->name,
               shell->phrase ? ": " : "", shell->phrase ? shell->phrase : "");
}

static json_t *gases_json(const sr_gas_facts *gases, size_t count)
{
    json_t *list = sr_json_pack("[]");
    for (const sr_gas_facts *gas = gases; gas < gases + count; gas++)
        sr_json_add(list, NULL,
                    sr_json_pack("{so s[iii] si sI}", "name", sr_json_text(gas->name), "cells", gas->cells[0],
                                 gas->cells[1], gas->cells[2], "detail", gas->detail, "most_bytes",
                                 (json_int_t)gas->most_bytes));
    return list;
}

static void print_text_gases(const sr_gas_facts *gases, size_t count)
{
    if (count)
        printf("gases: %zu\n", count);
    for (const sr_gas_facts *gas = gases; gas < gases + count && gas < gases + MOST_EMITTERS_NAMED; gas++)
        printf("  %s: %dx%dx%d cells, detail %d, up to %.0f MB\n", gas->name, gas->cells[0], gas->cells[1],
               gas->cells[2], gas->detail, ceil(gas->most_bytes / 1e6));
}

static json_t *beats_json(sr_beats beats, double until, bool in_bars)
{
    json_t *list = sr_json_pack("[]");
    for (size_t i = 0, count = sr_beats_until(beats, until); i < count; i++) {
        json_t *item = sr_json_pack("{so so}", "time", sr_json_rounded("%.15g", rounded(beats.items[i].seconds)),
                                    "strength", sr_json_rounded("%.3g", beats.items[i].strength));
        if (in_bars)
            sr_json_add(item, "in_bar", sr_json_count(beats.items[i].in_bar + 1));
        sr_json_add(list, NULL, item);
    }
    return list;
}

/* The stand-in goes on for an hour, so it is listed only as far as the clip. */
static double listed_until(const sr_music_analysis *music, const sr_scene_facts *facts)
{
    return music->stand_in ? sr_frame_seconds(facts, facts->frames) - 1e-6 : INFINITY;
}

static json_t *music_json(const sr_music_analysis *music, const sr_scene_facts *facts, sr_arena *arena)
{
    const double until = listed_until(music, facts);
    return sr_json_pack("{sb so so so so}", "stand_in", music->stand_in, "end",
                        sr_json_rounded("%.15g", rounded(fmin(music->end, until))), "bpm",
                        sr_json_rounded("%.5g", music->bpm), "beats", beats_json(music->beats, until, true), "onsets",
                        beats_json(sr_music_onsets(music, SR_WHOLE_BAND, arena), until, false));
}

static void print_text_music(const sr_music_analysis *music, const sr_scene_facts *facts, sr_arena *arena)
{
    const double until = listed_until(music, facts);
    const size_t count = sr_beats_until(music->beats, until);
    if (music->stand_in)
        printf("music: none, so a silent stand-in\n");
    else
        printf("music: until %.2f s\n", music->end);
    if (music->bpm > 0)
        printf("  bpm: %.1f\n", music->bpm);
    if (count)
        printf("  beats: %zu, from %.3f s to %.3f s\n", count, music->beats.items[0].seconds,
               music->beats.items[count - 1].seconds);
    else
        printf("  beats: none\n");
    printf("  onsets: %zu\n", sr_beats_until(sr_music_onsets(music, SR_WHOLE_BAND, arena), until));
}

static json_t *facts_json(const sr_scene_facts *facts)
{
    json_t *params = sr_json_pack("{}");
    for (size_t i = 0; i < facts->param_count; i++)
        sr_json_add(params, facts->params[i].name, sr_node_json(facts->params[i].value.node));
    return sr_json_pack("{so so si si so sI so sI sb so}", "name", sr_json_text(facts->name), "description",
                        sr_json_text(facts->description ? facts->description : ""), "width", facts->width, "height",
                        facts->height, "fps", sr_json_rounded("%.15g", frames_a_second(facts)), "frames",
                        (json_int_t)facts->frames, "duration",
                        sr_json_rounded("%.15g", sr_frame_seconds(facts, facts->frames)), "seed",
                        (json_int_t)facts->seed, "transparent", facts->transparent, "params", params);
}

static void print_text(const sr_scene_facts *facts, const char *const *emitters, size_t emitter_count, int64_t peak)
{
    printf("name: %s\n", facts->name);
    if (facts->description && *facts->description)
        printf("description: %s\n", facts->description);
    printf("width: %d\nheight: %d\nfps: %.5g\nframes: %" PRId64 "\nduration: %g\nseed: %" PRId64 "\nparams:%s\n",
           facts->width, facts->height, frames_a_second(facts), facts->frames, sr_frame_seconds(facts, facts->frames),
           facts->seed, facts->param_count ? "" : " none");
    for (size_t i = 0; i < facts->param_count; i++) {
        printf("  %s: ", facts->params[i].name);
        sr_json_print(stdout, sr_node_json(facts->params[i].value.node), SR_JSON_ONE_LINE);
    }
    printf("emitters:%s", emitter_count ? "" : " none");
    for (size_t i = 0; i < emitter_count && i < MOST_EMITTERS_NAMED; i++)
        printf("%s %s", i ? "," : "", emitters[i]);
    if (emitter_count > MOST_EMITTERS_NAMED)
        printf(" and %zu more, which --json lists", emitter_count - MOST_EMITTERS_NAMED);
    printf("\npeak_particles: %" PRId64 "%s\n", peak, sr_scene_peak_is_exact(facts) ? "" : " or more");
}

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    const sr_scene *scene = sr_command_scene(arena, arguments, error);
    int64_t peak = 0;
    if (!scene || !sr_scene_peak_particles(scene, sr_command_pool(arena, arguments), &peak, error))
        return false;
    size_t count = 0;
    const char *const *emitters = sr_scene_emitters(scene, arena, &count);
    size_t shell_count = 0;
    const sr_shell *shells = sr_scene_shells(scene, arena, &shell_count);
    size_t gas_count = 0;
    const sr_gas_facts *gases = sr_scene_gases(scene, arena, &gas_count);
    /* Music that is only played is analysed too, so that its beats can be looked up, unless it is too long. */
    const sr_sound_stream *played = scene->music.stream;
    const sr_music_analysis *music = scene->music_source->analysis;
    if (!music && played && sr_sound_stream_seconds(played) <= SR_MAX_ANALYSED_SECONDS &&
        !(music = sr_scene_analyse_music(scene, arena, error)))
        return false;
    if (arguments->json) {
        json_t *info = facts_json(sr_scene_describe(scene));
        sr_json_add(info, "emitters", sr_json_texts(emitters, count));
        sr_json_add(info, "peak_particles", sr_json_count(peak));
        sr_json_add(info, "gases", gases_json(gases, gas_count));
        sr_json_add(info, "shells", shells_json(shells, shell_count));
        if (music)
            sr_json_add(info, "music", music_json(music, sr_scene_describe(scene), arena));
        sr_json_print(stdout, info, SR_JSON_INDENTED);
    } else {
        print_text_shells(shells, shell_count);
        print_text(sr_scene_describe(scene), emitters, count, peak);
        print_text_gases(gases, gas_count);
        if (music)
            print_text_music(music, sr_scene_describe(scene), arena);
    }
    return true;
}

const sr_command sr_command_info = {
    .name = "info",
    .operand = "SCENE",
    .help = "check a scene and show its shells' times, size, length, params, emitters, gases and beats",
    .options = SR_OPTIONS_SCENE | SR_OPTIONS_JSON,
    .run = run,
};
