#include "check/verdict.h"

#include "check/compare/difference.h"

#include <inttypes.h>
#include <string.h>

/* Emitters mostly keep their places, so the search starts at the likely one. */
static const sr_emitter_history *find_history(const sr_fingerprint *fingerprint, const char *name, size_t likely)
{
    static const sr_emitter_history none = {0};
    for (size_t i = 0; i < fingerprint->emitters.count; i++) {
        const sr_emitter_history *history = &fingerprint->emitters.items[(likely + i) % fingerprint->emitters.count];
        if (strcmp(history->name, name) == 0)
            return history;
    }
    return &none;
}

static sr_frame_summary summary_at(const sr_emitter_history *history, size_t index)
{
    return index < history->summaries.count ? history->summaries.items[index] : (sr_frame_summary){UINT32_MAX};
}

/* Blames the emitter if it differs sooner than any other so far. Returns whether it differs at all. */
static bool blame(const sr_emitter_history *before, const sr_emitter_history *after, sr_check_result *result)
{
    sr_frame_summary old = summary_at(before, 0), new = summary_at(after, 0);
    bool differs = before->hash != after->hash;
    for (size_t i = 0; i < before->summaries.count || i < after->summaries.count; i++) {
        const sr_frame_summary a = summary_at(before, i), b = summary_at(after, i);
        if (a.frame != b.frame || a.count != b.count || a.hash != b.hash) {
            old = a;
            new = b;
            differs = true;
            break;
        }
    }
    const uint32_t frame = old.frame < new.frame ? old.frame : new.frame;
    if (differs && (!result->emitter || frame < result->first_frame)) {
        result->emitter = after->name ? after->name : before->name;
        result->first_frame = frame;
        result->count_before = old.frame == frame ? old.count : 0;
        result->count_after = new.frame == frame ? new.count : 0;
    }
    return differs;
}

static const char *describe_emitter(sr_arena *arena, const sr_check_result *result, size_t others)
{
    const char *counts = result->count_before == result->count_after
                             ? sr_arena_printf(arena, "%" PRId64 " particles before and after", result->count_after)
                             : sr_arena_printf(arena, "%" PRId64 " particles before, %" PRId64 " after",
                                               result->count_before, result->count_after);
    const char *more =
        others ? sr_arena_printf(arena, "; %zu more %s", others, others > 1 ? "emitters differ" : "emitter differs")
               : "";
    return sr_arena_printf(arena, "emitter \"%s\" differs from frame %" PRId64 ": %s%s", result->emitter,
                           result->first_frame, counts, more);
}

void sr_verdict_on_particles(sr_arena *arena, const sr_fingerprint *before, const sr_fingerprint *after,
                             sr_check_result *result)
{
    size_t differing = 0;
    for (size_t i = 0; i < before->emitters.count; i++) {
        const sr_emitter_history *history = &before->emitters.items[i];
        differing += blame(history, find_history(after, history->name, i), result);
    }
    for (size_t i = 0; i < after->emitters.count; i++) {
        const sr_emitter_history *history = &after->emitters.items[i], *old = find_history(before, history->name, i);
        differing += !old->name && blame(old, history, result);
    }
    if (before->frames != after->frames || strcmp(before->fps, after->fps) != 0)
        result->message =
            sr_arena_printf(arena, "the clip was %" PRId64 " frames at %s a second, and is %" PRId64 " at %s",
                            before->frames, before->fps, after->frames, after->fps);
    else if (differing)
        result->message = describe_emitter(arena, result, differing - 1);
    else
        return;
    if (!differing)
        result->first_frame = before->frames < after->frames ? before->frames : after->frames;
    result->verdict = SR_VERDICT_SIMULATION;
}

static sr_compared_frame compare_frame(sr_arena *arena, const sr_snapshot *before, sr_snapshot after, double tolerance,
                                       bool keep_pictures)
{
    sr_compared_frame frame = {
        after.frame, after.width, after.height, {.differs = true, .worst = {0, 0, after.width, after.height}}};
    if (keep_pictures) {
        frame.before = before ? before->png : frame.before;
        frame.after = sr_snapshot_encode(arena, &after);
    }
    if (!before || before->width != after.width || before->height != after.height)
        return frame;
    const sr_picture_pair pair = {before->rgba, after.rgba, after.width, after.height};
    frame.measured = sr_difference_measure(pair, tolerance);
    if (keep_pictures) {
        sr_snapshot drawn = {after.frame, after.width, after.height,
                             sr_arena_alloc(arena, (size_t)after.width * (size_t)after.height, 4)};
        sr_difference_draw(pair, &frame.measured, drawn.rgba);
        frame.difference = sr_snapshot_encode(arena, &drawn);
    }
    return frame;
}

void sr_verdict_compare_frames(sr_arena *arena, const sr_baseline *before, sr_snapshots after, double tolerance,
                               bool keep_pictures, sr_check_result *result)
{
    sr_compared_frame *frames = sr_arena_alloc(arena, after.count, sizeof *frames);
    result->frames = frames;
    for (size_t i = 0; i < after.count; i++) {
        const sr_snapshot *old = sr_snapshots_find(before->snapshots, after.items[i].frame);
        if (old || !before->snapshots.count)
            frames[result->frame_count++] =
                compare_frame(arena, old, sr_snapshot_shrink(arena, after.items[i], old ? before->shrink : 1),
                              tolerance, keep_pictures);
    }
}

/* The first of `these` that `those` lack, or hold with other contents. `ignored` is a list of extensions. */
static const char *unmatched_asset(const sr_fingerprint *these, const sr_fingerprint *those, const char *ignored)
{
    for (size_t i = 0; i < these->assets.count; i++) {
        size_t match = 0;
        while (match < those->assets.count && those->assets.items[match].hash != these->assets.items[i].hash)
            match++;
        if (match == those->assets.count && !(ignored && sr_path_has_extension(these->assets.items[i].name, ignored)))
            return these->assets.items[i].name;
    }
    return NULL;
}

static const char *changed_asset(const sr_fingerprint *before, const sr_fingerprint *after, const char *ignored)
{
    const char *name = unmatched_asset(after, before, ignored);
    return name ? name : unmatched_asset(before, after, ignored);
}

sr_key_changes sr_verdict_on_keys(sr_arena *arena, const sr_fingerprint *before, const sr_fingerprint *after)
{
    /* Fonts can only lead to particles, and sound files to sound, which are judged for themselves. */
    static const char never_drawn[] = ".ttf .otf .ttc .wav .aif .aiff .flac .mp3 .m4a .aac .ogg .opus";
    if (before->format > 1)
        return sr_key_changes_find(arena, before, after);
    const char *message = before->views != after->views
                              ? sr_arena_printf(arena, "the %scamera changed",
                                                strcmp(before->camera, after->camera) != 0 ? "fitted " : "")
                          : changed_asset(before, after, never_drawn)
                              ? "a file differs, and a baseline of format 1 cannot tell whether that shows"
                              : NULL;
    return (sr_key_changes){.first_frame = -1, .message = message};
}

const sr_compared_frame *sr_verdict_first_differing(const sr_check_result *result)
{
    for (size_t i = 0; i < result->frame_count; i++)
        if (result->frames[i].measured.differs)
            return &result->frames[i];
    return NULL;
}

static const char *describe_frame(sr_arena *arena, const sr_fingerprint *fingerprint, const sr_compared_frame *frame)
{
    const sr_picture_region worst = frame->measured.worst;
    return sr_arena_printf(arena, "frame %" PRId64 " differs, most near pixel %d,%d (%.1f dB; score %.2f)",
                           frame->number, (2 * worst.x + worst.width) * fingerprint->width / (2 * frame->width),
                           (2 * worst.y + worst.height) * fingerprint->height / (2 * frame->height),
                           frame->measured.psnr, frame->measured.score);
}

static void conclude_on_picture(sr_arena *arena, const sr_fingerprint *before, const sr_fingerprint *after,
                                sr_key_changes changes, sr_check_result *result)
{
    const sr_compared_frame *first = sr_verdict_first_differing(result);
    const bool resized = before->width != after->width || before->height != after->height;
    if (!resized && !first && !changes.message)
        return;
    result->verdict = SR_VERDICT_PICTURE;
    if (resized) {
        result->message = sr_arena_printf(arena, "the size was %dx%d, and is %dx%d", before->width, before->height,
                                          after->width, after->height);
        result->first_frame = 0;
        return;
    }
    result->key = changes.key;
    result->first_frame = first && !changes.key ? first->number : changes.first_frame;
    result->message =
        !first ? changes.message
        : changes.message
            ? sr_arena_printf(arena, "%s; %s", changes.message, describe_frame(arena, after, first))
            : sr_arena_printf(arena, "the particles are the same, but %s", describe_frame(arena, after, first));
}

void sr_verdict_conclude(sr_arena *arena, const sr_fingerprint *before, const sr_fingerprint *after,
                         sr_key_changes changes, sr_check_result *result)
{
    result->recorded_by = before->version;
    if (result->verdict == SR_VERDICT_SAME)
        conclude_on_picture(arena, before, after, changes, result);
    if (before->sound != after->sound && result->verdict == SR_VERDICT_SAME) {
        result->verdict = SR_VERDICT_SOUND;
        result->message = !before->sound  ? "it was silent, and has sound"
                          : !after->sound ? "it had sound, and is silent"
                                          : "the particles and pictures are the same, but the sound differs";
    } else if (before->sound != after->sound) {
        result->message = sr_arena_printf(arena, "%s; the sound differs too", result->message);
    }
    if (result->verdict == SR_VERDICT_SAME)
        return;
    result->asset = changed_asset(before, after, NULL);
    if (result->asset)
        result->message = sr_arena_printf(arena, "%s; the asset \"%s\" changed", result->message, result->asset);
    if (strcmp(before->version, after->version) != 0)
        result->message = sr_arena_printf(arena, "%s; the baseline is from sparkreel %s, and this is %s",
                                          result->message, before->version, after->version);
}
