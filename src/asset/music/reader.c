/* FFmpeg's decoders and resampler round differently with each set of vector instructions, and particles that follow
 * the music would differ with them. Those can be switched off only for a whole process, which may be a host's or be
 * encoding a movie. So a child decodes. */
#include "asset/music/reader.h"

#include "asset/av/libav.h"
#include "asset/child.h"
#include "base/file_log.h"

#include <libavutil/cpu.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 30 };

typedef struct {
    const char *path;
    sr_where where;
    sr_arena *arena;
    sr_spectrogram result;
    sr_error error;
    bool whole; /* all that the child had to send has come */
} spectrogram_job;

/* Sends the error, the number of frames and then those. */
static void send(void *context, FILE *out)
{
    spectrogram_job *job = context;
    SR_AVUTIL(av_force_cpu_flags)(0);
    sr_sound_stream *stream = sr_sound_stream_open(job->arena, job->path, NULL, job->where, &job->error);
    const bool ok = stream && sr_sound_stream_hasten(stream, &job->error) &&
                    sr_spectrogram_read(&job->result, stream, job->arena, job->where, &job->error);
    const int frames = ok ? job->result.frames : 0;
    fwrite(&job->error, sizeof job->error, 1, out);
    fwrite(&frames, sizeof frames, 1, out);
    if (ok)
        fwrite(job->result.power, sizeof *job->result.power, (size_t)frames, out);
}

static void receive(void *context, FILE *in)
{
    spectrogram_job *job = context;
    int frames = 0;
    job->whole = fread(&job->error, sizeof job->error, 1, in) == 1 && fread(&frames, sizeof frames, 1, in) == 1 &&
                 frames >= 0 && frames <= SR_MAX_ANALYSED_SECONDS * SR_SPECTRA_A_SECOND + 1;
    if (!job->whole || !frames)
        return;
    float(*power)[SR_MUSIC_BANDS] = sr_arena_alloc(job->arena, (size_t)frames, sizeof *power);
    job->result = (sr_spectrogram){(const float(*)[SR_MUSIC_BANDS])power, frames};
    job->whole = fread(power, sizeof *power, (size_t)frames, in) == (size_t)frames;
}

static bool read_in_child(sr_spectrogram *self, const char *path, sr_arena *arena, sr_where where, sr_error *error)
{
    if (!sr_libav_load(path, where, error))
        return false;
    spectrogram_job job = {path, where, arena};
    const char *failure = sr_child_run(&(sr_child_job){send, receive, &job, MOST_BYTES});
    if (failure)
        return sr_fail(error, SR_SYSTEM_FAILURE, where, "cannot analyse \"%s\": %s", path, failure);
    if (!job.whole)
        return sr_fail(error, SR_BAD_INPUT, where, "cannot analyse \"%s\": its decoder crashed or ran out of memory",
                       path);
    if (job.error.status != SR_OK && error->status == SR_OK)
        *error = job.error;
    *self = job.result;
    return job.error.status == SR_OK;
}

static struct {
    bool wanted;
    sr_file_stamp file;
    void *power;
    int frames;
} latest;

void sr_spectrogram_keep_latest(void)
{
    latest.wanted = true;
}

bool sr_spectrogram_of_file(sr_spectrogram *self, const char *path, sr_arena *arena, sr_where where, sr_error *error)
{
    if (!latest.wanted)
        return read_in_child(self, path, arena, where, error);
    if (!sr_file_examine(path, &(struct stat){0}, where, error))
        return false;
    const sr_file_stamp file = sr_file_stamp_of(path);
    if (latest.power && memcmp(&file, &latest.file, sizeof file) == 0) {
        *self = (sr_spectrogram){sr_arena_copy(arena, latest.power, (size_t)latest.frames * sizeof *self->power),
                                 latest.frames};
        return true;
    }
    if (!read_in_child(self, path, arena, where, error))
        return false;
    const size_t bytes = (size_t)self->frames * sizeof *self->power;
    void *copy = memcpy(sr_alloc(bytes, 1), self->power, bytes);
    free(latest.power);
    latest.power = copy;
    latest.frames = self->frames;
    latest.file = file;
    return true;
}
