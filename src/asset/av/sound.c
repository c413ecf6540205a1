#include "asset/av/sound.h"

#include "asset/av/sound_decoder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The stream remembers this many samples, so that reads may overlap. */
enum { RECENT = 1 << 18, BLOCK = 1024 };

struct sr_sound_stream {
    const char *path, *warning;
    sr_where where;
    FILE *file;
    const sr_timeline *timeline;
    sr_timeline own_timeline;
    sr_sound_decoder *decoder;
    bool hasty;
    int64_t taken;      /* samples so far */
    float (*recent)[2]; /* sample n is at n % RECENT */
};

static const void *decode_whole(sr_arena *arena, sr_bytes bytes, const char *path, sr_where where, sr_error *error)
{
    FILE *file = fmemopen((void *)bytes.data, bytes.size, "r");
    if (!file)
        return sr_fail_null(error, SR_BAD_INPUT, where, "cannot read \"%s\": %s", path, strerror(errno));
    sr_timeline timeline = {0};
    sr_sound_decoder *decoder = sr_sound_scan(&timeline, file, path, where, error)
                                    ? sr_sound_decoder_new(&timeline, file, path, where, error)
                                    : NULL;
    SR_ARRAY(float) samples = {0};
    bool ok = decoder != NULL;
    for (size_t held = BLOCK; ok && held == BLOCK;) {
        SR_RESERVE(samples, samples.count + 2 * BLOCK);
        ok = sr_sound_decoder_next(decoder, samples.items + samples.count, BLOCK, &held, error);
        samples.count += 2 * held;
        if (samples.count / 2 > (size_t)SR_MAX_SOUND_SECONDS * SR_SAMPLE_RATE)
            ok = sr_fail(error, SR_BAD_INPUT, where,
                         "\"%s\" is longer than the limit of %d s for a sound; play a long track as \"music\"", path,
                         SR_MAX_SOUND_SECONDS);
    }
    if (ok && !samples.count)
        ok = sr_fail(error, SR_BAD_INPUT, where, "\"%s\" holds no sound", path);
    const sr_sound sound = {samples.items, samples.count / 2, sr_timeline_warning(&timeline, arena, path)};
    sr_sound_decoder_free(&decoder);
    sr_timeline_release(&timeline);
    fclose(file);
    sr_arena_adopt(arena, samples.items, free);
    return ok ? sr_arena_copy(arena, &sound, sizeof sound) : NULL;
}

const sr_sound *sr_store_sound(sr_store *store, const char *path, sr_where where, sr_error *error)
{
    return sr_store_load(store, decode_whole, path, where, error);
}

static void release_stream(void *stream)
{
    sr_sound_stream *self = stream;
    sr_sound_decoder_free(&self->decoder);
    sr_timeline_release(&self->own_timeline);
    free(self->recent);
    fclose(self->file);
}

/* libav can seek, but a decoder and a resampler that start midway give other samples. */
static bool restart(sr_sound_stream *self, sr_error *error)
{
    sr_sound_decoder_free(&self->decoder);
    self->decoder = sr_sound_decoder_new(self->timeline, self->file, self->path, self->where, error);
    self->taken = 0;
    if (self->decoder && self->hasty)
        sr_sound_decoder_hasten(self->decoder);
    return self->decoder != NULL;
}

sr_sound_stream *sr_sound_stream_open(sr_arena *arena, const char *path, const sr_timeline *timeline, sr_where where,
                                      sr_error *error)
{
    FILE *file = sr_file_open(path, where, error);
    if (!file)
        return NULL;
    sr_sound_stream *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_sound_stream){sr_arena_printf(arena, "%s", path), NULL, where, file,
                              timeline ? timeline : &self->own_timeline};
    sr_arena_adopt(arena, self, release_stream);
    self->recent = sr_alloc(RECENT, sizeof *self->recent);
    if (!timeline && !sr_sound_scan(&self->own_timeline, file, path, where, error))
        return NULL;
    self->warning = sr_timeline_warning(self->timeline, arena, path);
    if (self->timeline->sound_seconds > SR_MAX_STREAM_SECONDS)
        return sr_fail_null(error, SR_BAD_INPUT, where, "\"%s\" is longer than the limit of %d hours", path,
                            SR_MAX_STREAM_SECONDS / 3600);
    return restart(self, error) ? self : NULL;
}

bool sr_sound_stream_hasten(sr_sound_stream *stream, sr_error *error)
{
    stream->hasty = true;
    return restart(stream, error);
}

double sr_sound_stream_seconds(const sr_sound_stream *stream)
{
    return stream->timeline->sound_seconds;
}

const char *sr_sound_stream_warning(const sr_sound_stream *stream)
{
    return stream->warning;
}

bool sr_sound_stream_read(sr_sound_stream *self, int64_t first, size_t count, float *stereo, sr_error *error)
{
    if (first < self->taken - RECENT && !restart(self, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const int64_t sample = first + (int64_t)i;
        for (; self->taken <= sample; self->taken += BLOCK)
            if (!sr_sound_decoder_next(self->decoder, self->recent[self->taken % RECENT], BLOCK, &(size_t){0}, error))
                return false;
        memcpy(stereo + 2 * i, self->recent[sample % RECENT], sizeof *self->recent);
    }
    return true;
}
