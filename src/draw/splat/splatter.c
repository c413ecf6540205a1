/* Draws the splats that touch a tile. */

#include "draw/splat/line.h"
#include "draw/splat/picture.h"
#include "draw/splat/round.h"

/* Splats that are drawn together. */
typedef struct {
    const sr_splat *records; /* with room to read whole vectors */
    int count;
    const sr_splat_source *source;
    const sr_splat_source *const *owners; /* of each, or NULL if they are all the source's */
    const sr_splat *next;                 /* what will be drawn next, to be fetched into cache meanwhile */
    unsigned kinds;
} group;

SR_INLINE const sr_mip_level *level_for(const sr_splat_source *source, int picture, const sr_footprint *on,
                                        sr_vec2 pixels)
{
    const sr_vec2 texels = source->look->texture && on->across.y == 0 && on->down.x == 0
                               ? sr_mip_chain_texels(source->chain, picture)
                               : (sr_vec2){0, 0};
    const bool crisp = fabsf(pixels.x - texels.x) + fabsf(pixels.y - texels.y) < 0.01f;
    return sr_mip_chain_level(source->chain, picture, crisp ? SR_UNFILTERED : sr_mip_index(pixels.x),
                              crisp ? SR_UNFILTERED : sr_mip_index(pixels.y));
}

SR_INLINE bool is_circle(const sr_footprint *on)
{
    const float across = sr_vec2_dot(on->across, on->across), down = sr_vec2_dot(on->down, on->down);
    return !on->warped && fabsf(across - down) + fabsf(sr_vec2_dot(on->across, on->down)) < 0.002f * across;
}

SR_KERNEL(draw_any_sprite, (const sr_canvas *canvas, const sr_splat_source *source, const sr_sprite *kept),
          (canvas, source, kept))
{
    const sr_look *look = source->look;
    sr_sprite whole;
    const sr_sprite *sprite = kept;
    if (sr_look_sprite_bytes(look) < sizeof whole) {
        whole = (sr_sprite){0};
        sprite = memcpy(&whole, kept, offsetof(sr_sprite, tilt));
    }
    sr_picture_splat self = {sr_sprite_footprint(sprite, look, canvas->level), .warp = sprite->warp, .taps = 1};
    const sr_footprint *on = &self.footprint;
    const sr_vec2 edges = sr_footprint_edges(on);
    if (!(edges.x > 0))
        return;
    /* An edge that the lens has softened is as wide as a box of this many pixels makes it. A soft figure has grown
     * instead. */
    const float box = look->sharp_rim || look->texture ? sqrtf(0.25f + 0.75f * on->edge * on->edge) : 1;
    const sr_vec2 half = on->warped ? sprite->warp.half : (sr_vec2){1, 1};
    const sr_vec2 pixels = {2 * edges.x * on->edge / (box * half.x), 2 * edges.y * on->edge / (box * half.y)};
    const int picture = (int)sprite->picture;
    self.dissolve = sprite->picture - (float)picture;
    self.levels[0] = self.levels[1] = level_for(source, picture, on, pixels);
    if (self.dissolve > 0)
        self.levels[1] = level_for(source, (picture + 1) % look->picture_count, on, pixels);
    self.distance = sr_sprite_distance(sprite, on, 0, canvas->view->perspective);
    if (on->blur.bokeh > 0)
        self.mean = sr_look_mean(look, sprite->attributes);

    const sr_radial_profile *profile = &self.levels[0]->radial;
    if (profile->outer > 0 && self.dissolve == 0 && is_circle(on) && self.distance.slope.x == 0 &&
        self.distance.slope.y == 0) {
        const float mean = sr_rgba_sum(self.mean) / sr_rgba_sum(profile->tint);
        const sr_round_splat round = {on, *profile, self.distance, on->blur.bokeh, sr_max(on->blur.rim, 0.05f), mean};
        if (round.bokeh > 0)
            sr_draw_round(canvas, &round, true);
        else
            sr_draw_round(canvas, &round, false);
        return;
    }
    if (on->sweep.x != 0 || on->sweep.y != 0)
        self.taps = (int)sr_shutter_taps(look, sr_in_figure(on, on->sweep), edges);
    sr_draw_picture(canvas, &self);
}

/* Most are flat, still, in focus and thick enough to need no widening, and nothing hides them. */
SR_KERNEL(draw_sprite, (const sr_canvas *canvas, const sr_splat_source *source, const sr_sprite *sprite),
          (canvas, source, sprite))
{
    const sr_look *look = source->look;
    const sr_footprint on = {{sprite->x, sprite->y}, sprite->across, sprite->down, .color = sprite->color, .edge = 1};
    const sr_vec2 pixels = sr_vec2_scale(sr_footprint_edges(&on), 2);
    const int picture = (int)sprite->picture;
    const bool plain =
        canvas->level == 0 && sprite->defocus == 0 && (float)picture == sprite->picture &&
        sr_vec2_dot(sprite->sweep, sprite->sweep) < SR_SHORTEST_SWEEP * SR_SHORTEST_SWEEP &&
        sr_min(pixels.x, pixels.y) >= 2 * sr_least_half_width(look, 1) &&
        fabsf(on.across.x) + fabsf(on.across.y) + fabsf(on.down.x) + fabsf(on.down.y) < 2 * SR_LARGEST_PICTURE &&
        (sr_look_is_oriented(look) ? canvas->nearest == INFINITY && !sr_is_warped(&sprite->warp)
                                   : sprite->depth + sprite->soft <= canvas->nearest);
    if (!plain)
        draw_any_sprite(canvas, source, sprite);
    else if (canvas->covers)
        sr_draw_plain_picture(canvas, &on, level_for(source, picture, &on, pixels), true);
    else
        sr_draw_plain_picture(canvas, &on, level_for(source, picture, &on, pixels), false);
}

SR_INLINE void draw_round(const sr_canvas *canvas, const sr_splat_source *source, const sr_splat *splat, bool covers)
{
    const float diameter = sr_from_bits(splat->shape), radius = diameter / 2;
    const int index = sr_mip_index(diameter);
    const sr_radial_profile *profile = &sr_mip_chain_level(source->chain, 0, index, index)->radial;
    const float soft = canvas->nearest == INFINITY ? 0
                                                   : (float)source->look->soft * diameter / canvas->view->focal *
                                                         (canvas->view->perspective ? splat->depth : 1);
    if (profile->outer > 0 && canvas->level == 0 && !(splat->depth + soft > canvas->nearest))
        sr_draw_plain_round(canvas, splat, profile, covers);
    else
        draw_sprite(canvas, source,
                    &(sr_sprite){splat->color, splat->x, splat->y, splat->depth, .across = {radius, 0},
                                 .down = {0, radius}, .soft = soft});
}

SR_INLINE const sr_splat_source *source_of(const group *self, int i)
{
    return self->owners ? self->owners[i] : self->source;
}

SR_INLINE const void *shape_of(const group *self, int i)
{
    const sr_splat *splat = &self->records[i];
    return sr_splat_kind_of(splat) >= SR_SPLAT_LINE ? sr_splat_shape(source_of(self, i)->splats, splat) : splat;
}

SR_INLINE void draw_each(const sr_canvas *canvas, const group *self, const sr_point_weights *weights, bool covers)
{
    enum { AHEAD = 6 };
    const sr_splat *records = self->records, *next = self->next;
    const int count = self->count;
    if (self->kinds == 1U << SR_SPLAT_POINT) {
        for (int i = 0; i < count; i++) {
            __builtin_prefetch(next + i);
            sr_draw_point(canvas, &records[i], weights, i, covers);
        }
        return;
    }
    for (int i = 0; i < count; i++) {
        const sr_splat *splat = &records[i];
        const char *coming = shape_of(self, sr_min_int(i + AHEAD, count - 1));
        __builtin_prefetch(next + i);
        __builtin_prefetch(coming);
        __builtin_prefetch(coming + 63);
        const sr_splat_kind kind = sr_splat_kind_of(splat);
        if (kind == SR_SPLAT_POINT)
            sr_draw_point(canvas, splat, weights, i, covers);
        else if (kind == SR_SPLAT_ROUND)
            draw_round(canvas, source_of(self, i), splat, covers);
        else if (kind == SR_SPLAT_SPRITE)
            draw_sprite(canvas, source_of(self, i), shape_of(self, i));
        else if (splat->depth > canvas->nearest)
            sr_draw_line(canvas, splat, shape_of(self, i), covers, true);
        else
            sr_draw_line(canvas, splat, shape_of(self, i), covers, false);
    }
}

SR_KERNEL(draw_group, (const sr_canvas *given, const group *self), (given, self))
{
    const sr_canvas canvas = *given;
    sr_point_weights weights;
    if (self->kinds & 1U << SR_SPLAT_POINT)
        sr_weigh_points(&weights, self->records, self->count, &canvas);
    if (canvas.covers)
        draw_each(&canvas, self, &weights, true);
    else
        draw_each(&canvas, self, &weights, false);
}

static void draw_in_turn(const sr_canvas *canvas, const sr_splat_source *sources, size_t count, size_t tile)
{
    for (const sr_splat_source *source = sources; source < sources + count; source++) {
        const sr_splat *first = NULL;
        for (size_t left = sr_splats_in(source->splats, tile, &first); left > 0;) {
            group self = {first, left < SR_SPLAT_GROUP ? (int)left : SR_SPLAT_GROUP, source,
                          .kinds = source->splats->kinds};
            left -= (size_t)self.count;
            self.next = first += self.count;
            if (!left && source + 1 < sources + count)
                sr_splats_in(source[1].splats, tile, &self.next);
            draw_group(canvas, &self);
        }
    }
}

void sr_splat_tile(const sr_canvas *canvas, const sr_splat_source *sources, size_t count, size_t tile,
                   sr_sort_keys *order)
{
    const sr_splat *first = NULL;
    size_t total = 0;
    unsigned kinds = 0;
    for (size_t s = 0; canvas->covers && s < count; s++) {
        total += sr_splats_in(sources[s].splats, tile, &first);
        kinds |= sources[s].splats->kinds;
    }
    /* Each key's index is a place in `places`, which gives the source and the record. */
    uint64_t *keys = sr_sort_keys_start(order, total), *places = keys + 2 * total;
    for (size_t s = 0, at = 0; at < total; s++)
        for (size_t i = 0, own = sr_splats_in(sources[s].splats, tile, &first); i < own; i++, at++) {
            keys[at] = sr_sort_key(sr_rising_key(-first[i].depth), at);
            places[at] = sr_sort_key((uint32_t)s, (size_t)(first + i - sources[s].splats->binned.items));
        }
    if (!total || !sr_sort_by_keys(order)) {
        draw_in_turn(canvas, sources, count, tile);
        return;
    }
    sr_splat records[SR_SPLAT_GROUP] = {0};
    const sr_splat_source *owners[SR_SPLAT_GROUP];
    for (size_t done = 0; done < total; done += SR_SPLAT_GROUP) {
        const int size = total - done < SR_SPLAT_GROUP ? (int)(total - done) : SR_SPLAT_GROUP;
        for (int i = 0; i < size; i++) {
            const uint64_t place = places[sr_sorted_index(order, done + (size_t)i)];
            owners[i] = &sources[place >> 32];
            records[i] = owners[i]->splats->binned.items[(uint32_t)place];
        }
        draw_group(canvas, &(group){records, size, sources, owners, records, kinds});
    }
}
