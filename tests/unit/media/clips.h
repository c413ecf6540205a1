/* Small clips for the sinks' tests. */
#pragma once

#include "base/hash.h"
#include "media/sink.h"
#include "scratch.h"

static inline sr_clip clip_of(int width, int height, int frames)
{
    return (sr_clip){width, height, 30000, 1001, frames, .crf = -1};
}

/* Stripes of noise and of flat colour, different in each frame. */
static inline const uint8_t *picture(const sr_clip *clip, int64_t number)
{
    const uint32_t size = 4 * (uint32_t)(clip->width * clip->height);
    uint8_t *rgba = sr_arena_alloc(scratch.arena, size, 1);
    for (uint32_t i = 0; i < size; i++)
        rgba[i] = i % 4 == 3 && !clip->transparent ? 255 : (uint8_t)sr_hash((uint32_t)number, i / 999 % 2 ? i % 4 : i);
    return rgba;
}

/* Writes frames 7, 8, 9... A failure is left in scratch.error. */
static inline bool render(const char *path, sr_clip clip, int threads)
{
    sr_pool *pool = sr_pool_new(threads);
    sr_sink *sink = sr_sink_open(path, &clip, pool, &scratch.error);
    bool done = sink != NULL;
    for (int64_t number = 7; number < 7 + clip.frame_count && done; number++)
        done = sr_sink_write(sink, &(sr_frame){number, picture(&clip, number)}, &scratch.error);
    done = done && sr_sink_finish(sink, &scratch.error) && sr_sink_commit(sink, &scratch.error);
    sr_sink_close(&sink);
    sr_pool_free(&pool);
    return done;
}

static inline void must_render(const char *path, sr_clip clip, int threads)
{
    cr_assert(render(path, clip, threads), "%s", scratch.error.message);
}

static inline void expect_refusal(const char *path, sr_clip clip, const char *words)
{
    cr_expect_not(sr_sink_check(path, &clip, &scratch.error));
    expect_failure(SR_BAD_INPUT, words);
}
