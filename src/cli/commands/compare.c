#include "base/file.h"
#include "check/comparison.h"
#include "cli/batch/destinations.h"
#include "cli/command.h"
#include "cli/format.h"
#include "media/protect.h"
#include "media/sequence.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static bool check_diff(const sr_comparison *comparison, sr_error *error)
{
    if (!sr_path_has_extension(comparison->diff, ".png"))
        return sr_usage_error(error, "--diff takes a PNG, such as diff.png or diff/%%04d.png, not \"%s\"",
                              comparison->diff);
    for (const sr_reel *reel = comparison->reels; reel < comparison->reels + SR_COUNT(comparison->reels); reel++)
        for (int64_t i = 0; i < (reel->files ? reel->frames : 1); i++)
            sr_protect_input(sr_reel_file(reel, i), "a file being compared");
    return sr_destinations_check(&(sr_destination){comparison->diff, .frames = sr_is_sequence(comparison->diff)}, 1,
                                 error);
}

static void print_json_measure(const char *key, double value)
{
    if (isfinite(value))
        printf("\"%s\": %.6g", key, value);
    else
        printf("\"%s\": null", key);
}

static void print_json_frame(const char *key, int64_t number)
{
    if (number >= 0)
        printf(",\n \"%s\": %" PRId64, key, number);
    else
        printf(",\n \"%s\": null", key);
}

static void print_json_side(const sr_comparison *comparison, int side)
{
    const sr_frame_comparison *frame = &comparison->frames[comparison->resized < 0 ? 0 : comparison->resized];
    printf(",\n \"%c\": {\"path\": ", "ab"[side]);
    sr_print_json_string(stdout, comparison->reels[side].path);
    printf(", \"width\": %d, \"height\": %d, \"frames\": %" PRId64, frame->width[side], frame->height[side],
           comparison->reels[side].frames);
    if (comparison->worst >= 0) {
        fputs(", \"worst_file\": ", stdout);
        sr_print_json_string(stdout, sr_reel_file(&comparison->reels[side], comparison->worst));
    }
    putchar('}');
}

static void print_json_sound(const sr_comparison *comparison)
{
    const sr_sound_difference *sound = &comparison->sound;
    if (!comparison->sound_compared) {
        fputs(",\n \"sound\": null", stdout);
        return;
    }
    printf(",\n \"sound\": {\"differs\": %s, \"score\": %.6g, ", sound->differs ? "true" : "false", sound->score);
    print_json_measure("first_at", sound->first_at);
    fputs(", ", stdout);
    print_json_measure("worst_at", sound->worst_at);
    printf(", \"seconds\": [%.6g, %.6g]}", sound->seconds[0], sound->seconds[1]);
}

static bool is_identical(const sr_comparison *comparison)
{
    return comparison->equal && !comparison->differs && !comparison->skipped.count;
}

static void print_json(const sr_comparison *comparison)
{
    const char *verdict = comparison->resized >= 0   ? "size"
                          : comparison->other_length ? "length"
                          : comparison->differing    ? "picture"
                          : comparison->differs      ? "sound"
                                                     : "same";
    const sr_difference worst =
        comparison->worst < 0 ? (sr_difference){0} : comparison->frames[comparison->worst].difference;
    printf("{\"verdict\": \"%s\", \"same\": %s, \"tolerance\": %g, \"score\": %.6g, ", verdict,
           comparison->differs ? "false" : "true", comparison->tolerance, worst.score);
    print_json_measure("psnr", comparison->psnr);
    printf(",\n \"identical\": %s, \"skipped\": ", is_identical(comparison) ? "true" : "false");
    sr_print_json_strings(stdout, comparison->skipped.items, comparison->skipped.count);
    print_json_sound(comparison);
    print_json_side(comparison, 0);
    print_json_side(comparison, 1);
    printf(",\n \"frames\": %" PRId64 ", \"differing_frames\": %" PRId64, comparison->compared, comparison->differing);
    print_json_frame("first_frame", comparison->first);
    print_json_frame("worst_frame", comparison->worst);
    if (comparison->worst < 0)
        puts(",\n \"worst_region\": null}");
    else
        printf(",\n \"worst_region\": {\"x\": %d, \"y\": %d, \"width\": %d, \"height\": %d}}\n", worst.worst.x,
               worst.worst.y, worst.worst.width, worst.worst.height);
}

static void print_worst(const sr_comparison *comparison)
{
    const sr_difference *worst = &comparison->frames[comparison->worst].difference;
    printf("PSNR: %.2f dB\n", comparison->psnr);
    if (comparison->compared > 1)
        printf("worst frame: %" PRId64 " (%s, %s), %.2f dB\n", comparison->worst,
               sr_reel_file(&comparison->reels[0], comparison->worst),
               sr_reel_file(&comparison->reels[1], comparison->worst), worst->psnr);
    printf("worst region: %dx%d at %d,%d, score %.2f against a tolerance of %g\n", worst->worst.width,
           worst->worst.height, worst->worst.x, worst->worst.y, worst->score, comparison->tolerance);
    printf("changed pixels: %" PRId64 ", by up to %.4g/255\n", worst->changed_pixels, worst->largest);
}

static void print_sound(const sr_comparison *comparison)
{
    const sr_sound_difference *sound = &comparison->sound;
    if (sound->other_length)
        printf("sound length: %s has %.3f s, %s has %.3f s\n", comparison->reels[0].path, sound->seconds[0],
               comparison->reels[1].path, sound->seconds[1]);
    for (const sr_reel *reel = comparison->reels; reel < comparison->reels + SR_COUNT(comparison->reels); reel++)
        if (!reel->sound)
            printf("sound: %s has none\n", reel->path);
    if (isfinite(sound->first_at))
        printf("sound differs from %.1f s\n", sound->first_at);
    if (sound->score > 0)
        printf("worst sound: at %.1f s, score %.2f against a tolerance of %g\n", sound->worst_at, sound->score,
               comparison->tolerance);
}

static void print_text(const sr_comparison *comparison)
{
    const sr_reel *reels = comparison->reels;
    puts(comparison->differs        ? "different"
         : is_identical(comparison) ? "same: identical"
         : comparison->equal        ? "same: as far as compared"
                                    : "same: within the tolerance");
    if (comparison->resized >= 0) {
        const sr_frame_comparison *frame = &comparison->frames[comparison->resized];
        printf("size: %s is %dx%d, %s is %dx%d\n", sr_reel_file(&reels[0], comparison->resized), frame->width[0],
               frame->height[0], sr_reel_file(&reels[1], comparison->resized), frame->width[1], frame->height[1]);
    }
    if (comparison->other_length)
        printf("length: %s has %" PRId64 " frame%s, %s has %" PRId64 "\n", reels[0].path, reels[0].frames,
               reels[0].frames == 1 ? "" : "s", reels[1].path, reels[1].frames);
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
    if (!sr_reel_open(arena, arguments->operands.items[0], &comparison.reels[0], error) ||
        !sr_reel_open(arena, arguments->operands.items[1], &comparison.reels[1], error) ||
        (comparison.diff && !check_diff(&comparison, error)) ||
        !sr_comparison_run(arena, &comparison, sr_command_pool(arena, arguments), error))
        return false;
    (arguments->json ? print_json : print_text)(&comparison);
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
