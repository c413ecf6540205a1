#include "cli/command.h"
#include "cli/format.h"

#include <inttypes.h>

enum { MOST_EMITTERS_NAMED = 100 };

static double frames_a_second(const sr_scene_facts *facts)
{
    return (double)facts->fps_numerator / facts->fps_denominator;
}

static double seconds_long(const sr_scene_facts *facts)
{
    return (double)facts->frames * facts->fps_denominator / facts->fps_numerator;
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
    printf(",\n  \"peak_particles\": %" PRId64 "\n}\n", peak);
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
    if (arguments->json)
        print_json(sr_scene_describe(scene), emitters, count, peak);
    else
        print_text(sr_scene_describe(scene), emitters, count, peak);
    return true;
}

const sr_command sr_command_info = {
    .name = "info",
    .operand = "SCENE",
    .help = "check a scene and show its size, length, params and emitters",
    .options = SR_OPTIONS_SCENE | SR_OPTIONS_JSON,
    .run = run,
};
