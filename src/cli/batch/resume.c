#include "cli/batch/resume.h"

#include "base/file.h"
#include "base/sequence.h"
#include "base/text.h"
#include "cli/batch/resume_record.h"
#include "cli/batch/segments.h"
#include "cli/signals.h"
#include "media/output.h"
#include "media/sink.h"
#include "media/temp_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef enum { WHOLE, SEQUENCE, MOVIE } target_kind;

typedef struct {
    const char *path, *companion; /* the second may be NULL */
    target_kind kind;
    sr_resume_record *record; /* a sequence's slots are frame numbers; otherwise 0 is the file and 1 its companion */
    sr_segments segments;
    bool finished; /* never set for a sequence */
    bool in_pass;
} resume_target;

typedef struct {
    sr_arena *arena;
    const sr_scene *scene;
    const sr_job *job;
    resume_target *targets, *end;
    double busy_seconds[SR_STAGE_COUNT];
    size_t rendered;
    sr_error failure; /* in the progress callback, which can only say stop */

    /* The pass in hand: one call of sr_render. */
    sr_job pass;
    sr_aov *aovs;
    const char **outputs;
    int64_t *frames;
    size_t noted, done_before;
} resume_state;

static const char *hidden_path(sr_arena *arena, const char *path)
{
    return sr_path_beside(arena, path, sr_arena_printf(arena, ".%s", sr_path_last_name(path)));
}

static const char *range_of(sr_arena *arena, const sr_job *job)
{
    return job->part.total ? sr_arena_printf(arena, ".%" PRId64 "+%zu", job->part.first, job->frame_count) : "";
}

/* Shards share a sequence's name, so each has a record of its own. */
static const char *record_path(sr_arena *arena, const sr_job *job, const char *path)
{
    return sr_arena_printf(arena, "%s%s.resume", hidden_path(arena, path),
                           sr_sink_is_sequence(path) ? range_of(arena, job) : "");
}

static bool check_keepable(const sr_job *job, const char *path, sr_error *error)
{
    struct stat file;
    if (strcmp(path, "-") == 0 || (stat(path, &file) == 0 && !S_ISREG(file.st_mode)))
        return sr_usage_error(error, "--resume can only keep ordinary files, and \"%s\" is not one", path);
    return job->frames || !sr_sink_is_sequence(path) ||
           sr_usage_error(error, "with --at and --resume, name the still itself, not the sequence \"%s\"", path);
}

typedef struct {
    const char *lock, *output;
} output_lock;

bool sr_resume_lock(sr_arena *arena, const sr_scene *scene, const sr_job *job, bool quiet, sr_error *error)
{
    bool ok = sr_render_check(scene, job, error);
    output_lock *locks = sr_arena_alloc(arena, job->output_count, sizeof *locks);
    for (size_t i = 0; ok && i < job->output_count; i++) {
        const char *path = record_path(arena, job, job->outputs[i]);
        locks[i] = (output_lock){sr_path_resolve(arena, sr_arena_printf(arena, "%s-lock", path)), job->outputs[i]};
        ok = check_keepable(job, job->outputs[i], error);
    }
    /* In one order for everyone, or two runs could each hold what the other waits for. */
    if (ok)
        qsort(locks, job->output_count, sizeof *locks, sr_by_leading_text);
    for (const output_lock *each = locks; ok && each < locks + job->output_count; each++) {
        ok = sr_make_folders(each->output, error);
        for (bool told = quiet; ok && !sr_lock_file_try(arena, each->lock); told = true) {
            if (!told)
                fprintf(stderr, "%s: waiting for another run that is writing %s\n", sr_scene_describe(scene)->name,
                        each->output);
            ok = sr_signals_sleep();
        }
    }
    return ok;
}

static void open_target(const resume_state *self, const char *path, const sr_render_digest *render_digest,
                        resume_target *each)
{
    sr_arena *arena = self->arena;
    const sr_job *job = self->job;
    const target_kind kind = !job->frames                ? WHOLE
                             : sr_sink_is_sequence(path) ? SEQUENCE
                             : sr_sink_is_joinable(path) ? MOVIE
                                                         : WHOLE;
    *each = (resume_target){path, sr_sink_companion(arena, path, job->matte, &job->sheet), kind};

    if (kind == SEQUENCE) {
        each->record = sr_resume_record_read(arena, record_path(arena, job, path), render_digest->frame,
                                             (size_t)sr_scene_describe(self->scene)->frames);
        return;
    }
    each->record = sr_resume_record_read(arena, record_path(arena, job, path),
                                         sr_digest_text(render_digest->movie, range_of(arena, job)), 2);
    each->finished = sr_resume_record_matches(each->record, 0, path) &&
                     (!each->companion || sr_resume_record_matches(each->record, 1, each->companion));
    if (kind == MOVIE)
        each->segments = sr_segments_plan(sr_arena_printf(arena, "%s.segments", hidden_path(arena, path)), path,
                                          sr_scene_describe(self->scene), job, render_digest->movie);
}

static bool note_finished(const resume_target *each, sr_error *error)
{
    return sr_resume_record_add(each->record, 0, each->path, error) &&
           (!each->companion || sr_resume_record_add(each->record, 1, each->companion, error));
}

static bool note_frames(resume_state *self, size_t frames_done, sr_error *error)
{
    sr_arena *scratch = sr_arena_new();
    bool noted = true;
    for (; self->noted < frames_done; self->noted++)
        for (const resume_target *each = self->targets; noted && each < self->end; each++)
            if (each->kind == SEQUENCE && each->in_pass) {
                const int64_t frame = self->pass.frames[self->noted];
                noted =
                    sr_resume_record_add(each->record, (size_t)frame,
                                         sr_sequence_path(scratch, each->path, self->job->first_number + frame), error);
            }
    sr_arena_free(&scratch);
    return noted;
}

static bool on_progress(void *context, size_t frames_done)
{
    resume_state *self = context;
    return note_frames(self, frames_done, &self->failure) &&
           self->job->progress(self->job->context, self->done_before + frames_done);
}

static void start_pass(resume_state *self)
{
    self->pass = *self->job;
    self->pass.outputs = self->outputs;
    self->pass.aovs = self->job->aovs ? self->aovs : NULL;
    self->pass.output_count = self->noted = 0;
    self->pass.progress = on_progress;
    self->pass.context = self;
    for (resume_target *each = self->targets; each < self->end; each++)
        each->in_pass = false;
}

static void add_to_pass(resume_state *self, resume_target *each, const char *path)
{
    if (each->in_pass)
        return;
    self->aovs[self->pass.output_count] = sr_job_aov(self->job, (size_t)(each - self->targets));
    self->outputs[self->pass.output_count++] = path;
    each->in_pass = true;
}

/* `end` is how far into the job's frames the pass reaches. */
static bool run_pass(resume_state *self, size_t end, sr_error *error)
{
    if (!self->pass.output_count)
        return true;
    double busy[SR_STAGE_COUNT] = {0};
    self->done_before = end - self->pass.frame_count;
    self->rendered += self->pass.frame_count;
    const bool done = sr_render(self->scene, &self->pass, busy, error);
    for (int stage = 0; stage < SR_STAGE_COUNT; stage++)
        self->busy_seconds[stage] += busy[stage];
    if (self->failure.status != SR_OK)
        *error = self->failure;
    return done && self->failure.status == SR_OK && note_frames(self, self->pass.frame_count, error);
}

static bool render_whole_files(resume_state *self, sr_error *error)
{
    start_pass(self);
    for (resume_target *each = self->targets; each < self->end; each++)
        if (each->kind == WHOLE && !each->finished)
            add_to_pass(self, each, each->path);
    bool done = run_pass(self, self->job->frame_count, error);
    for (const resume_target *each = self->targets; done && each < self->end; each++)
        done = !each->in_pass || note_finished(each, error);
    return done;
}

/* Adds to the pass each sequence that lacks the frame. */
static bool is_lacking(resume_state *self, int64_t frame)
{
    sr_arena *scratch = sr_arena_new();
    bool lacking = false;
    for (resume_target *each = self->targets; each < self->end; each++)
        if (each->kind == SEQUENCE &&
            !sr_resume_record_matches(each->record, (size_t)frame,
                                      sr_sequence_path(scratch, each->path, self->job->first_number + frame))) {
            add_to_pass(self, each, each->path);
            lacking = true;
        }
    sr_arena_free(&scratch);
    return lacking;
}

/* A segment of a movie needs every frame of the range; sequences alone need only those that they lack. */
static bool render_range(resume_state *self, size_t first, size_t end, sr_error *error)
{
    start_pass(self);
    for (resume_target *each = self->targets; each < self->end; each++)
        if (each->kind == MOVIE && !each->finished) {
            self->pass.part = sr_segment_place(&each->segments, first);
            if (!sr_segment_is_finished(self->arena, &each->segments, first))
                add_to_pass(self, each, sr_segment_path(self->arena, &each->segments, first));
        }
    const bool for_movie = self->pass.output_count > 0;
    self->pass.frames = self->frames;
    self->pass.frame_count = 0;
    for (size_t i = first; i < end; i++)
        if (is_lacking(self, self->job->frames[i]) || for_movie)
            self->frames[self->pass.frame_count++] = self->job->frames[i];
    return run_pass(self, end, error);
}

static bool render_ranges(resume_state *self, sr_error *error)
{
    const size_t count = self->job->frames ? self->job->frame_count : 0;
    size_t length = count;
    for (const resume_target *each = self->targets; each < self->end; each++)
        if (each->kind == MOVIE && !each->finished)
            length = each->segments.length;
    self->frames = sr_arena_alloc(self->arena, length, sizeof *self->frames);
    for (size_t first = 0; first < count; first += length)
        if (!render_range(self, first, first + length < count ? first + length : count, error))
            return false;
    return true;
}

static bool finish_target(const resume_state *self, const resume_target *each, sr_error *error)
{
    if (each->kind == MOVIE) {
        if (!each->finished && !(sr_segments_join(self->arena, &each->segments, error) && note_finished(each, error)))
            return false;
        sr_segments_remove(self->arena, &each->segments);
    }
    return sr_resume_record_compact(each->record, error);
}

bool sr_resume(sr_arena *arena, const sr_scene *scene, const sr_job *job, const sr_render_digest *render_digest,
               double busy_seconds[SR_STAGE_COUNT], size_t *kept, sr_error *error)
{
    resume_state self = {arena, scene, job};
    self.targets = sr_arena_alloc(arena, job->output_count, sizeof *self.targets);
    self.end = self.targets + job->output_count;
    self.outputs = sr_arena_alloc(arena, job->output_count, sizeof *self.outputs);
    self.aovs = sr_arena_alloc(arena, job->output_count, sizeof *self.aovs);
    for (size_t i = 0; i < job->output_count; i++)
        open_target(&self, job->outputs[i], render_digest, &self.targets[i]);
    bool done = render_whole_files(&self, error) && render_ranges(&self, error);
    for (const resume_target *each = self.targets; done && each < self.end; each++)
        done = finish_target(&self, each, error);
    memcpy(busy_seconds, self.busy_seconds, sizeof self.busy_seconds);
    *kept = self.rendered < job->frame_count ? job->frame_count - self.rendered : 0;
    return done;
}
