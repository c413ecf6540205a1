#include "check/compare/comparison.h"

#include "base/sequence.h"
#include "media/sink.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    sr_source_frame sides[2];
    sr_error errors[2];
    int64_t number;
    struct {
        char what[SR_UNREAD_BYTES]; /* empty if there is none */
        int64_t number;
    } unread[2]; /* the first frame of each side that held more than was read */
} frame_pair;

typedef struct {
    sr_comparison *comparison;
    frame_pair *pairs;  /* one a worker */
    sr_pool *side_pool; /* for decoding both sides at once, when frames must take turns */
    _Atomic int64_t failed_frame;
} comparison_job;

static bool has_failed(const frame_pair *at)
{
    return at->errors[0].status || at->errors[1].status;
}

static void decode_side(void *context, size_t side, int worker)
{
    (void)worker;
    frame_pair *at = context;
    sr_source_frame_decode(&at->sides[side], &at->errors[side]);
}

static bool fetch(const comparison_job *self, frame_pair *at, int64_t number)
{
    const sr_frame_source *sources = self->comparison->sources;
    at->number = number;
    return sr_source_frame_fetch(&sources[0], number, &at->sides[0], &at->errors[0]) &&
           sr_source_frame_fetch(&sources[1], number, &at->sides[1], &at->errors[1]);
}

static bool decode(const comparison_job *self, frame_pair *at)
{
    sr_pool_for(self->side_pool, 2, decode_side, at);
    for (int side = 0; side < 2; side++)
        if (at->sides[side].unread && (!*at->unread[side].what || at->number < at->unread[side].number)) {
            snprintf(at->unread[side].what, SR_UNREAD_BYTES, "%s", at->sides[side].unread);
            at->unread[side].number = at->number;
        }
    return !has_failed(at);
}

static sr_picture_pair pictures_of(const frame_pair *at)
{
    return (sr_picture_pair){at->sides[0].rgba,
                             at->sides[1].rgba,
                             at->sides[0].width,
                             at->sides[0].height,
                             {at->sides[0].type, at->sides[1].type}};
}

static bool write_diff(const comparison_job *self, frame_pair *at)
{
    const sr_picture_pair pair = pictures_of(at);
    uint8_t *rgba = sr_alloc((size_t)pair.width * pair.height, 4);
    sr_difference_draw(pair, &self->comparison->frames[at->number].difference, rgba);
    const sr_clip clip = {.width = pair.width, .height = pair.height, .frame_count = 1};
    const bool written =
        sr_sink_save(self->comparison->diff, &clip, &(sr_frame){at->number, rgba}, self->side_pool, &at->errors[0]);
    free(rgba);
    return written;
}

static bool is_resized(const sr_frame_comparison *frame)
{
    return frame->width[0] != frame->width[1] || frame->height[0] != frame->height[1];
}

static bool compare_frame(const comparison_job *self, frame_pair *at, int64_t number)
{
    const sr_comparison *comparison = self->comparison;
    sr_source_frame *a = &at->sides[0], *b = &at->sides[1];
    if (!fetch(self, at, number))
        return false;
    const bool same_bytes = sr_source_frames_share_bytes(a, b);
    if (!same_bytes && !decode(self, at))
        return false;
    sr_frame_comparison *frame = &comparison->frames[number];
    *frame = (sr_frame_comparison){
        {a->width, b->width}, {a->height, b->height}, {.psnr = INFINITY, .identical = same_bytes}};
    frame->difference.differs = is_resized(frame);
    if (same_bytes || is_resized(frame))
        return true;
    frame->difference = sr_difference_measure(pictures_of(at), comparison->tolerance);
    return !frame->difference.differs || !comparison->diff || !sr_is_sequence(comparison->diff) || write_diff(self, at);
}

static void work(void *context, size_t item, int worker)
{
    comparison_job *self = context;
    frame_pair *at = &self->pairs[worker];
    if ((int64_t)item < self->failed_frame && !has_failed(at) && !compare_frame(self, at, (int64_t)item))
        self->failed_frame = (int64_t)item;
}

static void sum_up(sr_comparison *self)
{
    double squared_error = 0;
    int64_t measured = 0;
    self->first = self->worst = self->resized = -1;
    self->equal = true;
    for (int64_t i = 0; i < self->compared; i++) {
        const sr_difference *difference = &self->frames[i].difference;
        self->equal &= difference->identical;
        if (difference->differs && self->differing++ == 0)
            self->first = i;
        if (is_resized(&self->frames[i])) {
            self->resized = self->resized < 0 ? i : self->resized;
            continue;
        }
        if (difference->score > (self->worst < 0 ? 0 : self->frames[self->worst].difference.score))
            self->worst = i;
        squared_error += difference->squared_error;
        measured++;
    }
    self->psnr = measured ? sr_psnr(squared_error / (double)measured) : NAN;
    self->other_length = self->compared && self->sources[0].frames != self->sources[1].frames;
    self->differs = self->differing || self->other_length;
}

/* Equal sources get a picture too, so that one from an earlier run does not outlive its difference. */
static void write_worst_diff(const comparison_job *self)
{
    const sr_comparison *comparison = self->comparison;
    const int64_t number = comparison->worst < 0 ? 0 : comparison->worst;
    if (!is_resized(&comparison->frames[number]) && fetch(self, self->pairs, number) && decode(self, self->pairs))
        write_diff(self, self->pairs);
}

static void note_unread(sr_arena *arena, sr_comparison *comparison, const frame_pair *pairs, int workers, int side)
{
    const frame_pair *first = NULL;
    for (const frame_pair *at = pairs; at < pairs + workers; at++)
        if (*at->unread[side].what && (!first || at->unread[side].number < first->unread[side].number))
            first = at;
    if (first)
        SR_PUSH(comparison->skipped,
                sr_arena_printf(arena, "in %s, %s",
                                sr_frame_source_file(&comparison->sources[side], first->unread[side].number),
                                first->unread[side].what));
}

static bool compare_pictures(sr_arena *arena, sr_comparison *comparison, sr_pool *pool, sr_error *error)
{
    const sr_frame_source *sources = comparison->sources;
    comparison->frames = sr_arena_alloc(arena, (size_t)comparison->compared + 1, sizeof *comparison->frames);
    const bool in_turn = sources[0].movie || sources[1].movie || comparison->compared == 1;
    const int workers = sr_pool_threads(pool);
    comparison_job self = {comparison, sr_arena_alloc(arena, (size_t)workers, sizeof(frame_pair)),
                           in_turn ? pool : NULL, INT64_MAX};
    sr_pool_for(in_turn ? NULL : pool, (size_t)comparison->compared, work, &self);
    if (self.failed_frame == INT64_MAX) {
        sum_up(comparison);
        self.side_pool = pool;
        if (comparison->compared && comparison->diff && !sr_is_sequence(comparison->diff))
            write_worst_diff(&self);
    }
    for (int side = 0; side < 2; side++)
        note_unread(arena, comparison, self.pairs, workers, side);

    const frame_pair *earliest = NULL;
    for (frame_pair *at = self.pairs; at < self.pairs + workers; at++) {
        if (has_failed(at) && (!earliest || at->number < earliest->number))
            earliest = at;
        sr_source_frame_release(&at->sides[0]);
        sr_source_frame_release(&at->sides[1]);
    }
    if (earliest)
        *error = earliest->errors[earliest->errors[0].status ? 0 : 1];
    return !earliest;
}

/* A movie without sound is silent. Pictures that could hold none, such as a sequence, say nothing about it. */
static bool can_compare_sound(const sr_comparison *self)
{
    const sr_frame_source *a = &self->sources[0], *b = &self->sources[1];
    return !self->ignore_sound && (a->sound || b->sound) && a->may_hold_sound && b->may_hold_sound;
}

static bool compare_sound(sr_comparison *self, sr_error *error)
{
    sr_sound_stream *const sides[] = {self->sources[0].sound, self->sources[1].sound};
    if (!sr_sound_difference_measure(sides, self->tolerance, &self->sound, error))
        return false;
    self->differs |= self->sound.differs;
    self->equal &= self->sound.identical;
    return true;
}

static void list_skipped(sr_arena *arena, sr_comparison *self)
{
    const sr_frame_source *sources = self->sources;
    for (const sr_frame_source *source = sources; source < sources + 2; source++) {
        if (source->frames && !self->compared)
            SR_PUSH(self->skipped, sr_arena_printf(arena, "the pictures of %s", source->path));
        if (source->sound && !self->sound_compared)
            SR_PUSH(self->skipped, sr_arena_printf(arena, "the sound of %s", source->path));
        for (size_t i = 0; i < source->unread.count; i++)
            SR_PUSH(self->skipped, source->unread.items[i]);
    }
    if (self->compared < 2 || self->other_length || !sources[0].movie || !sources[1].movie)
        return;
    /* In the middle of each frame, where the rounding of a container's times cannot tell. */
    const double step = sr_footage_describe(sources[0].movie)->seconds / (double)self->compared;
    for (int64_t i = 0; i < self->compared; i++) {
        const double seconds = ((double)i + 0.5) * step;
        if (sr_footage_frame_at(sources[0].movie, seconds) != sr_footage_frame_at(sources[1].movie, seconds)) {
            SR_PUSH(self->skipped, "the times of the frames, which differ");
            return;
        }
    }
}

bool sr_comparison_run(sr_arena *arena, sr_comparison *comparison, sr_pool *pool, sr_error *error)
{
    const sr_frame_source *sources = comparison->sources;
    comparison->compared = sources[0].frames < sources[1].frames ? sources[0].frames : sources[1].frames;
    comparison->sound_compared = can_compare_sound(comparison);
    if (!comparison->compared && !comparison->sound_compared)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "there is nothing to compare: \"%s\" holds only sound",
                       sources[sources[0].frames ? 1 : 0].path);
    const bool ok = compare_pictures(arena, comparison, pool, error) &&
                    (!comparison->sound_compared || compare_sound(comparison, error));
    list_skipped(arena, comparison);
    sr_arena_adopt(arena, (void *)comparison->skipped.items, free);
    return ok;
}
