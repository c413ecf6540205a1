#include "sound/music.h"

#include "asset/music/analysis.h"

#include <math.h>
#include <strings.h>

enum { BATCH = 1024 };

#define FIELD(name) offsetof(sr_music, name)

const sr_key sr_music_keys[] = {
    {"file", SR_RAW, FIELD(file), .help = "a sound file, or `none`. `bpm` or `first_beat` can do without it"},
    {"gain", SR_REAL, FIELD(gain), .preset = "1", .max = 100, .help = "multiplies the samples; 0.5 is 6 dB down"},
    {"offset", SR_REAL, FIELD(offset), .unit = "s", .preset = "0", .min = -SR_MAX_STREAM_SECONDS,
     .max = SR_MAX_STREAM_SECONDS, .help = "how far into the file the clip begins; below 0, the music starts late"},
    {"fade_in", SR_REAL, FIELD(fade_in), .unit = "s", .preset = "0", .max = SR_MAX_STREAM_SECONDS,
     .help = "rises from silence, from when it is first heard"},
    {"fade_out", SR_REAL, FIELD(fade_out), .unit = "s", .preset = "0", .max = SR_MAX_STREAM_SECONDS,
     .help = "falls to silence at the end of the file or of the clip, whichever comes first"},
    {"bpm", SR_REAL, FIELD(bpm), .unit = "1/min", .preset = "0", .max = SR_MOST_BPM,
     .help = "a steady tempo, in place of the beats that are found; 0 finds them"},
    {"first_beat", SR_REAL, FIELD(first_beat), .unit = "s", .preset = "-1", .min = -1, .max = SR_MAX_STREAM_SECONDS,
     .help = "how far into the file the first bar begins; -1 finds it"},
    {0},
};

bool sr_music_check(const sr_music *music, sr_scoped from, sr_error *error)
{
    if (!sr_resolve(&from, error))
        return false;
    if (!from.node)
        return true;
    if (from.node->count && !music->file.node && music->bpm == 0 && music->first_beat < 0)
        return sr_fail(error, SR_BAD_INPUT, from.node->where,
                       "\"music\" needs the key \"file\": a sound file, or `none`");
    return music->bpm == 0 || music->bpm >= SR_LEAST_BPM ||
           sr_fail(error, SR_BAD_INPUT, from.node->where,
                   "the music's \"bpm\" must be at least %d, or 0 to find it, not %g", SR_LEAST_BPM, music->bpm);
}

bool sr_music_path(const sr_music *music, sr_arena *arena, const char **path, sr_error *error)
{
    const sr_node *node = music->file.node;
    const sr_key key = {"music", SR_TEXT};
    const char *name = "";
    if (node && !sr_bind_key(&key, (void *)&name, music->file, NULL, "", error))
        return false;
    *path = !*name || strcasecmp(name, "none") == 0 ? NULL : sr_node_path(arena, node);
    return true;
}

bool sr_music_open(sr_music *music, sr_arena *arena, sr_error *error)
{
    const sr_node *node = music->file.node;
    const char *path = NULL;
    if (!sr_music_path(music, arena, &path, error))
        return false;
    if (!path)
        return true;
    music->stream = sr_sound_stream_open(arena, path, NULL, node->where, error);
    if (!music->stream)
        return false;
    const double seconds = sr_sound_stream_seconds(music->stream);
    music->end = seconds - music->offset;
    return music->offset < seconds ||
           sr_fail(error, SR_BAD_INPUT, node->where, "the music's \"offset\" is %g s, but \"%s\" lasts only %g s",
                   music->offset, node->text, seconds);
}

void sr_music_cut(sr_music *music, double clip_seconds)
{
    music->end = fmin(music->end, clip_seconds);
}

static double fade(double seconds_from_silence, double length)
{
    return length > 0 ? fmin(fmax(seconds_from_silence / length, 0), 1) : 1;
}

static float gain_at(const sr_music *music, int64_t sample)
{
    const double seconds = (double)sample / SR_SAMPLE_RATE;
    return (float)(music->gain * fade(seconds - fmax(-music->offset, 0), music->fade_in) *
                   fade(music->end - seconds, music->fade_out));
}

bool sr_music_add(const sr_music *music, int64_t first_sample, size_t count, float *stereo, sr_error *error)
{
    if (!music->stream)
        return true;
    const int64_t skipped = llround(music->offset * SR_SAMPLE_RATE), start = skipped < 0 ? -skipped : 0;
    const int64_t end = first_sample + (int64_t)count;
    for (int64_t sample = first_sample > start ? first_sample : start; sample < end; sample += BATCH) {
        const int64_t length = end - sample < BATCH ? end - sample : BATCH;
        float batch[2 * BATCH];
        if (!sr_sound_stream_read(music->stream, sample + skipped, (size_t)length, batch, error))
            return false;
        float *target = stereo + 2 * (sample - first_sample);
        for (int64_t i = 0; i < length; i++) {
            const float gain = gain_at(music, sample + i);
            target[2 * i] += gain * batch[2 * i];
            target[2 * i + 1] += gain * batch[2 * i + 1];
        }
    }
    return true;
}
