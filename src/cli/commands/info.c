#include "cli/command.h"
#include "cli/format.h"
#include "load/cues/shells.h"
#include "render/peak.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_EMITTERS_NAMED = 100 };

static double frames_a_second(const sr_scene_facts *facts)
{
    return (double)facts->fps_numerator / facts->fps_denominator;
}

static double seconds_long(const sr_scene_facts *facts)
{
    return (double)facts->frames * facts->fps_denominator / facts->fps_numerator;
}

/* To a tenth of a millisecond, and never -0. */
static double rounded(double seconds)
{
    return round(seconds * 1e4) / 1e4 + 0.0;
}

static void print_json_shells(const sr_shell *shells, size_t count)
{
    fputs(",\n  \"shells\": [", stdout);
    for (const sr_shell *shell = shells; shell < shells + count; shell++) {
        printf("%s\n    {\"name\": ", shell > shells ? "," : "");
        sr_print_json_string(stdout, shell->name);
        fputs(", \"shell\": ", stdout);
        sr_print_json_string(stdout, shell->phrase ? shell->phrase : "");
        printf(", \"lift\": %.15g, \"break\": %.15g, \"position\": [%.7g, %.7g, %.7g]}", rounded(shell->lifts),
               rounded(shell->breaks), shell->position[0], shell->position[1], shell->position[2]);
    }
    fputs(count ? "\n  ]" : "]", stdout);
}

static void print_text_shells(const sr_shell *shells, size_t count)
{
    if (count)
        printf("shells: %zu\n      lift     break\n", count);
    for (const sr_shell *shell = shells; shell < shells + count; shell++)
        printf("%10.3f%10.3f  %s%s%s\n", rounded(shell->lifts), rounded(shell->breaks), shell->name,
               shell->phrase ? ": " : "", shell->phrase ? shell->phrase : "");
}

static void print_json(const sr_scene_facts *facts, const char *const *emitters, size_t emitter_count, int64_t peak)
{
    fputs("{\n  \"name\": ", stdout);
    sr_print_json_string(stdout, facts->name);
    fputs(",\n  \"description\": ", stdout);
    sr_print_json_string(stdout, facts->description ? facts->description : "");
    printf(",\n  \"width\": %d,\n  \"height\": %d,\n  \"fps\": %.15g,\n  \"frames\": %" PRId64 ",\n"
           "  \"duration\": %.15g,\n  \"seed\": %" PRId64 ",\n  \"transparent\": %s,\n  \"params\": {",
           facts->width, facts->height, frames_a_second(facts), facts->frames, seconds_long(facts), facts->seed,
           facts->transparent ? "true" : "false");
    for (size_t i = 0; i < facts->param_count; i++) {
        fputs(i ? ", " : "", stdout);
        sr_print_json_string(stdout, facts->params[i].name);
        fputs(": ", stdout);
        sr_print_json_node(stdout, facts->params[i].value.node);
    }
    fputs("},\n  \"emitters\": ", stdout);
    sr_print_json_strings(stdout, emitters, emitter_count);
    printf(",\n  \"peak_particles\": %" PRId64, peak);
}

static void print_text(const sr_scene_facts *facts, const char *const *emitters, size_t emitter_count, int64_t peak)
{
    printf("name: %s\n", facts->name);
    if (facts->description && *facts->description)
        printf("description: %s\n", facts->description);
    printf("width: %d\nheight: %d\nfps: %.5g\nframes: %" PRId64 "\nduration: %g\nseed: %" PRId64 "\nparams:%s\n",
           facts->width, facts->height, frames_a_second(facts), facts->frames, seconds_long(facts), facts->seed,
           facts->param_count ? "" : " none");
    for (size_t i = 0; i < facts->param_count; i++) {
        printf("  %s: ", facts->params[i].name);
        sr_print_json_node(stdout, facts->params[i].value.node);
        putchar('\n');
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
    if (arguments->json) {
        print_json(sr_scene_describe(scene), emitters, count, peak);
        print_json_shells(shells, shell_count);
        puts("\n}");
    } else {
        print_text(sr_scene_describe(scene), emitters, count, peak);
        print_text_shells(shells, shell_count);
    }
    return true;
}

const sr_command sr_command_info = {
    .name = "info",
    .operand = "SCENE",
    .help = "check a scene and show its size, length, params, emitters and shells",
    .options = SR_OPTIONS_SCENE | SR_OPTIONS_JSON,
    .run = run,
};
