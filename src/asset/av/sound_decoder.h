/* Decodes a file's sound from start to end: every track that is to be heard, each sample at its time. */
#pragma once

#include "asset/av/timeline.h"
#include "base/error.h"

typedef struct sr_sound_decoder sr_sound_decoder;

/* Fills the timeline of a file that is read for its sound alone. It must be released even after a failure. */
bool sr_sound_scan(sr_timeline *timeline, FILE *file, const char *path, sr_where where, sr_error *error);

/* The timeline, `file` and `path` are borrowed until the decoder is freed. A file with no sample is an error. */
sr_sound_decoder *sr_sound_decoder_new(const sr_timeline *timeline, FILE *file, const char *path, sr_where where,
                                       sr_error *error);
/* As sr_sound_stream_hasten, before the first sample is taken. */
void sr_sound_decoder_hasten(sr_sound_decoder *self);
void sr_sound_decoder_free(sr_sound_decoder **decoder);
/* Fills `stereo` with the next `count` samples, and silence past the end. `held` receives how many came before it. */
bool sr_sound_decoder_next(sr_sound_decoder *self, float *stereo, size_t count, size_t *held, sr_error *error);
