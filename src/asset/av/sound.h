/* Sound files as 48 kHz stereo. A sample is a pair of floats, left then right, and full scale is 1. */
#pragma once

#include "asset/av/sound_format.h"
#include "asset/store.h"

typedef struct {
    const float *stereo;
    size_t count;        /* of samples; at least 1 */
    const char *warning; /* or NULL */
} sr_sound;

/* A short sound, decoded whole. */
const sr_sound *sr_store_sound(sr_store *store, const char *path, sr_where where, sr_error *error);

/* A long one, decoded as it is read, in constant memory. It lives as long as the arena and serves one thread at a
 * time. */
typedef struct sr_sound_stream sr_sound_stream;
/* A movie's sound is timed from its first frame. `timeline` is NULL, or that of the same file as footage. */
struct sr_timeline;
sr_sound_stream *sr_sound_stream_open(sr_arena *arena, const char *path, const struct sr_timeline *timeline,
                                      sr_where where, sr_error *error);
/* From now on it resamples with a short filter, which is good enough to measure the sound but not to play it. */
bool sr_sound_stream_hasten(sr_sound_stream *stream, sr_error *error);
/* For a lossy format, it may include some hundredths of a second of padding. */
double sr_sound_stream_seconds(const sr_sound_stream *stream);
/* What the user should know of the file, or NULL. */
const char *sr_sound_stream_warning(const sr_sound_stream *stream);
/* Fills `stereo` from sample `first` >= 0 on, with silence past the end. The samples never depend on earlier reads,
 * but going back by more than a few seconds decodes from the start again. */
bool sr_sound_stream_read(sr_sound_stream *stream, int64_t first, size_t count, float *stereo, sr_error *error);
