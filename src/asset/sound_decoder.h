/* Decodes a sound file from start to end. */
#pragma once

#include "asset/sound.h"

#include <stdio.h>

typedef struct sr_sound_decoder sr_sound_decoder;

/* Reads `file` from its start. It and `path` are borrowed until the decoder is freed. */
sr_sound_decoder *sr_sound_decoder_new(FILE *file, const char *path, sr_where where, sr_error *error);
void sr_sound_decoder_free(sr_sound_decoder **decoder);
/* Gives the next piece, which lasts until the next call. Its count is 0 at the end, and a file that ends with no
 * sample is an error. */
bool sr_sound_decoder_next(sr_sound_decoder *self, sr_sound *piece, sr_error *error);
/* The file's length, found without decoding. This may use up the decoder. */
double sr_sound_decoder_measure(sr_sound_decoder *self);
