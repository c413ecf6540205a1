#include "draw/project/classify.h"

#include "draw/splat/mip_chain.h"

/* However soft a texture is, at this many pixels its colours and its outline begin to show. */
#define WIDEST_POINT 4.5f
/* A point that moves less than this, in pixels, is only widened. */
#define SHORTEST_LINE 1.0f

/* A figure's shader softens its rim for the lens in a way of its own, which a filtered picture matches only while it is
 * small. */
#define WIDEST_SOFTENED 8.0f

/* Beside the kinds of splat. */
enum { WIDE_LINE = SR_SPLAT_SPRITE + 1, FOR_GL, HIDDEN };

typedef struct {
    _Alignas(64) sr_lanes area, variance;
    int kind[SR_BLOCK];
} chosen_kinds;

/* What decides a kind, beside the particle. Lengths are in pixels. */
typedef struct {
    sr_grid frame;
    float nearest, unlit;
    float widest, longest;       /* of what needs no shape */
    float largest_area, largest; /* of a splat that has one */
    float variance;              /* of the figure, in widths squared */
    int streak, radial, softens;
    int wide_lines; /* its shape is the very one that a wide line splat draws */
} size_limits;

static size_limits limits_of(const sr_projecting *job)
{
    const sr_look *look = job->look;
    const float widest =
        job->splats ? sr_min(sqrtf(SR_POINT_VARIANCE / sr_max(look->profile.variance, 1e-3f)), WIDEST_POINT) : -1;
    const bool shaped = job->splats && look->picture_count > 0;
    /* Under some pairs of factors even a black, clear particle changes the picture. */
    return (size_limits){job->shot->grid,
                         job->shot->view.perspective ? SR_NEAREST : -INFINITY,
                         look->blend.class == SR_BLEND_DIRECT ? -1 : 0,
                         widest,
                         look->figure->streak ? 1e5f : widest,
                         !shaped         ? -1
                         : job->any_size ? INFINITY
                                         : SR_LARGEST_SPLAT * SR_LARGEST_SPLAT,
                         job->any_size ? INFINITY : SR_LARGEST_PICTURE,
                         look->profile.variance,
                         look->figure->streak,
                         look->radial && look->picture_count == 1 && !sr_look_is_oriented(look),
                         look->sharp_rim && !job->any_size,
                         job->splats && look->figure->streak && !look->texture};
}

SR_INLINE int near_frame(float x, float y, float reach, sr_grid frame)
{
    return (x > -reach) & (x < (float)frame.width + reach) & (y > -reach) & (y < (float)frame.height + reach);
}

SR_INLINE sr_vec2 lane_of(const sr_lanes *pair, int i)
{
    return (sr_vec2){pair[0][i], pair[1][i]};
}

/* For a round splat, `variance` receives its diameter, as its record wants. */
SR_KERNEL(choose,
          (const sr_projection *restrict in, const sr_sample *restrict sample, size_limits rules,
           chosen_kinds *restrict out),
          (in, sample, rules, out))
{
    for (int i = 0, lanes = sample->block.lanes; i < lanes; i++) {
        const sr_vec2 across = lane_of(in->across, i), down = lane_of(in->down, i);
        const float width = 2 * sr_vec2_length(across), height = 2 * sr_vec2_length(down),
                    moved = sr_vec2_length(lane_of(in->sweep, i)), longest = sr_max(width, height),
                    lens = 2 * in->defocus[i];
        const float area = 4 * fabsf(sr_vec2_cross(across, down));
        const float variance = sr_select(rules.streak, height * height, area) * rules.variance + lens * lens / 16;
        const int tiny = (width <= rules.longest) & (height <= rules.widest) & (variance <= SR_POINT_VARIANCE * 1.001f);
        /* A wide line is blurred only along itself. */
        const int slender =
            rules.wide_lines & (width <= rules.longest) & (variance <= SR_WIDE_VARIANCE) & (width >= 2 * height) &
            (lens <= 1) & (fabsf(sr_vec2_cross(across, lane_of(in->sweep, i))) <= width / 2) & (moved <= rules.longest);
        const int point = tiny & (moved < SHORTEST_LINE) & (rules.streak ^ 1);
        const int softened = rules.softens & (longest > WIDEST_SOFTENED) & (lens > 1) &
                             (lens * lens < 36 * longest * longest * rules.variance);
        const int small = (area + lens * lens <= rules.largest_area) & (longest <= rules.largest) & (softened ^ 1);
        const int round = (tiny ^ 1) & rules.radial & (fabsf(width - height) <= 1e-4f * width) & (width >= 2) &
                          (lens == 0) & (moved < SR_SHORTEST_SWEEP);
        const float reach = sr_select(point, 2, longest * 0.71f + moved / 2 + lens + 2);
        const float strength = in->color[0][i] + in->color[1][i] + in->color[2][i] + in->color[3][i];
        const int visible = (sample->shown[i] > 0) & (strength > rules.unlit) & (in->depth[i] > rules.nearest) &
                            (area > 0) & (longest < 1e9f) & near_frame(in->x[i], in->y[i], reach, rules.frame);
        const int splat =
            sr_select_int(tiny, sr_select_int(point, SR_SPLAT_POINT, SR_SPLAT_LINE),
                          sr_select_int(round, SR_SPLAT_ROUND, sr_select_int(slender, WIDE_LINE, SR_SPLAT_SPRITE)));
        out->kind[i] = sr_select_int(visible, sr_select_int(tiny | small | slender, splat, FOR_GL), HIDDEN);
        out->area[i] = area;
        out->variance[i] = sr_select(round, width, variance + sr_select(point, moved * moved / 24, 0));
    }
}

/* Makes a record of every lane, which can be vectorised, as if its figure had the look's usual mean. */
SR_KERNEL(make_records,
          (sr_splat *restrict made, const sr_projection *restrict in, const chosen_kinds *restrict chosen,
           const float *mean, int lanes),
          (made, in, chosen, mean, lanes))
{
    sr_lane_uint(*words)[sizeof(sr_splat) / sizeof(float)] = (void *)made;
    const sr_rgba usual = {mean[0], mean[1], mean[2], mean[3]};
    for (int i = 0; i < lanes; i++) {
        words[i][0] = sr_bits(in->x[i]);
        words[i][1] = sr_bits(in->y[i]);
        words[i][2] = sr_bits(chosen->variance[i]);
        words[i][3] = sr_bits(in->depth[i]);
        for (int channel = 0; channel < 4; channel++)
            words[i][4 + channel] = sr_bits(in->color[channel][i] * sr_select(chosen->kind[i] == SR_SPLAT_ROUND, 1,
                                                                              usual[channel] * chosen->area[i]));
    }
}

/* A streak that also moves is drawn as one that is as much longer as spreads its light as far. */
static sr_line line_of(const sr_sprite *sprite, float variance, bool streak)
{
    sr_vec2 half = sr_vec2_scale(sprite->sweep, 0.5f);
    if (streak) {
        const float own = sr_vec2_length(sprite->across), moved = 1.6f * sr_vec2_length(half);
        const sr_vec2 way = sr_vec2_along(sprite->across, half, sr_vec2_dot(sprite->across, half) < 0 ? -1.6f : 1.6f);
        half = sr_vec2_scale(way, sqrtf(own * own + moved * moved) / sr_max(sr_vec2_length(way), 1e-12f));
    }
    return (sr_line){half, variance, streak ? SR_SPINDLE : 0};
}

static sr_line wide_line_of(const sr_sprite *sprite, float variance)
{
    const float squared = sr_vec2_dot(sprite->across, sprite->across);
    const float aside = sr_vec2_cross(sprite->across, sprite->sweep);
    return (sr_line){sprite->across, variance + aside * aside / squared / 12, SR_SPINDLE, .wide = true,
                     .smear = fabsf(sr_vec2_dot(sprite->across, sprite->sweep)) / (2 * squared)};
}

/* Only as much of it as `bytes` says. */
SR_INLINE void fill_sprite(sr_sprite *restrict out, size_t bytes, const sr_look *look, const sr_sample *sample,
                           const sr_projection *in, int i)
{
    out->color = (sr_rgba){in->color[0][i], in->color[1][i], in->color[2][i], in->color[3][i]};
    out->x = in->x[i], out->y = in->y[i], out->depth = in->depth[i], out->defocus = in->defocus[i];
    out->across = lane_of(in->across, i), out->down = lane_of(in->down, i), out->sweep = lane_of(in->sweep, i);
    out->soft = (float)look->soft * sr_min(sample->size[0][i], sample->size[1][i]);
    out->picture = look->picture_count > 1 ? in->picture[i] : 0;
    if (bytes < sizeof *out)
        return;
    const bool oriented = sr_look_is_oriented(look);
    out->tilt = oriented ? (sr_depth_plane){in->tilt[0][i], lane_of(in->tilt + 1, i)} : (sr_depth_plane){0};
    out->warp =
        oriented ? (sr_warp){lane_of(in->warp, i), lane_of(in->warp + 2, i), lane_of(in->warp + 4, i)} : (sr_warp){0};
    for (int k = 0; k < SR_INSTANCE_ATTRIBUTES; k++)
        out->attributes[k] = k < look->figure->attribute_count ? in->attributes[k][i] : 0;
}

/* A coarse depth is kept in square cells. */
enum { CELL = 8 };

static size_t cell_at(sr_grid frame, int column, int row)
{
    return (size_t)row * (size_t)(frame.width / CELL + 1) + (size_t)column;
}

static sr_rect cells_under(const sr_sprite *sprite, sr_grid frame)
{
    const sr_vec2 reach = sr_sprite_reach(sprite), last = {(float)frame.width - 1, (float)frame.height - 1};
    return (sr_rect){(int)sr_clamp(sprite->x - reach.x, 0, last.x) / CELL,
                     (int)sr_clamp(sprite->y - reach.y, 0, last.y) / CELL,
                     (int)sr_clamp(sprite->x + reach.x, 0, last.x) / CELL + 1,
                     (int)sr_clamp(sprite->y + reach.y, 0, last.y) / CELL + 1};
}

void sr_coarse_depth_add(sr_coarse_depth *depth, sr_grid frame, const sr_sprites *sprites)
{
    if (!depth->count) {
        depth->count = cell_at(frame, 0, frame.height / CELL + 1);
        SR_RESERVE(*depth, depth->count);
        for (size_t i = 0; i < depth->count; i++)
            depth->items[i] = -INFINITY;
    }
    for (const sr_sprite *sprite = sprites->items; sprite < sprites->items + sprites->count; sprite++) {
        const sr_rect cells = cells_under(sprite, frame);
        for (int y = cells.y0; y < cells.y1; y++) {
            float *row = depth->items + cell_at(frame, 0, y);
            for (int x = cells.x0; x < cells.x1; x++)
                row[x] = sr_max(row[x], sprite->depth);
        }
    }
}

static bool lies_over(const sr_coarse_depth *depth, sr_grid frame, const sr_sprite *sprite)
{
    const sr_rect cells = cells_under(sprite, frame);
    for (int y = cells.y0; y < cells.y1; y++)
        for (int x = cells.x0; x < cells.x1; x++)
            if (depth->items[cell_at(frame, x, y)] >= sprite->depth)
                return true;
    return false;
}

void sr_classify(const sr_projecting *job, const sr_sample *sample, const sr_projection *projection, int count)
{
    const sr_look *look = job->look;
    chosen_kinds chosen;
    _Alignas(64) sr_splat made[SR_BLOCK];
    choose(projection, sample, limits_of(job), &chosen);
    make_records(made, projection, &chosen, look->profile.mean, sample->block.lanes);
    sr_splat *next = SR_RESERVE(*job->records, job->records->count + SR_BLOCK) + job->records->count;
    const size_t bytes = sr_look_sprite_bytes(look);
    int others = look->figure->mean_of || job->behind;
    for (int i = 0; i < count; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): there are at least `count` lanes.
        others |= (chosen.kind[i] > SR_SPLAT_ROUND) & (chosen.kind[i] != HIDDEN);
    for (int i = 0; !others && i < count; i++) {
        *next = made[i];
        next += chosen.kind[i] != HIDDEN;
    }
    for (int i = 0; others && i < count; i++) {
        const int kind = chosen.kind[i];
        if (kind == HIDDEN)
            continue;
        sr_sprite sprite;
        const bool in_place = kind == SR_SPLAT_SPRITE && !job->behind;
        if (!in_place)
            fill_sprite(&sprite, sizeof sprite, look, sample, projection, i);
        if (kind == FOR_GL || (job->behind && lies_over(job->behind, job->shot->grid, &sprite))) {
            SR_PUSH(*job->sprites, sprite);
            continue;
        }
        *next = made[i];
        if (look->figure->mean_of && (kind == SR_SPLAT_POINT || kind == SR_SPLAT_LINE))
            next->color = sprite.color * sr_look_mean(look, sprite.attributes) * chosen.area[i];
        if (kind == SR_SPLAT_LINE || kind == WIDE_LINE)
            *(sr_line *)sr_splats_add_shape(job->splats, next, SR_SPLAT_LINE, sizeof(sr_line)) =
                kind == WIDE_LINE ? wide_line_of(&sprite, chosen.variance[i])
                                  : line_of(&sprite, chosen.variance[i], look->figure->streak);
        else if (kind == SR_SPLAT_SPRITE)
            fill_sprite(sr_splats_add_shape(job->splats, next, SR_SPLAT_SPRITE, bytes), bytes, look, sample, projection,
                        i);
        next++;
    }
    job->records->count = (size_t)(next - job->records->items);
}
