#include "draw/project/footprint.h"

enum { MOST_TAPS = 12 };

sr_blur sr_sprite_blur(const sr_sprite *sprite, const sr_look *look)
{
    const float lens = sprite->defocus, longer = sr_max(sr_vec2_length(sprite->across), sr_vec2_length(sprite->down));
    /* The radius of a disc that is spread as far as the figure. */
    const float own = sr_max(4 * longer * sqrtf(look->profile.variance), 1e-6f);
    const float bokeh = lens > 0.5f ? sr_smoothstep(sr_clamp(lens / own - 0.5f, 0, 1)) : 0,
                radius = sqrtf(lens * lens + own * own);
    const float rim = sr_lerp(0.5f, sr_clamp(sr_max(0.7f * own, 0.75f) / radius, 0.05f, 0.5f), bokeh);
    return (sr_blur){bokeh, radius / (1 - rim), rim, sr_min(1.5f * lens, bokeh > 0 ? 2 * rim * radius : INFINITY)};
}

/* Makes the figure reach `least` from the line of its other axis. */
static void thicken(sr_vec2 *axis, sr_vec2 other, float least)
{
    const sr_vec2 normal = sr_vec2_scale(sr_vec2_beside(other), 1 / sr_max(sr_vec2_length(other), 1e-18f));
    const float reach = sr_vec2_dot(*axis, normal);
    if (fabsf(reach) < least)
        *axis = sr_vec2_along(*axis, normal, (reach < 0 ? -least : least) - reach);
}

static sr_vec2 spread_out(sr_vec2 axis, float growth, sr_blur blur)
{
    const float length = sr_max(sr_vec2_length(axis), 1e-18f);
    return sr_vec2_scale(axis, sr_lerp(sqrtf(length * length + growth), blur.radius, blur.bokeh) / length);
}

sr_footprint sr_sprite_footprint(const sr_sprite *sprite, const sr_look *look, int level)
{
    const float shrink = 1 / (float)(1 << level);
    const float variance = sr_max(look->profile.variance, 0.01f);
    sr_footprint self = {
        {sprite->x * shrink, sprite->y * shrink}, sprite->across, sprite->down,
        sr_vec2_scale(sprite->sweep, shrink),     .edge = 1,      .warped = sr_is_warped(&sprite->warp)};
    const float area = sr_footprint_area(&self) * shrink * shrink;
    if (sprite->defocus > 0) {
        self.blur = sr_sprite_blur(sprite, look);
        const float growth = look->sharp_rim ? 0 : sprite->defocus * sprite->defocus / (16 * variance);
        self.across = spread_out(self.across, growth, self.blur);
        self.down = spread_out(self.down, growth, self.blur);
        self.edge = self.blur.bokeh < 1 ? sqrtf(1 + 5 * sprite->defocus * shrink * sprite->defocus * shrink) : 1;
    }
    self.across = sr_vec2_scale(self.across, shrink);
    self.down = sr_vec2_scale(self.down, shrink);
    const float least = sr_least_half_width(look, self.edge);
    thicken(&self.down, self.across, least);
    thicken(&self.across, self.down, least);
    self.color = sprite->color * (area / sr_footprint_area(&self));
    if (sr_vec2_length(self.sweep) < SR_SHORTEST_SWEEP)
        self.sweep = (sr_vec2){0, 0};
    return self;
}

float sr_shutter_taps(const sr_look *look, sr_vec2 sweep, sr_vec2 edges)
{
    const float passed = sr_min(sr_vec2_length(sweep), 2),
                detail = look->sharp_rim || look->texture ? sr_max(edges.x, edges.y) / 1.5f : 0;
    return sr_min(sr_floor(passed * sr_max(detail, 2)) + 1, MOST_TAPS);
}

/* Hiding looks at the pixels around as well, so a plane is lifted by what it gains over those, and a surface that it
 * lies on does not hide it. A figure that is thinner than that, or than its blur, has one depth. */
sr_distance sr_sprite_distance(const sr_sprite *sprite, const sr_footprint *self, int level, bool perspective)
{
    const sr_distance flat = {sprite->depth, 1 / sr_max(sprite->soft, 1e-12f),
                              .farthest = sprite->depth + sprite->soft};
    const sr_vec2 slope = sprite->tilt.slope;
    const float pixel = (float)(1 << level), steepness = sr_vec2_length(slope);
    const float lift = steepness * pixel * (level ? 4 : 1.25f),
                blur = steepness * sprite->defocus + fabsf(sr_vec2_dot(slope, sprite->sweep)) / 2,
                reach = sr_reach_along(slope, sprite->across, sprite->down, false);
    if (!(reach > 2 * lift + blur))
        return flat;
    const float bias = perspective ? 1e-4f * sprite->tilt.depth : 0;
    const sr_depth_plane lifted = sr_depth_plane_further(sprite->tilt, -lift - bias, perspective);
    return (sr_distance){
        lifted.depth,
        flat.per_soft,
        {sr_vec2_dot(lifted.slope, self->across) * pixel, sr_vec2_dot(lifted.slope, self->down) * pixel},
        sr_depth_plane_further(sprite->tilt, reach + 2 * blur, perspective).depth + sprite->soft};
}
