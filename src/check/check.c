#include "check/check.h"

#include "check/baseline/name.h"
#include "check/baseline/recorder.h"
#include "check/expect.h"
#include "check/verdict.h"

#include <inttypes.h>
#include <string.h>

enum {
    SCENES_A_THREAD = 4,
    LARGEST_BATCH = 32,
    BASELINE_BYTES = 290 * 1000,
    LEAST_PICTURE_BYTES = 40 * 1000,
    MOST_SHRINK = 8
};

/* One scene on its way through the steps. */
typedef struct {
    sr_arena *arena;
    sr_check_result *result;
    sr_error error;
    sr_scene *scene;
    sr_job asked; /* its frames, if the caller chose any */
    const char *folder;
    sr_baseline_state state;
    sr_baseline before, after;
    bool expectations_only; /* it has some, and needs no baseline */
} scene_check;

typedef struct scene_batch scene_batch;
typedef bool check_step(const scene_batch *self, scene_check *one);

struct scene_batch {
    const sr_check *check;
    sr_render_context *render_context;
    scene_check scenes[LARGEST_BATCH];
    size_t count;
    check_step *current;
};

static bool load(const scene_batch *self, scene_check *one)
{
    const sr_check *check = self->check;
    const char *source = one->result->scene;
    sr_scene_options options = *check->options;
    options.cache = NULL; /* so that the simulation itself is what is checked */
    one->scene = sr_scene_load(source, &options, &one->error);
    if (!one->scene)
        return false;
    const sr_scene_facts *facts = sr_scene_describe(one->scene);
    const char *key = strcmp(source, "-") == 0 ? "@stdin"
                      : facts->builtin         ? sr_arena_printf(one->arena, "@builtin/%s", facts->name)
                                               : sr_baseline_name_of(one->arena, source);
    one->folder = sr_arena_printf(one->arena, "%s/%s", check->folder, key);
    return check->loaded(check->context, facts, &one->asked, &one->error) &&
           (one->asked.frame_count <= SR_MAX_SNAPSHOTS ||
            sr_fail(&one->error, SR_BAD_INPUT, (sr_where){"--frames"},
                    "a baseline keeps up to %d pictures; every frame's particles are checked anyway",
                    SR_MAX_SNAPSHOTS));
}

static bool read_baseline(const scene_batch *self, scene_check *one)
{
    sr_error error = {0};
    one->state = sr_baseline_read(one->arena, one->folder, &one->before, &error);
    if (one->state == SR_BASELINE_READ)
        return true;
    if (one->state == SR_BASELINE_NEWER || (one->state == SR_BASELINE_DAMAGED && !self->check->update)) {
        one->error = error;
        return false;
    }
    one->before.snapshots.count = 0;
    one->expectations_only = one->scene->expectation_count && self->check->expect_only && !self->check->update;
    if (one->expectations_only) {
        one->result->message = "its expectations hold; it has no baseline";
        return true;
    }
    one->result->verdict = SR_VERDICT_MISSING;
    one->result->message =
        sr_arena_printf(one->arena, "there %s no baseline in \"%s\"%s", self->check->update ? "was" : "is", one->folder,
                        self->check->update ? "" : "; record one with --update");
    return true;
}

static void choose_frames(const scene_batch *self, scene_check *one)
{
    const sr_snapshots old = one->before.snapshots;
    const bool update = self->check->update;
    sr_snapshots *chosen = &one->after.snapshots;
    if (!one->asked.frames && (!old.count || (update && one->result->verdict == SR_VERDICT_SIMULATION))) {
        *chosen = sr_snapshots_choose(one->arena, &one->after.fingerprint);
        return;
    }
    const size_t count = one->asked.frames ? one->asked.frame_count : old.count;
    chosen->items = sr_arena_alloc(one->arena, count, sizeof(sr_snapshot));
    for (size_t i = 0; i < count; i++) {
        const int64_t frame = one->asked.frames ? one->asked.frames[i] : old.items[i].frame;
        if (frame < one->after.fingerprint.frames)
            chosen->items[chosen->count++].frame = frame;
    }
}

static bool simulate(const scene_batch *self, scene_check *one)
{
    if (!read_baseline(self, one))
        return false;
    if (one->expectations_only)
        return true;
    const sr_fingerprint *before = one->state == SR_BASELINE_READ ? &one->before.fingerprint : NULL;
    /* What is neither written nor compared need not be found. */
    const int format = self->check->update ? SR_BASELINE_FORMAT : before ? before->format : 1;
    if (!sr_fingerprint_record(one->arena, one->scene,
                               (sr_fingerprint_job){format, before, sr_render_context_pool(self->render_context)},
                               &one->after.fingerprint, &one->error))
        return false;
    if (before)
        sr_verdict_on_particles(one->arena, before, &one->after.fingerprint, one->result);
    choose_frames(self, one);
    return true;
}

static bool draw(const scene_batch *self, scene_check *one)
{
    return sr_snapshots_render(one->arena, one->scene, self->render_context, one->after.snapshots, &one->error);
}

/* Shrinks the pictures until the usual number of them fit beside the text. */
static void fit_pictures(scene_check *one)
{
    sr_baseline *after = &one->after;
    const size_t text = sr_baseline_text(one->arena, after).size, count = after->snapshots.count;
    const size_t room = text < BASELINE_BYTES - LEAST_PICTURE_BYTES ? BASELINE_BYTES - text : LEAST_PICTURE_BYTES;
    const sr_snapshot *large = after->snapshots.items;
    after->snapshots.items = sr_arena_alloc(one->arena, count, sizeof(sr_snapshot));
    for (after->shrink = 1;; after->shrink++) {
        size_t bytes = 0;
        for (size_t i = 0; i < count; i++) {
            after->snapshots.items[i] = sr_snapshot_shrink(one->arena, large[i], after->shrink);
            bytes += sr_snapshot_encode(one->arena, &after->snapshots.items[i]).size;
        }
        if (bytes * SR_USUAL_SNAPSHOTS <= room * count || after->shrink == MOST_SHRINK)
            return;
    }
}

/* A picture that passes stays as it is, so that updating on another machine changes nothing. */
static bool update(scene_check *one)
{
    sr_baseline *after = &one->after;
    const sr_check_result *result = one->result;
    size_t passed = 0;
    for (size_t i = 0; i < result->frame_count; i++)
        passed += !result->frames[i].measured.differs;
    if (passed == after->snapshots.count)
        after->shrink = one->before.shrink;
    else
        fit_pictures(one);
    for (size_t i = 0; i < result->frame_count && after->shrink == one->before.shrink; i++) {
        const int64_t frame = result->frames[i].number;
        if (!result->frames[i].measured.differs)
            *sr_snapshots_find(after->snapshots, frame) = *sr_snapshots_find(one->before.snapshots, frame);
    }
    return sr_baseline_write(one->arena, one->folder, after, &one->result->updated, &one->error);
}

static bool judge(const scene_batch *self, scene_check *one)
{
    const sr_check *check = self->check;
    sr_check_result *result = one->result;
    const sr_snapshots taken = one->after.snapshots;
    const sr_fingerprint *before = &one->before.fingerprint, *after = &one->after.fingerprint;
    const bool read = one->state == SR_BASELINE_READ, lenient = check->tolerance > SR_DEFAULT_TOLERANCE;
    sr_key_changes changes = read && result->verdict == SR_VERDICT_SAME ? sr_verdict_on_keys(one->arena, before, after)
                                                                        : (sr_key_changes){0};
    /* The usual allowance is for changes of unknown cause. A key that has changed is known, however little. */
    const double tolerance = changes.message && !lenient ? 0 : check->tolerance;
    sr_verdict_compare_frames(one->arena, &one->before, taken, tolerance, check->keep_pictures, result);
    /* A wider one asks that pixels decide, which they can only for a change that every frame shows alike. */
    if (lenient && changes.steady && result->frame_count && !sr_verdict_first_differing(result))
        changes = (sr_key_changes){0};
    if (read)
        sr_verdict_conclude(one->arena, before, after, changes, result);
    if (check->update)
        return update(one);
    for (size_t i = 0; i < taken.count && result->verdict == SR_VERDICT_SAME; i++) {
        if (sr_snapshots_find(one->before.snapshots, taken.items[i].frame))
            continue;
        result->verdict = SR_VERDICT_MISSING;
        result->first_frame = taken.items[i].frame;
        result->message = sr_arena_printf(one->arena,
                                          "the baseline has no picture of frame %" PRId64
                                          "; record it with --update and the same --frames",
                                          result->first_frame);
    }
    return true;
}

static bool evaluate_expectations(const scene_batch *self, scene_check *one)
{
    return sr_expect_evaluate(one->arena, one->scene, self->render_context, one->result, &one->error);
}

static void advance(void *context, size_t item, int worker)
{
    (void)worker;
    scene_batch *self = context;
    scene_check *one = &self->scenes[item];
    sr_check_result *result = one->result;
    if (result->verdict == SR_VERDICT_ERROR)
        return;
    const double began = sr_clock_seconds();
    if (!self->current(self, one)) {
        result->verdict = SR_VERDICT_ERROR;
        result->status = one->error.status;
        result->message = sr_arena_printf(one->arena, "%s", one->error.message);
    }
    result->seconds += sr_clock_seconds() - began;
}

/* Loading may read standard input, and drawing needs the thread that has GL, as a seam does, so those take the scenes
 * in turn. */
static void run_steps(scene_batch *self)
{
    static const struct {
        check_step *work;
        bool side_by_side;
    } steps[] = {{load, false}, {simulate, true}, {draw, false}, {judge, true}, {evaluate_expectations, false}};
    for (size_t i = 0; i < SR_COUNT(steps); i++) {
        self->current = steps[i].work;
        sr_pool_for(steps[i].side_by_side ? sr_render_context_pool(self->render_context) : NULL, self->count, advance,
                    self);
    }
}

static sr_bytes keep_bytes(sr_arena *arena, sr_bytes bytes)
{
    return (sr_bytes){bytes.size ? sr_arena_copy(arena, bytes.data, bytes.size) : NULL, bytes.size};
}

/* Only the result outlives a scene's check, so that memory does not grow with the number of scenes. */
static void close_scene(sr_arena *arena, scene_check *one)
{
    sr_check_result *result = one->result;
    result->message = sr_arena_text(arena, result->message);
    result->emitter = sr_arena_text(arena, result->emitter);
    result->key = sr_arena_text(arena, result->key);
    result->recorded_by = sr_arena_text(arena, result->recorded_by);
    result->asset = sr_arena_text(arena, result->asset);
    const char **failed = sr_arena_alloc(arena, result->failed_expectation_count, sizeof *failed);
    for (size_t i = 0; i < result->failed_expectation_count; i++)
        failed[i] = sr_arena_text(arena, result->failed_expectations[i]);
    result->failed_expectations = failed;
    sr_compared_frame *frames = sr_arena_alloc(arena, result->frame_count, sizeof *frames);
    for (size_t i = 0; i < result->frame_count; i++) {
        frames[i] = result->frames[i];
        frames[i].before = keep_bytes(arena, frames[i].before);
        frames[i].after = keep_bytes(arena, frames[i].after);
        frames[i].difference = keep_bytes(arena, frames[i].difference);
    }
    result->frames = frames;
    sr_fingerprint_release(&one->before.fingerprint);
    sr_fingerprint_release(&one->after.fingerprint);
    sr_scene_free(&one->scene);
    sr_arena_free(&one->arena);
}

sr_check_result *sr_check_run(sr_arena *arena, const sr_check *check, sr_error *error)
{
    sr_check_result *results = sr_arena_alloc(arena, check->scene_count, sizeof *results);
    scene_batch self = {check, sr_render_context_new(check->gl, check->threads)};
    const size_t wanted = check->threads > 1 ? (size_t)check->threads * SCENES_A_THREAD : 1;
    /* GL opens first, while this is the only thread. */
    bool going =
        sr_render_context_fresh_rasteriser(self.render_context, error) && sr_render_context_pool(self.render_context);
    for (size_t next = 0; going && next < check->scene_count;) {
        for (self.count = 0; self.count < wanted && self.count < LARGEST_BATCH && next < check->scene_count; next++) {
            results[next] = (sr_check_result){check->scenes[next], .message = "", .first_frame = -1, .count_before = -1,
                                              .count_after = -1};
            self.scenes[self.count++] = (scene_check){sr_arena_new(), &results[next]};
        }
        run_steps(&self);
        for (size_t i = 0; i < self.count; i++) {
            close_scene(arena, &self.scenes[i]);
            going = going && check->finished(check->context, self.scenes[i].result);
        }
    }
    sr_render_context_free(&self.render_context);
    return going ? results : NULL;
}
