#include "base/file.h"
#include "base/sequence.h"
#include "check/compare/comparison.h"
#include "check/report/json.h"
#include "cli/batch/destinations.h"
#include "cli/command.h"
#include "media/protect.h"

#include <inttypes.h>
#include <math.h>

static bool check_diff(sr_arena *arena, const sr_comparison *comparison, sr_error *error)
{
    if (!sr_path_has_extension(comparison->diff, ".png"))
        return sr_usage_error(error, "--diff takes a PNG, such as diff.png or diff/%%04d.png, not \"%s\"",
                              comparison->diff);
    for (const sr_frame_source *source = comparison->sources;
         source < comparison->sources + SR_COUNT(comparison->sources); source++)
        for (int64_t i = 0; i < (source->files ? source->frames : 1); i++)
            sr_protect_input(sr_frame_source_file(source, i), "a file being compared");
    return sr_destinations_check(arena, &(sr_destination){comparison->diff, .frames = sr_is_sequence(comparison->diff)},
                                 1, error);
}

static void print_worst(const sr_comparison *comparison)
{
    const sr_difference *worst = &comparison->frames[comparison->worst].difference;
    printf("PSNR: %.2f dB\n", comparison->psnr);
    if (comparison->compared > 1)
        printf("worst frame: %" PRId64 " (%s, %s), %.2f dB\n", comparison->worst,
               sr_frame_source_file(&comparison->sources[0], comparison->worst),
               sr_frame_source_file(&comparison->sources[1], comparison->worst), worst->psnr);
    printf("worst region: %dx%d at %d,%d, score %.2f against a tolerance of %g\n", worst->worst.width,
           worst->worst.height, worst->worst.x, worst->worst.y, worst->score, comparison->tolerance);
    printf("changed pixels: %" PRId64 ", by up to %.4g/255\n", worst->changed_pixels, worst->largest);
}

static void print_sound(const sr_comparison *comparison)
{
    const sr_sound_difference *sound = &comparison->sound;
    if (sound->other_length)
        printf("sound length: %s has %.3f s, %s has %.3f s\n", comparison->sources[0].path, sound->seconds[0],
               comparison->sources[1].path, sound->seconds[1]);
    for (const sr_frame_source *source = comparison->sources;
         source < comparison->sources + SR_COUNT(comparison->sources); source++)
        if (!source->sound)
            printf("sound: %s has none\n", source->path);
    if (isfinite(sound->first_at))
        printf("sound differs from %.1f s\n", sound->first_at);
    if (sound->score > 0)
        printf("worst sound: at %.1f s, score %.2f against a tolerance of %g\n", sound->worst_at, sound->score,
               comparison->tolerance);
}

static void print_text(const sr_comparison *comparison)
{
    const sr_frame_source *sources = comparison->sources;
    puts(comparison->differs                      ? "different"
         : sr_comparison_is_identical(comparison) ? "same: identical"
         : comparison->equal                      ? "same: as far as compared"
                                                  : "same: within the tolerance");
    if (comparison->resized >= 0) {
        const sr_frame_comparison *frame = &comparison->frames[comparison->resized];
        printf("size: %s is %dx%d, %s is %dx%d\n", sr_frame_source_file(&sources[0], comparison->resized),
               frame->width[0], frame->height[0], sr_frame_source_file(&sources[1], comparison->resized),
               frame->width[1], frame->height[1]);
    }
    if (comparison->other_length)
        printf("length: %s has %" PRId64 " frame%s, %s has %" PRId64 "\n", sources[0].path, sources[0].frames,
               sources[0].frames == 1 ? "" : "s", sources[1].path, sources[1].frames);
    if (comparison->compared > 1 && comparison->differing)
        printf("differing frames: %" PRId64 " of %" PRId64 ", from frame %" PRId64 "\n", comparison->differing,
               comparison->compared, comparison->first);
    if (comparison->worst >= 0)
        print_worst(comparison);
    if (comparison->sound_compared)
        print_sound(comparison);
    for (size_t i = 0; i < comparison->skipped.count; i++)
        printf("not compared: %s\n", comparison->skipped.items[i]);
}

static bool run(sr_arena *arena, const sr_arguments *arguments, sr_error *error)
{
    if (arguments->operands.count != 2)
        return sr_usage_error(error,
                              "compare needs two images, sequences, movies or sounds; see sparkreel compare --help");
    sr_comparison comparison = {
        .tolerance = arguments->tolerance, .diff = arguments->diff, .ignore_sound = arguments->ignore_sound};
    if (!sr_frame_source_open(arena, arguments->operands.items[0], &comparison.sources[0], error) ||
        !sr_frame_source_open(arena, arguments->operands.items[1], &comparison.sources[1], error) ||
        (comparison.diff && !check_diff(arena, &comparison, error)) ||
        !sr_comparison_run(arena, &comparison, sr_command_pool(arena, arguments), error))
        return false;
    if (arguments->json)
        sr_json_print(stdout, sr_comparison_json(&comparison), SR_JSON_INDENTED);
    else
        print_text(&comparison);
    if (comparison.differs)
        error->status = SR_DIFFERENT;
    return true;
}

const sr_command sr_command_compare = {
    .name = "compare",
    .operand = "A B",
    .many_operands = true,
    .help = "tell whether two images, sequences, movies or sounds differ, and where",
    .options = SR_OPTIONS_COMPARE | SR_OPTIONS_TOLERANCE | SR_OPTIONS_JSON,
    .run = run,
};
