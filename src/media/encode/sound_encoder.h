/* A movie's sound: 48 kHz stereo floats, recut and converted as the encoder wants. These return a libav status. */
#pragma once

#include "media/encode/track.h"

#include <libswresample/swresample.h>

typedef struct {
    sr_track track;
    SwrContext *converter; /* also holds the samples until there is a whole frame for the encoder */
    int64_t samples_encoded;
} sr_sound_encoder;

int sr_sound_encoder_open(sr_sound_encoder *sound, AVFormatContext *muxer, const char *encoder, const char *options);
int sr_sound_encoder_write(sr_sound_encoder *sound, const float *stereo, size_t count);
int sr_sound_encoder_finish(sr_sound_encoder *sound);
void sr_sound_encoder_release(sr_sound_encoder *sound);
