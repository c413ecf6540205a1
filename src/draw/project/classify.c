/* Chooses the cheapest way to draw each particle that still does it justice. */
#include "draw/project/projection.h"

#include "base/pick.h"

#include <string.h>

/* However soft a texture is, at this many pixels its colours and its outline begin to show. */
#define WIDEST_SPECK 4.5f
/* A speck that moves less than this, in pixels, is only widened. */
#define SHORTEST_DASH 1.0f

/* judge counts on this order. */
enum { HIDDEN, SPECK, DASH, MARK };

typedef struct {
    _Alignas(64) sr_lanes area, variance;
    int fate[SR_BLOCK];
} verdicts;

/* What decides a fate, beside the particle. */
typedef struct {
    sr_grid frame;
    float nearest, unlit;
    float widest, longest; /* of what needs no shape, in pixels */
    float variance;        /* of the figure, in widths squared */
    int streak;
} standards;

static standards standards_of(const sr_projecting *job)
{
    const sr_look *look = job->look;
    const float widest =
        job->specks ? sr_min(sqrtf(SR_SPECK_VARIANCE / sr_max(look->profile.variance, 1e-3f)), WIDEST_SPECK) : -1;
    /* Under some pairs of factors even a black, clear particle changes the picture. */
    return (standards){job->shot->grid,
                       job->shot->view.perspective ? SR_NEAREST : -INFINITY,
                       look->blend.class == SR_BLEND_DIRECT ? -1 : 0,
                       widest,
                       look->figure->streak ? 1e5f : widest,
                       look->profile.variance,
                       look->figure->streak};
}

SR_INLINE int near_frame(float x, float y, float reach, sr_grid frame)
{
    return (x > -reach) & (x < (float)frame.width + reach) & (y > -reach) & (y < (float)frame.height + reach);
}

SR_INLINE int judge(const standards *rules, sr_mark mark, float *area, float *variance)
{
    const float width = 2 * sr_plane_length(mark.across), height = 2 * sr_plane_length(mark.down),
                moved = sr_plane_length(mark.sweep);
    const float longest = sr_max(width, height), blur = mark.defocus * mark.defocus / 4;
    *area = 4 * fabsf(sr_plane_cross(mark.across, mark.down));
    *variance = sr_pick(rules->streak, height * height, *area) * rules->variance + blur;
    const int small = (width <= rules->longest) & (height <= rules->widest) & (*variance <= SR_SPECK_VARIANCE * 1.001f);
    const int still = (moved < SHORTEST_DASH) & (rules->streak ^ 1);
    *variance += sr_pick(still, moved * moved / 24, 0);
    const float reach = sr_pick(small & still, 2, longest * 0.71f + moved / 2 + mark.defocus * 2 + 2);
    const int visible = (mark.depth > rules->nearest) & (*area > 0) & (longest < 1e9f) &
                        near_frame(mark.x, mark.y, reach, rules->frame);
    return visible * (MARK - small - (small & still));
}

SR_INLINE sr_mark outline_of(const sr_projection *in, int i)
{
    return (sr_mark){.x = in->x[i],
                     .y = in->y[i],
                     .depth = in->depth[i],
                     .defocus = in->defocus[i],
                     .across = {in->across[0][i], in->across[1][i]},
                     .down = {in->down[0][i], in->down[1][i]},
                     .sweep = {in->sweep[0][i], in->sweep[1][i]}};
}

SR_KERNEL(judge_all,
          (const sr_projection *restrict in, const sr_sample *restrict sample, standards rules, verdicts *restrict out),
          (in, sample, rules, out))
{
    for (int i = 0, lanes = sample->block.lanes; i < lanes; i++) {
        float area = 0, variance = 0;
        const int fate = judge(&rules, outline_of(in, i), &area, &variance);
        const float strength = in->color[0][i] + in->color[1][i] + in->color[2][i] + in->color[3][i];
        out->fate[i] = ((sample->shown[i] > 0) & (strength > rules.unlit)) * fate;
        out->area[i] = area;
        out->variance[i] = variance;
    }
}

static sr_rgba mean_of(const sr_look *look, const float *own)
{
    if (own && look->figure->mean_of)
        return look->figure->mean_of(look, own);
    const float *mean = look->profile.mean;
    return (sr_rgba){mean[0], mean[1], mean[2], mean[3]};
}

/* A streak that also moves is drawn as one that is as much longer as spreads its light as far. */
SR_INLINE sr_dash to_dash(const sr_mark *mark, sr_speck speck, bool streak)
{
    sr_plane half = sr_plane_scale(mark->sweep, 0.5f);
    if (streak) {
        const float own = sr_plane_length(mark->across), moved = 1.6f * sr_plane_length(half);
        const sr_plane way = sr_plane_along(mark->across, half, sr_plane_dot(mark->across, half) < 0 ? -1.6f : 1.6f);
        half = sr_plane_scale(way, sqrtf(own * own + moved * moved) / sr_max(sr_plane_length(way), 1e-12f));
    }
    return (sr_dash){speck, half, streak ? SR_SPINDLE : 0};
}

static void take_own(float *own, const sr_look *look, const sr_projection *projection, int i)
{
    for (int number = 0; number < look->figure->own_numbers; number++)
        own[number] = projection->own[number][i];
}

static sr_rgba own_mean(const sr_look *look, const sr_projection *projection, int i)
{
    float own[SR_OWN_NUMBERS] = {0};
    take_own(own, look, projection, i);
    return mean_of(look, own);
}

/* For a block of nothing but specks: makes one of every lane, which can be vectorised, and keeps those that show. */
SR_KERNEL(take_specks,
          (const sr_projecting *job, const sr_projection *restrict in, int lanes, const verdicts *restrict verdict),
          (job, in, lanes, verdict))
{
    _Alignas(64) float made[SR_BLOCK][sizeof(sr_speck) / sizeof(float)];
    const sr_view view = job->shot->view;
    const sr_rgba mean = mean_of(job->look, NULL);
    for (int i = 0; i < lanes; i++) {
        made[i][0] = in->x[i];
        made[i][1] = in->y[i];
        made[i][2] = verdict->variance[i];
        made[i][3] = sr_nearness(&view, in->depth[i]);
        for (int channel = 0; channel < 4; channel++)
            made[i][4 + channel] = in->color[channel][i] * mean[channel] * verdict->area[i];
    }
    sr_speck *next = SR_RESERVE(*job->specks, job->specks->count + SR_BLOCK) + job->specks->count;
    for (int i = 0; i < lanes; i++) {
        memcpy(next, made[i], sizeof *next);
        next += verdict->fate[i] == SPECK;
    }
    job->specks->count = (size_t)(next - job->specks->items);
}

void sr_projection_emit(const sr_projecting *job, const sr_sample *sample, const sr_projection *projection, int count)
{
    const sr_look *look = job->look;
    const sr_view *view = &job->shot->view;
    verdicts verdict;
    memset(verdict.fate, 0, sizeof verdict.fate);
    judge_all(projection, sample, standards_of(job), &verdict);
    const sr_rgba usual = mean_of(look, NULL);
    const bool varies = look->figure->mean_of;
    int larger = 0;
    for (int i = 0; i < SR_BLOCK; i++)
        larger |= verdict.fate[i] > SPECK;
    if (job->specks && !varies && !larger) {
        take_specks(job, projection, sample->block.lanes, &verdict);
        return;
    }
    const sr_lanes *color = projection->color;
    sr_speck *speck = job->specks ? SR_RESERVE(*job->specks, job->specks->count + SR_BLOCK) + job->specks->count : NULL;
    for (int i = 0; i < count; i++) {
        const int fate = verdict.fate[i];
        if (fate == HIDDEN)
            continue;
        const sr_rgba tint = {color[0][i], color[1][i], color[2][i], color[3][i]};
        const sr_rgba mean = varies && fate != MARK ? own_mean(look, projection, i) : usual;
        const sr_speck small = {projection->x[i], projection->y[i], verdict.variance[i],
                                sr_nearness(view, projection->depth[i]), tint * mean * verdict.area[i]};
        if (speck && fate == SPECK) {
            *speck++ = small;
            continue;
        }
        sr_mark mark = outline_of(projection, i);
        if (fate == DASH) {
            SR_PUSH(*job->dashes, to_dash(&mark, small, look->figure->streak));
            continue;
        }
        mark.color = tint;
        mark.soft = (float)look->soft * sr_min(sample->size[0][i], sample->size[1][i]);
        if (sr_look_is_laid(look)) {
            const sr_lanes *tilt = projection->tilt, *warp = projection->warp;
            mark.tilt = (sr_tilt){tilt[0][i], {tilt[1][i], tilt[2][i]}};
            mark.warp = (sr_warp){{warp[0][i], warp[1][i]}, {warp[2][i], warp[3][i]}, {warp[4][i], warp[5][i]}};
        }
        take_own(mark.own, look, projection, i);
        SR_PUSH(*job->marks, mark);
    }
    if (speck)
        job->specks->count = (size_t)(speck - job->specks->items);
}

/* A shadow is kept in square cells. */
enum { CELL = 8 };

static size_t cell_at(sr_grid frame, int column, int row)
{
    return (size_t)row * (size_t)(frame.width / CELL + 1) + (size_t)column;
}

static sr_rect cells_under(const sr_mark *mark, sr_grid frame)
{
    const float rim = mark->defocus * 2 + 2, last_x = (float)frame.width - 1, last_y = (float)frame.height - 1;
    const float wide = fabsf(mark->across.x) + fabsf(mark->down.x) + fabsf(mark->sweep.x) / 2 + rim,
                tall = fabsf(mark->across.y) + fabsf(mark->down.y) + fabsf(mark->sweep.y) / 2 + rim;
    return (sr_rect){(int)sr_clamp(mark->x - wide, 0, last_x) / CELL, (int)sr_clamp(mark->y - tall, 0, last_y) / CELL,
                     (int)sr_clamp(mark->x + wide, 0, last_x) / CELL + 1,
                     (int)sr_clamp(mark->y + tall, 0, last_y) / CELL + 1};
}

void sr_shadow_cast(sr_shadow *shadow, sr_grid frame, const sr_marks *large)
{
    if (large->count && !shadow->count) {
        shadow->count = cell_at(frame, 0, frame.height / CELL + 1);
        SR_RESERVE(*shadow, shadow->count);
        for (size_t i = 0; i < shadow->count; i++)
            shadow->items[i] = -INFINITY;
    }
    for (size_t i = 0; i < large->count; i++) {
        const sr_rect cells = cells_under(&large->items[i], frame);
        const float depth = large->items[i].depth;
        for (int y = cells.y0; y < cells.y1; y++) {
            float *row = shadow->items + cell_at(frame, 0, y);
            for (int x = cells.x0; x < cells.x1; x++)
                row[x] = sr_max(row[x], depth);
        }
    }
}

static bool lies_over(const sr_shadow *shadow, sr_grid frame, const sr_mark *mark)
{
    const sr_rect cells = shadow->count ? cells_under(mark, frame) : (sr_rect){0};
    for (int y = cells.y0; y < cells.y1; y++)
        for (int x = cells.x0; x < cells.x1; x++)
            if (shadow->items[cell_at(frame, x, y)] >= mark->depth)
                return true;
    return false;
}

void sr_marks_shrink(const sr_projecting *job, const sr_shadow *shadow, bool moving)
{
    const standards rules = standards_of(job);
    sr_marks *marks = job->marks;
    size_t kept = 0;
    for (size_t i = 0; i < marks->count; i++) {
        const sr_mark *mark = &marks->items[i];
        float area = 0, variance = 0;
        const int fate = judge(&rules, *mark, &area, &variance);
        if (fate == HIDDEN)
            continue;
        if (fate == MARK || lies_over(shadow, rules.frame, mark)) {
            marks->items[kept++] = *mark;
            continue;
        }
        const sr_speck speck = {mark->x, mark->y, variance, sr_nearness(&job->shot->view, mark->depth),
                                mark->color * mean_of(job->look, mark->own) * area};
        if (moving)
            SR_PUSH(*job->dashes, to_dash(mark, speck, rules.streak));
        else
            SR_PUSH(*job->specks, speck);
    }
    marks->count = kept;
}
