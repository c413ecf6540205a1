#include "asset/sound.h"

#include "asset/sound_decoder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The stream remembers this many samples, so that reads may overlap. */
enum { RECENT = 1 << 18 };

struct sr_sound_stream {
    const char *path;
    sr_where where;
    FILE *file;
    double seconds;
    sr_sound_decoder *decoder;
    sr_sound piece;     /* what is left of the decoder's latest */
    int64_t taken;      /* samples so far */
    float (*recent)[2]; /* sample n is at n % RECENT */
};

static const void *decode_whole(sr_arena *arena, sr_bytes bytes, const char *path, sr_where where, sr_error *error)
{
    FILE *file = fmemopen((void *)bytes.data, bytes.size, "r");
    if (!file) {
        sr_error_set(error, SR_BAD_INPUT, where, "cannot read \"%s\": %s", path, strerror(errno));
        return NULL;
    }
    sr_sound_decoder *decoder = sr_sound_decoder_new(file, path, where, error);
    SR_ARRAY(float) samples = {0};
    sr_sound piece = {0};
    bool ok = decoder != NULL;
    while (ok && (ok = sr_sound_decoder_next(decoder, &piece, error)) && piece.count) {
        SR_RESERVE(samples, samples.count + 2 * piece.count);
        memcpy(samples.items + samples.count, piece.stereo, 2 * piece.count * sizeof(float));
        samples.count += 2 * piece.count;
        if (samples.count / 2 > (size_t)SR_MAX_SOUND_SECONDS * SR_SAMPLE_RATE)
            ok = sr_fail(error, SR_BAD_INPUT, where,
                         "\"%s\" is longer than the limit of %d s for a sound; play a long track as \"music\"", path,
                         SR_MAX_SOUND_SECONDS);
    }
    sr_sound_decoder_free(&decoder);
    fclose(file);
    sr_arena_adopt(arena, samples.items, free);
    return ok ? sr_arena_copy(arena, &(sr_sound){samples.items, samples.count / 2}, sizeof(sr_sound)) : NULL;
}

const sr_sound *sr_store_sound(sr_store *store, const char *path, sr_where where, sr_error *error)
{
    return sr_store_load(store, decode_whole, path, where, error);
}

static void release_stream(void *stream)
{
    sr_sound_stream *self = stream;
    sr_sound_decoder_free(&self->decoder);
    free(self->recent);
    fclose(self->file);
}

/* libav can seek, but a decoder and a resampler that start midway give other samples. */
static bool restart(sr_sound_stream *self, sr_error *error)
{
    sr_sound_decoder_free(&self->decoder);
    self->decoder = sr_sound_decoder_new(self->file, self->path, self->where, error);
    self->taken = 0;
    return self->decoder && sr_sound_decoder_next(self->decoder, &self->piece, error);
}

sr_sound_stream *sr_sound_stream_open(sr_arena *arena, const char *path, sr_where where, sr_error *error)
{
    FILE *file = sr_file_open(path, where, error);
    if (!file)
        return NULL;
    sr_sound_stream *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_sound_stream){sr_arena_printf(arena, "%s", path), where, file};
    sr_arena_adopt(arena, self, release_stream);
    self->recent = sr_alloc(RECENT, sizeof *self->recent);
    self->decoder = sr_sound_decoder_new(self->file, self->path, where, error);
    if (!self->decoder)
        return NULL;
    self->seconds = sr_sound_decoder_measure(self->decoder);
    if (self->seconds > SR_MAX_STREAM_SECONDS) {
        sr_error_set(error, SR_BAD_INPUT, where, "\"%s\" is longer than the limit of %d hours", path,
                     SR_MAX_STREAM_SECONDS / 3600);
        return NULL;
    }
    return restart(self, error) ? self : NULL;
}

double sr_sound_stream_seconds(const sr_sound_stream *stream)
{
    return stream->seconds;
}

/* Stops early at the end of the file, which leaves the piece empty. */
static bool take_through(sr_sound_stream *self, int64_t sample, sr_error *error)
{
    for (sr_sound *piece = &self->piece; self->taken <= sample && piece->count;) {
        memcpy(self->recent[self->taken++ % RECENT], piece->stereo, sizeof *self->recent);
        piece->stereo += 2;
        if (--piece->count == 0 && !sr_sound_decoder_next(self->decoder, piece, error))
            return false;
    }
    return true;
}

bool sr_sound_stream_read(sr_sound_stream *self, int64_t first, size_t count, float *stereo, sr_error *error)
{
    static const float silence[2];
    if (first < self->taken - RECENT && !restart(self, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const int64_t sample = first + (int64_t)i;
        if (!take_through(self, sample, error))
            return false;
        memcpy(stereo + 2 * i, sample < self->taken ? self->recent[sample % RECENT] : silence, sizeof silence);
    }
    return true;
}
