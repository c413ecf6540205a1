#include "check/comparison.h"

#include "media/encode/png_encoder.h"
#include "media/sequence.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    sr_reel_frame sides[2];
    sr_error errors[2];
    int64_t number;
    struct {
        char *what;
        int64_t number;
    } unread[2]; /* the first frame of each side that held more than was read */
} desk;

typedef struct {
    sr_comparison *comparison;
    desk *desks;        /* one a worker */
    sr_pool *side_pool; /* for decoding both sides at once, when frames must take turns */
    _Atomic int64_t failed_frame;
} job;

static bool has_failed(const desk *at)
{
    return at->errors[0].status || at->errors[1].status;
}

static void decode_side(void *context, size_t side, int worker)
{
    (void)worker;
    desk *at = context;
    sr_reel_decode(&at->sides[side], &at->errors[side]);
}

static bool fetch(const job *self, desk *at, int64_t number)
{
    const sr_reel *reels = self->comparison->reels;
    at->number = number;
    return sr_reel_fetch(&reels[0], number, &at->sides[0], &at->errors[0]) &&
           sr_reel_fetch(&reels[1], number, &at->sides[1], &at->errors[1]);
}

static bool decode(const job *self, desk *at)
{
    sr_pool_for(self->side_pool, 2, decode_side, at);
    for (int side = 0; side < 2; side++)
        if (at->sides[side].unread && (!at->unread[side].what || at->number < at->unread[side].number)) {
            const size_t size = strlen(at->sides[side].unread) + 1;
            free(at->unread[side].what);
            at->unread[side].what = memcpy(sr_alloc(size, 1), at->sides[side].unread, size);
            at->unread[side].number = at->number;
        }
    return !has_failed(at);
}

static sr_picture_pair pair_on(const desk *at)
{
    return (sr_picture_pair){at->sides[0].rgba,
                             at->sides[1].rgba,
                             at->sides[0].width,
                             at->sides[0].height,
                             {at->sides[0].type, at->sides[1].type}};
}

static bool write_diff(const job *self, desk *at)
{
    const sr_picture_pair pair = pair_on(at);
    sr_error *error = &at->errors[0];
    sr_arena *arena = sr_arena_new();
    uint8_t *rgba = sr_arena_alloc(arena, (size_t)pair.width * pair.height, 4);
    sr_difference_draw(pair, &self->comparison->frames[at->number].difference, rgba);
    const sr_clip clip = {.width = pair.width, .height = pair.height, .frame_count = 1};
    sr_output *output = sr_output_open(sr_sequence_path(arena, self->comparison->diff, at->number), error);
    const bool written = output &&
                         sr_png_encode(sr_png_encoder_new(arena, &clip, self->side_pool), rgba, output, error) &&
                         sr_output_finish(output, error) && sr_output_commit(output, error);
    sr_output_close(&output);
    sr_arena_free(&arena);
    return written;
}

static bool is_resized(const sr_frame_comparison *frame)
{
    return frame->width[0] != frame->width[1] || frame->height[0] != frame->height[1];
}

static bool compare_frame(const job *self, desk *at, int64_t number)
{
    const sr_comparison *comparison = self->comparison;
    sr_reel_frame *a = &at->sides[0], *b = &at->sides[1];
    if (!fetch(self, at, number))
        return false;
    const bool twins = sr_reel_frames_are_twins(a, b);
    if (!twins && !decode(self, at))
        return false;
    sr_frame_comparison *frame = &comparison->frames[number];
    *frame =
        (sr_frame_comparison){{a->width, b->width}, {a->height, b->height}, {.psnr = INFINITY, .identical = twins}};
    frame->difference.differs = is_resized(frame);
    if (twins || is_resized(frame))
        return true;
    frame->difference = sr_difference_measure(pair_on(at), comparison->tolerance);
    return !frame->difference.differs || !comparison->diff || !sr_is_sequence(comparison->diff) || write_diff(self, at);
}

static void work(void *context, size_t item, int worker)
{
    job *self = context;
    desk *at = &self->desks[worker];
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
    self->other_length = self->compared && self->reels[0].frames != self->reels[1].frames;
    self->differs = self->differing || self->other_length;
}

/* Equal reels get a picture too, so that one from an earlier run does not outlive its difference. */
static void write_worst_diff(const job *self)
{
    const sr_comparison *comparison = self->comparison;
    const int64_t number = comparison->worst < 0 ? 0 : comparison->worst;
    if (!is_resized(&comparison->frames[number]) && fetch(self, self->desks, number) && decode(self, self->desks))
        write_diff(self, self->desks);
}

static void note_unread(sr_arena *arena, sr_comparison *comparison, desk *desks, int workers, int side)
{
    const desk *first = NULL;
    for (const desk *at = desks; at < desks + workers; at++)
        if (at->unread[side].what && (!first || at->unread[side].number < first->unread[side].number))
            first = at;
    if (first)
        SR_PUSH(comparison->skipped,
                sr_arena_printf(arena, "in %s, %s", sr_reel_file(&comparison->reels[side], first->unread[side].number),
                                first->unread[side].what));
    for (desk *at = desks; at < desks + workers; at++)
        free(at->unread[side].what);
}

static bool compare_pictures(sr_arena *arena, sr_comparison *comparison, sr_pool *pool, sr_error *error)
{
    const sr_reel *reels = comparison->reels;
    comparison->frames = sr_arena_alloc(arena, (size_t)comparison->compared + 1, sizeof *comparison->frames);
    const bool in_turn = reels[0].movie || reels[1].movie || comparison->compared == 1;
    const int workers = sr_pool_threads(pool);
    job self = {comparison, sr_arena_alloc(arena, (size_t)workers, sizeof(desk)), in_turn ? pool : NULL, INT64_MAX};
    sr_pool_for(in_turn ? NULL : pool, (size_t)comparison->compared, work, &self);
    if (self.failed_frame == INT64_MAX) {
        sum_up(comparison);
        self.side_pool = pool;
        if (comparison->compared && comparison->diff && !sr_is_sequence(comparison->diff))
            write_worst_diff(&self);
    }
    for (int side = 0; side < 2; side++)
        note_unread(arena, comparison, self.desks, workers, side);

    const desk *earliest = NULL;
    for (desk *at = self.desks; at < self.desks + workers; at++) {
        if (has_failed(at) && (!earliest || at->number < earliest->number))
            earliest = at;
        sr_reel_frame_release(&at->sides[0]);
        sr_reel_frame_release(&at->sides[1]);
    }
    if (earliest)
        *error = earliest->errors[earliest->errors[0].status ? 0 : 1];
    return !earliest;
}

/* A movie without sound is silent. Pictures that could hold none, such as a sequence, say nothing about it. */
static bool can_compare_sound(const sr_comparison *self)
{
    const sr_reel *a = &self->reels[0], *b = &self->reels[1];
    return !self->ignore_sound && (a->sound || b->sound) && a->may_hold_sound && b->may_hold_sound;
}

static bool compare_sound(sr_comparison *self, sr_error *error)
{
    sr_sound_stream *const sides[] = {self->reels[0].sound, self->reels[1].sound};
    if (!sr_sound_difference_measure(sides, self->tolerance, &self->sound, error))
        return false;
    self->differs |= self->sound.differs;
    self->equal &= self->sound.identical;
    return true;
}

static void list_skipped(sr_arena *arena, sr_comparison *self)
{
    const sr_reel *reels = self->reels;
    for (const sr_reel *reel = reels; reel < reels + 2; reel++) {
        if (reel->frames && !self->compared)
            SR_PUSH(self->skipped, sr_arena_printf(arena, "the pictures of %s", reel->path));
        if (reel->sound && !self->sound_compared)
            SR_PUSH(self->skipped, sr_arena_printf(arena, "the sound of %s", reel->path));
        for (size_t i = 0; i < reel->unread.count; i++)
            SR_PUSH(self->skipped, reel->unread.items[i]);
    }
    if (self->compared < 2 || self->other_length || !reels[0].movie || !reels[1].movie)
        return;
    /* In the middle of each frame, where the rounding of a container's times cannot tell. */
    const double step = sr_footage_describe(reels[0].movie)->seconds / (double)self->compared;
    for (int64_t i = 0; i < self->compared; i++) {
        const double seconds = ((double)i + 0.5) * step;
        if (sr_footage_frame_at(reels[0].movie, seconds) != sr_footage_frame_at(reels[1].movie, seconds)) {
            SR_PUSH(self->skipped, "the times of the frames, which differ");
            return;
        }
    }
}

bool sr_comparison_run(sr_arena *arena, sr_comparison *comparison, sr_pool *pool, sr_error *error)
{
    const sr_reel *reels = comparison->reels;
    comparison->compared = reels[0].frames < reels[1].frames ? reels[0].frames : reels[1].frames;
    comparison->sound_compared = can_compare_sound(comparison);
    if (!comparison->compared && !comparison->sound_compared)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "there is nothing to compare: \"%s\" holds only sound",
                       reels[reels[0].frames ? 1 : 0].path);
    const bool ok = compare_pictures(arena, comparison, pool, error) &&
                    (!comparison->sound_compared || compare_sound(comparison, error));
    list_skipped(arena, comparison);
    sr_arena_adopt(arena, (void *)comparison->skipped.items, free);
    return ok;
}
