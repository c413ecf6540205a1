/* The `music` key: a sound file that plays under the clip, by the clip's own time. */
#pragma once

#include "asset/av/sound.h"
#include "scene/keys.h"

typedef struct {
    sr_scoped file;
    double gain, offset, fade_in, fade_out, bpm, first_beat;

    sr_sound_stream *stream; /* NULL if there is no music */
    double end;              /* the clip's time at which it stops */
} sr_music;

extern const sr_key sr_music_keys[];

/* Once the keys are bound from a node, which may be missing. */
bool sr_music_check(const sr_music *music, sr_scoped from, sr_error *error);
/* Then its file, or NULL for none. */
bool sr_music_path(const sr_music *music, sr_arena *arena, const char **path, sr_error *error);
/* Opens it. */
bool sr_music_open(sr_music *music, sr_arena *arena, sr_error *error);
/* Makes it end, and fade out, no later than the clip does. */
void sr_music_cut(sr_music *music, double clip_seconds);
/* Adds to `count` pairs of left and right, from any sample of the clip. For one thread at a time. */
bool sr_music_add(const sr_music *music, int64_t first_sample, size_t count, float *stereo, sr_error *error);
