#include "check/baseline/snapshot.h"

#include "asset/image/png_decoder.h"
#include "media/encode/png_encoder.h"
#include "render/pipeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static float fullest(const sr_emitter_history *history)
{
    float most = 1e-9f;
    for (size_t i = 0; i < history->summaries.count; i++)
        most = fmaxf(most, history->summaries.items[i].opacity);
    return most;
}

/* What a frame would add: how much fuller its emitters are than in any chosen one. Where nothing is left to add, the
 * busy frame farthest from those wins. */
static void score_frames(const sr_fingerprint *fingerprint, const bool *chosen, double *scores)
{
    memset(scores, 0, (size_t)fingerprint->frames * sizeof *scores);
    for (size_t e = 0; e < fingerprint->emitters.count; e++) {
        const sr_emitter_history *history = &fingerprint->emitters.items[e];
        const sr_frame_summary *summaries = history->summaries.items;
        /* Each emitter has a say, and a crowd a little more than a lone particle. */
        const float most = fullest(history), weight = sqrtf(sqrtf(most)) / most;
        float shown = 0;
        for (size_t i = 0; i < history->summaries.count; i++)
            if (chosen[summaries[i].frame])
                shown = fmaxf(shown, summaries[i].opacity);
        for (size_t i = 0; i < history->summaries.count; i++)
            scores[summaries[i].frame] +=
                (fmaxf(summaries[i].opacity - shown, 0) + 0.2f * summaries[i].opacity) * weight;
    }
    for (int64_t frame = 0; frame < fingerprint->frames; frame++)
        scores[frame] += 1e-6;
    /* Frame 0 counts as chosen, since a burst is fullest while it is still one dot. */
    for (int64_t other = 0; other < fingerprint->frames; other++)
        for (int64_t frame = 0; (chosen[other] || other == 0) && frame < fingerprint->frames; frame++) {
            const double apart = (double)llabs(frame - other) + !chosen[other];
            scores[frame] *= apart / (apart + (double)fingerprint->frames / (chosen[other] ? 8 : 16));
        }
}

sr_snapshots sr_snapshots_choose(sr_arena *arena, const sr_fingerprint *fingerprint)
{
    bool *chosen = sr_arena_alloc(arena, (size_t)fingerprint->frames, sizeof *chosen);
    double *scores = sr_arena_alloc(arena, (size_t)fingerprint->frames, sizeof *scores);
    for (int i = 0; i < SR_USUAL_SNAPSHOTS; i++) {
        score_frames(fingerprint, chosen, scores);
        int64_t best = 0;
        for (int64_t frame = 1; frame < fingerprint->frames; frame++)
            best = scores[frame] > scores[best] ? frame : best;
        chosen[best] = true;
    }
    sr_snapshots snapshots = {sr_arena_alloc(arena, SR_USUAL_SNAPSHOTS, sizeof(sr_snapshot))};
    for (int64_t frame = 0; frame < fingerprint->frames; frame++)
        if (chosen[frame])
            snapshots.items[snapshots.count++].frame = frame;
    return snapshots;
}

static int divide_up(int size, int factor)
{
    return (size + factor - 1) / factor;
}

static sr_snapshot blank(sr_arena *arena, int64_t frame, int width, int height)
{
    return (sr_snapshot){frame, width, height, sr_arena_alloc(arena, (size_t)width * (size_t)height, 4)};
}

static void average_square(sr_snapshot from, int factor, int left, int top, uint8_t *mean)
{
    uint32_t sums[4] = {0}, count = 0;
    for (int y = top; y < top + factor && y < from.height; y++)
        for (int x = left; x < left + factor && x < from.width; x++, count++) {
            const uint8_t *pixel = from.rgba + ((size_t)y * (size_t)from.width + (size_t)x) * 4;
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += (uint32_t)pixel[channel] * pixel[3];
            sums[3] += pixel[3];
        }
    for (int channel = 0; channel < 3; channel++)
        mean[channel] = (uint8_t)(sums[3] ? (sums[channel] + sums[3] / 2) / sums[3] : 0);
    mean[3] = (uint8_t)(count ? (sums[3] + count / 2) / count : 0);
}

static void average(sr_snapshot from, int factor, const sr_snapshot *to)
{
    uint8_t *mean = to->rgba;
    for (int y = 0; y < to->height; y++)
        for (int x = 0; x < to->width; x++, mean += 4)
            average_square(from, factor, x * factor, y * factor, mean);
}

sr_snapshot sr_snapshot_shrink(sr_arena *arena, sr_snapshot snapshot, int factor)
{
    const sr_snapshot small =
        blank(arena, snapshot.frame, divide_up(snapshot.width, factor), divide_up(snapshot.height, factor));
    average(snapshot, factor, &small);
    return small;
}

typedef struct {
    int width, height, factor;
    const sr_snapshot *snapshots;
} snapshot_job;

static void take_frame(void *context, size_t item, const uint8_t *rgba)
{
    const snapshot_job *self = context;
    average((sr_snapshot){0, self->width, self->height, (uint8_t *)rgba}, self->factor, &self->snapshots[item]);
}

bool sr_snapshots_render(sr_arena *arena, const sr_scene *scene, sr_render_context *render_context,
                         sr_snapshots snapshots, sr_error *error)
{
    const sr_scene_facts *facts = sr_scene_describe(scene);
    const int factor = divide_up(facts->width > facts->height ? facts->width : facts->height, SR_LONGEST_SNAPSHOT_SIDE);
    int64_t *frames = sr_arena_alloc(arena, snapshots.count, sizeof *frames);
    for (size_t i = 0; i < snapshots.count; i++) {
        frames[i] = snapshots.items[i].frame;
        snapshots.items[i] = blank(arena, frames[i], divide_up(facts->width, factor), divide_up(facts->height, factor));
    }
    snapshot_job self = {facts->width, facts->height, factor, snapshots.items};
    const sr_job job = {.frames = frames,
                        .frame_count = snapshots.count,
                        .settings = {SR_NORMAL, 1},
                        .crf = -1,
                        .threads = sr_pool_threads(sr_render_context_pool(render_context)),
                        .take_frame = take_frame,
                        .context = &self,
                        .render_context = render_context};
    double busy[SR_STAGE_COUNT];
    return !snapshots.count || sr_render(scene, &job, busy, error);
}

sr_snapshot *sr_snapshots_find(sr_snapshots snapshots, int64_t frame)
{
    for (size_t i = 0; i < snapshots.count; i++)
        if (snapshots.items[i].frame == frame)
            return &snapshots.items[i];
    return NULL;
}

sr_bytes sr_snapshot_encode(sr_arena *arena, sr_snapshot *snapshot)
{
    if (!snapshot->png.size)
        snapshot->png = sr_png_encode_compact(arena, snapshot->rgba, snapshot->width, snapshot->height);
    return snapshot->png;
}

bool sr_snapshot_decode(sr_arena *arena, sr_snapshot *snapshot)
{
    sr_png_frame frame = {0};
    const bool whole = sr_png_frame_decode(&frame, snapshot->png) && frame.width == snapshot->width &&
                       frame.height == snapshot->height;
    snapshot->rgba = whole ? sr_arena_copy(arena, frame.rgba.items, 4 * (size_t)frame.width * frame.height) : NULL;
    sr_png_frame_release(&frame);
    return whole;
}
