#include "draw/project/quads.h"

#include "draw/project/footprint.h"

#include <stdlib.h>

/* Half the width, in pixels, from which trimming saves more than its triangles cost. */
#define SMALLEST_TRIMMED 72.0f

/* A quarter of the area, in pixels, from which a triangle is worth trimming. */
#define SMALLEST_TRAPEZIUM 100.0f

/* As a share of its figure's radius. */
#define SMALLEST_HOLE 0.45f

/* The slant from which a texture needs more than one mip level. */
#define STEEP 0.1f

/* A mean squared error: 60 dB. */
#define UNSEEN_LOSS 1e-6f

/* The second is a level of nearest_mips.h that blurs nothing smooth. */
enum { WIDEST_POINT = 255, FINE_LEVEL = 10 };

void sr_quads_release(sr_quads *quads)
{
    free(quads->attributes.items);
    free(quads->points.items);
}

void sr_quads_clear(sr_quads *quads, const sr_shot *shot, const sr_look *look)
{
    const bool lens = shot->shutter > 0 || shot->view.aperture > 0;
    const unsigned own = (1U << (look->figure->attribute_count + 3) / 4) - 1;
    *quads = (sr_quads){{quads->attributes.items, 0, quads->attributes.capacity},
                        {quads->points.items, 0, quads->points.capacity},
                        1 << SR_CORNER | 1 << SR_COLOR_OF | 1 << SR_DETAILS | lens << SR_LENS |
                            sr_draw_scene_has_depth(shot->scene) << SR_DISTANCE |
                            (sr_look_is_oriented(look) ? 1U << SR_SLANT | 1U << SR_FRAME : 0) |
                            own << SR_ATTRIBUTES_OF_FIGURE,
                        .only_quads = shot->settings.gl == SR_GL_GPU,
                        .shortcuts = shot->settings.quality != SR_REFERENCE && look->blend.class != SR_BLEND_DIRECT,
                        .farthest = -INFINITY,
                        .perspective = shot->view.perspective};
}

static float texels_a_pixel(const sr_texture *texture, sr_vec2 edges)
{
    return sr_max((float)texture->mips[0].width / edges.x, (float)texture->mips[0].height / edges.y) / 2;
}

/* Gives both levels as SR_DETAILS has them. A reduced layer holds only what is smooth at its scale, so there a finer
 * mip level adds no aliasing and avoids blurring twice. */
static float choose_mip(sr_quads *quads, const sr_footprint *sprite, const sr_look *look, sr_vec2 edges, int level)
{
    const float texels = texels_a_pixel(look->texture, edges);
    const float mip = sr_clamp(sr_mip_lod(texels) - (level ? 1.5f : 0), 0, SR_MIP_STEP - 1);
    const bool smooth = level > 0 && sprite->edge <= 1 && sprite->blur.bokeh == 0;
    quads->minified |= mip >= 0.5f && !smooth;
    if (!look->nearest_loss)
        return mip;
    /* A picture that stands upright at its own size is to stay crisp, texel for texel. */
    const bool crisp = fabsf(texels - 1) < 1e-3f && sprite->across.y == 0;
    const int wanted = crisp ? SR_NEAREST_MIPS
                             : sr_max_int(sr_nearest_mip_for(look->texture, level ? texels / 2 : texels),
                                          smooth ? FINE_LEVEL : 0),
              nearest = sr_min_int(wanted, SR_NEAREST_MIPS - 1);
    const sr_rgba light = sprite->color * sprite->color;
    quads->loss +=
        sr_footprint_area(sprite) * (look->nearest_loss[wanted] * (light[0] + light[1] + light[2]) / 3 - UNSEEN_LOSS);
    quads->nearest |= 1U << nearest;
    return mip + (float)(SR_MIP_STEP * nearest);
}

/* The shader adds to this level, so it may be below 0. */
static float choose_steep_mip(sr_quads *quads, const sr_texture *texture, sr_vec2 edges, int level)
{
    quads->steep = true;
    return sr_clamp(sr_mip_lod(texels_a_pixel(texture, edges)) - (level ? 1.5f : 0), 1 - SR_MIP_STEP, SR_MIP_STEP - 1);
}

/* A smaller mip level spreads the picture by about a pixel. */
static float spill_of(sr_vec2 edges)
{
    return 1 / sr_min(edges.x, edges.y);
}

/* The part of its square in which a still sprite shows: the least x and y, then the most. */
static sr_rgba box_of(const float *outline, sr_vec2 edges)
{
    const float spill = spill_of(edges);
    return (sr_rgba){-sr_min(outline[4] + spill, 1), -sr_min(outline[6] + spill, 1), sr_min(outline[0] + spill, 1),
                     sr_min(outline[2] + spill, 1)};
}

static sr_rgba corner_at(const sr_footprint *sprite, sr_vec2 at)
{
    const sr_vec2 place = sr_vec2_along(sr_vec2_along(sprite->middle, sprite->across, at.x), sprite->down, at.y);
    return (sr_rgba){place.x, place.y, at.x, at.y};
}

/* A still figure fills its quad. A swept one lies in a rectangle along its way. */
static void find_corners(const sr_footprint *sprite, const sr_look *look, sr_vec2 edges, sr_rgba corners[4])
{
    const sr_vec2 room = {look->sharp_rim ? 1 + 0.5f / edges.x : 1, look->sharp_rim ? 1 + 0.5f / edges.y : 1};
    sr_vec2 across = sr_vec2_scale(sprite->across, room.x), down = sr_vec2_scale(sprite->down, room.y);
    const float moved = sr_vec2_length(sprite->sweep);
    if (moved > 0) {
        const sr_vec2 way = sr_vec2_scale(sprite->sweep, 1 / moved), side = sr_vec2_beside(way);
        const float half_width = sr_reach_along(side, across, down, look->figure->round);
        across = sr_vec2_scale(way, sr_reach_along(way, across, down, look->figure->round) + moved / 2);
        down = sr_vec2_scale(side, half_width);
    }
    for (int corner = 0; corner < 4; corner++) {
        const sr_vec2 sign = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1};
        const sr_vec2 offset = sr_vec2_along(sr_vec2_scale(across, sign.x), down, sign.y);
        const sr_vec2 at = moved > 0 ? sr_in_figure(sprite, offset) : (sr_vec2){sign.x * room.x, sign.y * room.y};
        corners[corner] = (sr_rgba){sprite->middle.x + offset.x, sprite->middle.y + offset.y, at.x, at.y};
    }
}

/* A triangle fills a third of its square, so a large one is drawn in a trapezium that just holds its soft edges. False
 * if that does not suit it. */
static bool find_trapezium(const sr_quads *quads, const sr_footprint *sprite, const sr_look *look, sr_vec2 edges,
                           sr_rgba corners[4])
{
    if (!look->figure->triangular || !quads->shortcuts || sprite->warped || sprite->blur.bokeh > 0 ||
        sprite->sweep.x != 0 || sprite->sweep.y != 0 || sr_footprint_area(sprite) < SMALLEST_TRAPEZIUM)
        return false;
    const float cosine = 0.866025f, spill = (cosine / edges.x + 0.5f / edges.y) / 2;
    const float top = -1 - 0.5f / edges.y, bottom = 0.5f + 0.5f / edges.y;
    const float narrow = (0.5f + spill + top / 2) / cosine, wide = (0.5f + spill + bottom / 2) / cosine;
    for (int corner = 0; corner < 4; corner++)
        corners[corner] = corner_at(
            sprite, (sr_vec2){(corner & 2 ? wide : narrow) * (corner & 1 ? 1.0f : -1.0f), corner & 2 ? bottom : top});
    return true;
}

/* How far from its middle a sprite shows, in x and in y. */
static sr_vec2 extent_of(const sr_footprint *sprite, const sr_look *look, int level)
{
    const float radius = look->texture && !sprite->warped ? look->texture->radius : look->figure->round ? 1 : 0;
    const float rim = look->sharp_rim || (look->texture && level == 0) ? sprite->edge : 0;
    float extent[2];
    for (int axis = 0; axis < 2; axis++) {
        const sr_vec2 way = {axis == 0, axis == 1};
        float reach = sr_reach_along(way, sprite->across, sprite->down, false);
        if (radius > 0 && sprite->blur.bokeh == 0)
            reach = sr_min(reach, radius * sr_reach_along(way, sprite->across, sprite->down, true));
        extent[axis] = reach + rim + fabsf(sr_vec2_dot(way, sprite->sweep)) / 2;
    }
    return (sr_vec2){extent[0], extent[1]};
}

/* llvmpipe shades blocks of 4x4 pixels, and those on a quad's diagonal twice. A GPU has no need of points, and
 * drivers differ in how large they may be. */
static bool suits_point(const sr_quads *quads, const sr_footprint *sprite, const sr_look *look, sr_vec2 extent,
                        sr_rgba box)
{
    const bool ordered = look->blend.class != SR_BLEND_ADD;
    if (!quads->shortcuts || quads->only_quads || (ordered && quads->attributes.count))
        return false;
    const float width = 2 * sr_max(extent.x, extent.y),
                area = (box[2] - box[0]) * (box[3] - box[1]) * sr_footprint_area(sprite);
    /* Where order matters, the first quad makes quads of all that follow. */
    const float overhead = (8 * width + 100) * (ordered ? 2.0f : 1.0f);
    return width <= WIDEST_POINT && width * width <= area + sqrtf(area) * sr_vec2_length(sprite->sweep) + overhead;
}

static void add_vertex(sr_vertices *vertices, unsigned layout, sr_rgba corner, const sr_rgba shared[SR_VERTEX_INPUTS])
{
    sr_rgba *out = SR_RESERVE(*vertices, vertices->count + SR_VERTEX_INPUTS) + vertices->count;
    *out++ = corner;
    for (unsigned left = layout & ~(1U << SR_CORNER); left; left &= left - 1)
        *out++ = shared[__builtin_ctz(left)];
    vertices->count = (size_t)(out - vertices->items);
}

static void add_point(sr_quads *quads, const sr_footprint *sprite, sr_vec2 extent, sr_rgba shared[SR_VERTEX_INPUTS])
{
    const sr_vec2 right = sr_in_figure(sprite, (sr_vec2){1, 0}), below = sr_in_figure(sprite, (sr_vec2){0, 1});
    const float half = sr_max(extent.x, extent.y);
    shared[SR_AXES] = (sr_rgba){right.x, right.y, below.x, below.y};
    const sr_rgba point = {sprite->middle.x, sprite->middle.y, 2 * half};
    add_vertex(&quads->points, quads->layout | 1 << SR_AXES, point, shared);
    quads->bounds = sr_rect_join(quads->bounds, sr_point_reach(point));
}

static void add_quad(sr_quads *quads, const sr_rgba corners[4], const sr_rgba shared[SR_VERTEX_INPUTS])
{
    for (int corner = 0; corner < 4; corner++)
        add_vertex(&quads->attributes, quads->layout, corners[corner], shared);
    quads->bounds = sr_rect_join(quads->bounds, sr_quad_reach(corners));
}

/* NULL for a sprite that is better drawn whole. */
static const float *outline_of(const sr_quads *quads, const sr_footprint *sprite, const sr_look *look)
{
    static const float circle[SR_OUTLINE_SIDES] = {1, 1.4143f, 1, 1.4143f, 1, 1.4143f, 1, 1.4143f};
    if (!quads->shortcuts || (look->sharp_rim && look->texture) || sprite->sweep.x != 0 || sprite->sweep.y != 0)
        return NULL;
    if (look->texture)
        return look->texture->radius > 0 && sprite->blur.bokeh == 0 && !sprite->warped ? look->texture->outline : NULL;
    return look->figure->round ? circle : NULL;
}

/* Draws only the octagon in which the sprite shows, as three quads, or as eight around a hole. */
static void add_trimmed(sr_quads *quads, const sr_footprint *sprite, const float outline[SR_OUTLINE_SIDES],
                        sr_vec2 edges, bool sharp_rim, float hole, const sr_rgba shared[SR_VERTEX_INPUTS])
{
    const float spill = spill_of(edges), most = sharp_rim ? 1 + spill : 1;
    sr_rgba around[SR_OUTLINE_SIDES], within[SR_OUTLINE_SIDES];
    for (int corner = 0; corner < SR_OUTLINE_SIDES; corner++) {
        const int straight = (corner + 1) / 2 * 2 % SR_OUTLINE_SIDES, slanted = corner | 1;
        const int other = (2 * slanted - straight + SR_OUTLINE_SIDES) % SR_OUTLINE_SIDES;
        const float out = sr_min(outline[straight] + spill, most);
        const float along = sr_min(outline[slanted] + 2 * spill - out, sr_min(outline[other] + spill, most));
        const sr_vec2 at = {(straight % 4 ? along : out) * (slanted == 1 || slanted == 7 ? 1.0f : -1.0f),
                            (straight % 4 ? out : along) * (slanted < 4 ? 1.0f : -1.0f)};
        around[corner] = corner_at(sprite, at);
        within[corner] = corner_at(sprite, sr_vec2_scale(at, (hole - spill) / sr_max(sr_vec2_length(at), 1e-6f)));
    }

    if (hole - spill >= SMALLEST_HOLE)
        for (int i = 0, last = SR_OUTLINE_SIDES - 1; i < SR_OUTLINE_SIDES; last = i++)
            add_quad(quads, (sr_rgba[4]){around[last], within[last], around[i], within[i]}, shared);
    else
        for (int i = 0; i < 3; i++)
            add_quad(quads, (sr_rgba[4]){around[i], around[7 - i], around[i + 1], around[6 - i]}, shared);
}

/* The radius about a round sprite's middle in which it is empty. A warp makes the figure's hole an ellipse, off to a
 * side. */
static float hole_in(const sr_sprite *sprite, const sr_figure *figure)
{
    const float hole = figure->hole_of(sprite->attributes);
    const sr_warp warp = sprite->warp;
    if (!sr_is_warped(&warp))
        return hole;
    const float squared = hole * hole / sr_max(1 - hole * hole * sr_vec2_dot(warp.slant, warp.slant), 0.1f);
    const float aside = sr_vec2_length(sr_vec2_along(warp.middle, warp.slant, squared));
    return (sqrtf(squared) - aside) / sr_max(warp.half.x, warp.half.y);
}

void sr_quads_add(sr_quads *quads, const sr_sprite *sprite, const sr_look *look, int level)
{
    const sr_footprint self = sr_sprite_footprint(sprite, look, level);
    const sr_vec2 edges = sr_footprint_edges(&self);
    if (!(edges.x > 0))
        return;
    const sr_distance distance = sr_sprite_distance(sprite, &self, level, quads->perspective);
    quads->farthest = sr_max(quads->farthest, distance.farthest);
    quads->tilted |= distance.slope.x != 0 || distance.slope.y != 0;
    const sr_vec2 sweep = sr_in_figure(&self, self.sweep);
    const bool swept = sweep.x != 0 || sweep.y != 0;
    const sr_warp warp = self.warped ? sprite->warp : (sr_warp){.half = {1, 1}};
    const float mip = !look->texture ? 0
                      : self.warped && sr_vec2_length(warp.slant) > STEEP
                          ? choose_steep_mip(quads, look->texture, edges, level)
                          : choose_mip(quads, &self, look, edges, level);
    sr_rgba shared[SR_VERTEX_INPUTS] = {
        [SR_COLOR_OF] = self.color,
        [SR_DETAILS] = {edges.x, edges.y, mip, swept ? sr_shutter_taps(look, sweep, edges) : 1},
        [SR_LENS] = {sweep.x, sweep.y, self.blur.bokeh, sr_max(self.blur.rim, 0.05f)},
        [SR_DISTANCE] = {distance.depth, distance.per_soft, distance.slope.x, distance.slope.y},
        [SR_SLANT] = {warp.slant.x, warp.slant.y},
        [SR_FRAME] = {warp.middle.x, warp.middle.y, warp.half.x, warp.half.y},
        [SR_ATTRIBUTES_OF_FIGURE] = {sprite->attributes[0], sprite->attributes[1], sprite->attributes[2],
                                     sprite->attributes[3]},
        {sprite->attributes[4], sprite->attributes[5], sprite->attributes[6], sprite->attributes[7]},
    };
    const sr_vec2 extent = extent_of(&self, look, level);

    const float *outline = outline_of(quads, &self, look);
    const bool boxed = outline && look->texture;
    const sr_rgba box = boxed ? box_of(outline, edges) : (sr_rgba){-1, -1, 1, 1};
    sr_rgba corners[4];
    if (find_trapezium(quads, &self, look, edges, corners)) {
        add_quad(quads, corners, shared);
    } else if (outline && edges.x * edges.y >= SMALLEST_TRIMMED * SMALLEST_TRIMMED) {
        const float hole = look->figure->hole_of && self.blur.bokeh == 0 ? hole_in(sprite, look->figure) : 0;
        add_trimmed(quads, &self, outline, edges, look->sharp_rim, hole, shared);
    } else if (suits_point(quads, &self, look, extent, box)) {
        add_point(quads, &self, extent, shared);
    } else {
        if (boxed)
            for (int corner = 0; corner < 4; corner++)
                corners[corner] = corner_at(&self, (sr_vec2){box[corner & 1 ? 2 : 0], box[corner & 2 ? 3 : 1]});
        else
            find_corners(&self, look, edges, corners);
        add_quad(quads, corners, shared);
    }
    quads->count++;
    if (look->pattern)
        quads->magnified = sr_max(quads->magnified, sqrtf(edges.x * edges.y) / look->nearest_up_to);

    quads->swept |= swept;
    /* A figure on the ground is skewed as well, so its edges need the same care however small it is. */
    quads->warped |= self.warped || (look->facing.width && look->sharp_rim);
    quads->defocused |= self.blur.bokeh > 0 || self.edge > 2;
}

sr_sampling sr_quads_sampling(const sr_quads *quads, const sr_look *look)
{
    const sr_texture *pattern = look->pattern;
    if (quads->shortcuts && pattern && quads->magnified <= 1)
        return quads->magnified * (float)pattern->fine.width <= 0.75f * (float)pattern->mips[0].width ? SR_NEAREST_FIRST
                                                                                                      : SR_NEAREST_FINE;
    if (quads->shortcuts && quads->nearest && quads->loss <= 0 && !quads->steep)
        return SR_NEAREST_MIP;
    return quads->minified || quads->steep ? SR_ALL_MIPS : SR_FIRST_MIP;
}
