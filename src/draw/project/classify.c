/* Chooses the cheapest way to draw each particle that still does it justice. */
#include "draw/project/projection.h"

#include <string.h>

/* However soft a texture is, at this many pixels its colours and its outline begin to show. */
#define WIDEST_SPECK 4.5f
/* A speck that moves less than this, in pixels, is only widened. */
#define SHORTEST_DASH 1.0f

/* judge counts on this order. */
enum { HIDDEN, SPECK, DASH, SPRITE };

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

SR_INLINE int judge(const standards *rules, sr_sprite sprite, float *area, float *variance)
{
    const float width = 2 * sr_vec2_length(sprite.across), height = 2 * sr_vec2_length(sprite.down),
                moved = sr_vec2_length(sprite.sweep);
    const float longest = sr_max(width, height), blur = sprite.defocus * sprite.defocus / 4;
    *area = 4 * fabsf(sr_vec2_cross(sprite.across, sprite.down));
    *variance = sr_select(rules->streak, height * height, *area) * rules->variance + blur;
    const int small = (width <= rules->longest) & (height <= rules->widest) & (*variance <= SR_SPECK_VARIANCE * 1.001f);
    const int still = (moved < SHORTEST_DASH) & (rules->streak ^ 1);
    *variance += sr_select(still, moved * moved / 24, 0);
    const float reach = sr_select(small & still, 2, longest * 0.71f + moved / 2 + sprite.defocus * 2 + 2);
    const int visible = (sprite.depth > rules->nearest) & (*area > 0) & (longest < 1e9f) &
                        near_frame(sprite.x, sprite.y, reach, rules->frame);
    return visible * (SPRITE - small - (small & still));
}

SR_INLINE sr_sprite outline_of(const sr_projection *in, int i)
{
    return (sr_sprite){.x = in->x[i],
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

static sr_rgba mean_of(const sr_look *look, const float *attributes)
{
    if (attributes && look->figure->mean_of)
        return look->figure->mean_of(look, attributes);
    const float *mean = look->profile.mean;
    return (sr_rgba){mean[0], mean[1], mean[2], mean[3]};
}

/* A streak that also moves is drawn as one that is as much longer as spreads its light as far. */
SR_INLINE sr_dash to_dash(const sr_sprite *sprite, sr_speck speck, bool streak)
{
    sr_vec2 half = sr_vec2_scale(sprite->sweep, 0.5f);
    if (streak) {
        const float own = sr_vec2_length(sprite->across), moved = 1.6f * sr_vec2_length(half);
        const sr_vec2 way = sr_vec2_along(sprite->across, half, sr_vec2_dot(sprite->across, half) < 0 ? -1.6f : 1.6f);
        half = sr_vec2_scale(way, sqrtf(own * own + moved * moved) / sr_max(sr_vec2_length(way), 1e-12f));
    }
    return (sr_dash){speck, half, streak ? SR_SPINDLE : 0};
}

static void take_attributes(float *attributes, const sr_look *look, const sr_projection *projection, int i)
{
    for (int number = 0; number < look->figure->attribute_count; number++)
        attributes[number] = projection->attributes[number][i];
}

static sr_rgba own_mean(const sr_look *look, const sr_projection *projection, int i)
{
    float attributes[SR_INSTANCE_ATTRIBUTES] = {0};
    take_attributes(attributes, look, projection, i);
    return mean_of(look, attributes);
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
        made[i][3] = sr_inverse_depth(&view, in->depth[i]);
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
        const sr_rgba mean = varies && fate != SPRITE ? own_mean(look, projection, i) : usual;
        const sr_speck small = {projection->x[i], projection->y[i], verdict.variance[i],
                                sr_inverse_depth(view, projection->depth[i]), tint * mean * verdict.area[i]};
        if (speck && fate == SPECK) {
            *speck++ = small;
            continue;
        }
        sr_sprite sprite = outline_of(projection, i);
        if (fate == DASH) {
            SR_PUSH(*job->dashes, to_dash(&sprite, small, look->figure->streak));
            continue;
        }
        sprite.color = tint;
        sprite.soft = (float)look->soft * sr_min(sample->size[0][i], sample->size[1][i]);
        if (sr_look_is_oriented(look)) {
            const sr_lanes *tilt = projection->tilt, *warp = projection->warp;
            sprite.tilt = (sr_depth_plane){tilt[0][i], {tilt[1][i], tilt[2][i]}};
            sprite.warp = (sr_warp){{warp[0][i], warp[1][i]}, {warp[2][i], warp[3][i]}, {warp[4][i], warp[5][i]}};
        }
        take_attributes(sprite.attributes, look, projection, i);
        SR_PUSH(*job->sprites, sprite);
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

static sr_rect cells_under(const sr_sprite *sprite, sr_grid frame)
{
    const float rim = sprite->defocus * 2 + 2, last_x = (float)frame.width - 1, last_y = (float)frame.height - 1;
    const float wide = fabsf(sprite->across.x) + fabsf(sprite->down.x) + fabsf(sprite->sweep.x) / 2 + rim,
                tall = fabsf(sprite->across.y) + fabsf(sprite->down.y) + fabsf(sprite->sweep.y) / 2 + rim;
    return (sr_rect){
        (int)sr_clamp(sprite->x - wide, 0, last_x) / CELL, (int)sr_clamp(sprite->y - tall, 0, last_y) / CELL,
        (int)sr_clamp(sprite->x + wide, 0, last_x) / CELL + 1, (int)sr_clamp(sprite->y + tall, 0, last_y) / CELL + 1};
}

void sr_coarse_depth_add(sr_coarse_depth *shadow, sr_grid frame, const sr_sprites *large)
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

static bool lies_over(const sr_coarse_depth *shadow, sr_grid frame, const sr_sprite *sprite)
{
    const sr_rect cells = shadow->count ? cells_under(sprite, frame) : (sr_rect){0};
    for (int y = cells.y0; y < cells.y1; y++)
        for (int x = cells.x0; x < cells.x1; x++)
            if (shadow->items[cell_at(frame, x, y)] >= sprite->depth)
                return true;
    return false;
}

void sr_sprites_shrink(const sr_projecting *job, const sr_coarse_depth *shadow, bool moving)
{
    const standards rules = standards_of(job);
    sr_sprites *sprites = job->sprites;
    size_t kept = 0;
    for (size_t i = 0; i < sprites->count; i++) {
        const sr_sprite *sprite = &sprites->items[i];
        float area = 0, variance = 0;
        const int fate = judge(&rules, *sprite, &area, &variance);
        if (fate == HIDDEN)
            continue;
        if (fate == SPRITE || lies_over(shadow, rules.frame, sprite)) {
            sprites->items[kept++] = *sprite;
            continue;
        }
        const sr_speck speck = {sprite->x, sprite->y, variance, sr_inverse_depth(&job->shot->view, sprite->depth),
                                sprite->color * mean_of(job->look, sprite->attributes) * area};
        if (moving)
            SR_PUSH(*job->dashes, to_dash(sprite, speck, rules.streak));
        else
            SR_PUSH(*job->specks, speck);
    }
    sprites->count = kept;
}
