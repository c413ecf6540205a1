#include "draw/links/project_network.h"

#include "draw/aov/aov_particles.h"
#include "draw/matte/mask.h"
#include "draw/project/classify.h"
#include "draw/project/project.h"
#include "draw/project/strip.h"

/* The near plane, four sides, a mirror and a matte. Each may add a corner to a face. */
enum { MOST_PLANES = 7, MOST_CORNERS = 3 + MOST_PLANES, MOST_PIECES = 64 };

/* A piece of a strip has one depth and, if it is thin, one hue and one width. It spans no more than these. */
#define PIECE_PIXELS 8.0f
#define PIECE_OF_DATA 3.0f /* pixels, in a pass */
#define PIECE_HUE 0.12f
#define PIECE_WIDTH 1.0f

/* Lines' ends or faces are shaded a block at a time, as particles would be. */
typedef struct {
    const sr_projecting *job;
    sr_clip_plane planes[MOST_PLANES];
    int plane_count;
    int count;
    sr_lanes intensity;
    sr_sample sample;
    sr_projection seen;
} network_block;

/* Nothing shows short of `offset` from the eye. */
static void add_plane(network_block *self, sr_vec normal, float offset)
{
    self->planes[self->plane_count++] = (sr_clip_plane){normal, offset + sr_dot(normal, self->job->shot->view.eye)};
}

/* The sides stand half a frame out, which leaves room for blur. */
static void find_planes(network_block *self)
{
    const sr_shot *shot = self->job->shot;
    const sr_view *view = &shot->view;
    const float margin = sr_max(view->half_width, view->half_height);
    const float reach[4] = {view->centre_x, (float)shot->grid.width - view->centre_x, view->centre_y,
                            (float)shot->grid.height - view->centre_y};
    if (view->perspective)
        add_plane(self, view->axes.z, 2 * SR_NEAREST);
    for (int side = 0; side < 4; side++) {
        const sr_vec inward = sr_scale(side < 2 ? view->axes.x : view->axes.y, side % 2 ? -1 : 1);
        const float out = (reach[side] + margin) / view->focal;
        add_plane(self, sr_madd(inward, view->axes.z, view->perspective ? out : 0), view->perspective ? 0 : -out);
    }
    if (sr_shot_clips(shot))
        self->planes[self->plane_count++] = shot->clip;
    if (shot->front_of)
        add_plane(self, sr_scale(view->axes.z, -1), -shot->front_of->distance);
}

SR_INLINE sr_vec mix(sr_vec a, sr_vec b, float share)
{
    return sr_madd(a, sr_sub(b, a), share);
}

SR_INLINE sr_network_node node_between(const sr_network_node *a, const sr_network_node *b, float share)
{
    return (sr_network_node){mix(a->position, b->position, share), mix(a->velocity, b->velocity, share),
                             mix(a->color, b->color, share), sr_lerp(a->width, b->width, share),
                             .intensity = sr_lerp(a->intensity, b->intensity, share)};
}

SR_INLINE void add_lane(network_block *self, const sr_network_node *node, float alpha)
{
    sr_sample *sample = &self->sample;
    const int i = self->count++;
    SR_SET_LANE(sample->position, i, node->position);
    SR_SET_LANE(sample->velocity, i, node->velocity);
    SR_SET_LANE(sample->color, i, node->color);
    sample->size[0][i] = sample->size[1][i] = node->width;
    sample->alpha[i] = alpha;
    sample->shown[i] = alpha > 0;
    sample->age[i] = INFINITY;
    self->intensity[i] = node->intensity;
}

/* Fills the projection, but for its axes and planes. */
static void shade_block(network_block *self)
{
    sr_sample *sample = &self->sample;
    sr_projection *seen = &self->seen;
    const int count = self->count, lanes = sample->block.lanes = sr_lanes_for(count);
    while (self->count < lanes)
        add_lane(self, &(sr_network_node){0}, 0);
    self->count = count;
    /* What lies behind a matte has been cut off already. */
    sr_shot whole = *self->job->shot;
    whole.front_of = NULL;
    sr_projection_tint(&(sr_projecting){&whole, self->job->look}, sample, (const sr_lanes *)sample->color, seen->color,
                       seen->light_from);
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(seen->color, i, sr_scale(SR_LANE(seen->color, i), self->intensity[i]));
    sr_projection_place(&whole, 1, sample, seen);
    sr_projection_finish(self->job, sample, seen);
}

/* The shutter spreads a line by as much as it moves sideways. */
SR_INLINE sr_joint joint_of(const network_block *self, int i, sr_vec2 way)
{
    const sr_projection *seen = &self->seen;
    const float width = self->sample.size[0][i] * seen->magnify[i],
                moved = sr_vec2_cross(way, (sr_vec2){seen->sweep[0][i], seen->sweep[1][i]});
    const float spread = sr_max(sqrtf(width * width + moved * moved / (12 * SR_STRIP_VARIANCE)), 1e-9f);
    const sr_rgba color = {seen->color[0][i], seen->color[1][i], seen->color[2][i], seen->color[3][i]};
    return (sr_joint){color * (width / spread), {seen->x[i], seen->y[i]}, spread, seen->depth[i]};
}

/* Not a whole number: the last piece grows from nothing, so that no joint ever jumps. */
SR_INLINE float count_pieces(const network_block *self, int i, const sr_joint *from, const sr_joint *to, float pixels)
{
    const sr_draw_scene *scene = self->job->shot->scene;
    const sr_rgba change =
        from->color / sr_max(sr_rgba_sum(from->color), 1e-20f) - to->color / sr_max(sr_rgba_sum(to->color), 1e-20f);
    const float hue = fabsf(change[0]) + fabsf(change[1]) + fabsf(change[2]);
    /* Between two ends that are blurred, it may pass through the focus. */
    const float focus = self->job->shot->view.focus, *blur = self->seen.defocus + i;
    const bool crosses = (from->depth < focus) != (to->depth < focus);
    const float sharpest = crosses ? 0 : sr_min(blur[0], blur[1]), narrowest = sr_min(from->width, to->width);
    const float widening = fabsf(from->width - to->width) + 2 * (blur[0] + blur[1] - 2 * sharpest);
    /* A wide piece is a quad, whose width and hue change along it. */
    const float variance = narrowest * narrowest * SR_STRIP_VARIANCE + sharpest * sharpest / 4,
                thin = sr_clamp(2 - variance / SR_POINT_VARIANCE, 0, 1);
    const float by_look = sr_max(thin * hue / PIECE_HUE, widening / (PIECE_WIDTH + 2 * sharpest + narrowest / 2));
    const float sloping = sr_min(fabsf(from->depth - to->depth) * self->seen.magnify[i], pixels);
    const float by_depth = scene->aov                       ? sloping / PIECE_OF_DATA
                           : sr_draw_scene_has_depth(scene) ? sloping / PIECE_PIXELS
                                                            : 0;
    return sr_clamp(sr_max(sr_min(by_look, pixels / PIECE_PIXELS), by_depth), 1, MOST_PIECES);
}

SR_KERNEL(draw_lines, (network_block * self), (self))
{
    const bool perspective = self->job->shot->view.perspective;
    shade_block(self);
    for (int i = 0; i < self->count; i += 2) {
        const sr_vec2 line = {self->seen.x[i + 1] - self->seen.x[i], self->seen.y[i + 1] - self->seen.y[i]};
        const float pixels = sr_vec2_length(line);
        const sr_vec2 way = sr_vec2_scale(line, 1 / sr_max(pixels, 1e-9f));
        const sr_joint from = joint_of(self, i, way), to = joint_of(self, i + 1, way);
        if (!(pixels + from.width + to.width < 1e9f))
            continue;
        const float pieces = count_pieces(self, i, &from, &to, pixels);
        sr_joint joints[MOST_PIECES + 1];
        int count = 0;
        for (joints[count++] = from; (float)count < pieces; count++) {
            /* Even steps on the screen are not even in the scene. */
            const float step = (float)count / pieces,
                        share = perspective ? step * from.depth / sr_lerp(to.depth, from.depth, step) : step;
            joints[count] = (sr_joint){from.color + (to.color - from.color) * share, sr_vec2_along(from.at, line, step),
                                       sr_lerp(from.width, to.width, step), sr_lerp(from.depth, to.depth, share)};
        }
        joints[count++] = to;
        sr_strip_emit(self->job, joints, count);
    }
    self->count = 0;
}

SR_INLINE void add_line(network_block *self, const sr_network_node *a, const sr_network_node *b, float strength)
{
    const float alpha = strength * sr_min(a->alpha, b->alpha);
    float enters = 0, leaves = 1;
    for (int k = 0; k < self->plane_count; k++) {
        const float before = sr_clip_distance(self->planes[k], a->position),
                    after = sr_clip_distance(self->planes[k], b->position);
        if (before < 0)
            enters = after < 0 ? 1 : sr_max(enters, before / (before - after));
        else if (after < 0)
            leaves = sr_min(leaves, before / (before - after));
    }
    if (!(alpha > 0 && enters < leaves && a->width + b->width > 0))
        return;
    const sr_network_node from = enters > 0 ? node_between(a, b, enters) : *a,
                          to = leaves < 1 ? node_between(a, b, leaves) : *b;
    add_lane(self, &from, alpha);
    add_lane(self, &to, alpha);
    if (self->count == SR_BLOCK)
        draw_lines(self);
}

/* Faces have their places from their corners, which shading a block would overwrite. */
typedef struct {
    network_block block;
    sr_lanes middle[2];
} face_block;

static void draw_faces(face_block *self)
{
    network_block *block = &self->block;
    shade_block(block);
    memcpy(block->seen.x, self->middle[0], sizeof(sr_lanes));
    memcpy(block->seen.y, self->middle[1], sizeof(sr_lanes));
    sr_classify(block->job, &block->sample, &block->seen, block->count);
    block->count = 0;
}

/* Any triangle is the figure's, whose corners are (0, -1) and (+-sqrt(3) / 2, 1 / 2), on the right two axes. */
static void add_triangle(face_block *self, const sr_network_node *shade, const sr_vec corners[3], float alpha)
{
    const sr_view *view = &self->block.job->shot->view;
    sr_projection *seen = &self->block.seen;
    sr_vec at[3]; /* whose z is linear across the screen */
    for (int k = 0; k < 3; k++) {
        float magnify = 0;
        at[k] = sr_project(view, corners[k], &magnify);
        at[k].z = view->perspective ? 1 / at[k].z : at[k].z;
    }
    const sr_vec middle = sr_scale(sr_add(sr_add(at[0], at[1]), at[2]), 1.0f / 3), down = sr_sub(middle, at[0]),
                 across = sr_scale(sr_sub(at[1], at[2]), 0.57735027f), normal = sr_cross(across, down);
    if (!(fabsf(normal.z) > 1e-4f))
        return;
    const float depth = view->perspective ? 1 / middle.z : middle.z,
                gain = (view->perspective ? depth * depth : -1) / normal.z;
    const int i = self->block.count;
    self->middle[0][i] = middle.x, self->middle[1][i] = middle.y;
    seen->across[0][i] = across.x, seen->across[1][i] = across.y;
    seen->down[0][i] = down.x, seen->down[1][i] = down.y;
    SR_SET_LANE(seen->tilt, i, (sr_vec){depth, normal.x * gain, normal.y * gain});
    add_lane(&self->block, shade, alpha);
    if (self->block.count == SR_BLOCK)
        draw_faces(self);
}

/* Sutherland and Hodgman's clipping. Returns how many corners are left. */
static int clip_polygon(sr_clip_plane plane, sr_vec corners[MOST_CORNERS], int count)
{
    sr_vec kept[2 * MOST_CORNERS];
    int left = 0;
    for (int k = 0; k < count; k++) {
        const sr_vec from = corners[k], to = corners[k + 1 < count ? k + 1 : 0];
        const float before = sr_clip_distance(plane, from), after = sr_clip_distance(plane, to);
        if (before >= 0)
            kept[left++] = from;
        if ((before < 0) != (after < 0))
            kept[left++] = mix(from, to, before / (before - after));
    }
    left = sr_min_int(left, MOST_CORNERS);
    memcpy(corners, kept, (size_t)left * sizeof *kept);
    return left;
}

/* A face is flat: it has the mean of its corners' colours. */
static void add_face(face_block *self, const sr_network_node *nodes, const sr_network_element *face)
{
    const sr_network_node *a = &nodes[face->nodes[0]], *b = &nodes[face->nodes[1]], *c = &nodes[face->nodes[2]];
    const float alpha =
        face->strength * sr_min(sr_min(a->alpha, b->alpha), c->alpha) * sr_min(sr_min(a->faces, b->faces), c->faces);
    sr_vec corners[MOST_CORNERS] = {a->position, b->position, c->position};
    int count = alpha > 0 ? 3 : 0;
    for (int k = 0; k < self->block.plane_count; k++)
        count = clip_polygon(self->block.planes[k], corners, count);
    const sr_network_node side = node_between(a, b, 0.5f);
    sr_network_node shade = node_between(&side, c, 1.0f / 3);
    for (int k = 2; k < count; k++) {
        shade.position = mix(mix(corners[0], corners[k - 1], 0.5f), corners[k], 1.0f / 3);
        add_triangle(self, &shade, (sr_vec[3]){corners[0], corners[k - 1], corners[k]}, alpha);
    }
}

SR_PUBLIC_KERNEL(sr_project_network, (const sr_projecting *job, sr_network_slice slice), (job, slice))
{
    face_block faces = {{job}};
    network_block *block = &faces.block;
    find_planes(block);
    const sr_network_node *nodes = slice.network->nodes.items;
    const sr_network_element *elements = slice.network->parts[slice.part].items;
    for (const sr_network_element *own = elements + slice.first; own < elements + slice.past; own++)
        if (slice.part == SR_LINK_LINES)
            add_line(block, &nodes[own->nodes[0]], &nodes[own->nodes[1]], own->strength);
        else
            add_face(&faces, nodes, own);
    if (block->count && slice.part == SR_LINK_LINES)
        draw_lines(block);
    else if (block->count)
        draw_faces(&faces);
}
