#include "draw/volume/march.h"

#include "draw/matte/mask.h"
#include "draw/volume/march_aov.h"
#include "draw/world/atmosphere.h"

enum { RAYS = SR_RAYS, SIDE = 8, HEIGHT = RAYS / SIDE };

#define OPAQUE 0.003f
/* A step is shorter by so much for each optical depth a fine cell that can still be seen, down to this share. */
#define SHORTENING 3.0f
#define SHORTEST 0.27f
/* A long step that lands deeper than this in dense smoke is taken again, a third as long. */
#define OVERSHOOT 0.8f

typedef struct {
    const sr_shot *shot;
    int level;
    sr_ray_ends ends;
    const sr_layer *far, *near;
} marching;

/* In the scene's space. Along a ray, the parameter is the depth. */
typedef struct {
    _Alignas(64) sr_ray_lanes from[3], way[3], first, near, far, jitter;
} rays;

/* The fire's own light is kept apart until a volume is done. */
enum { ALPHA = 3, FIRE, CHANNELS = FIRE + 3 };

typedef struct {
    _Alignas(64) sr_ray_lanes far[CHANNELS], near[CHANNELS];
} pictures;

static float pixels_a_voxel(const sr_volume *volume, const sr_view *view)
{
    float magnify = 0;
    sr_project(view, volume->middle, &magnify);
    return magnify / volume->per_voxel.x;
}

int sr_march_level(const sr_shot *shot)
{
    float pixels = INFINITY;
    for (size_t i = 0; i < shot->volumes->count; i++)
        pixels = sr_min(pixels, pixels_a_voxel(shot->volumes->all.items[i], &shot->view));
    pixels *= shot->blurred || shot->settings.quality == SR_DRAFT ? 2 : 1;
    return shot->settings.quality == SR_REFERENCE ? 0 : (pixels >= 2) + (pixels >= 9);
}

sr_rect sr_march_bounds(const sr_shot *shot, int level)
{
    sr_rect rect = {0};
    for (size_t i = 0; i < shot->volumes->count; i++)
        rect = sr_rect_join(rect, sr_volume_bounds(shot->volumes->all.items[i], shot, level));
    return rect;
}

SR_INLINE void cast_rays(const marching *work, int left, int top, rays *restrict out)
{
    const sr_view view = work->shot->view;
    const sr_clip_plane clip = work->shot->clip;
    const sr_rect all = sr_level_rect(work->shot->grid, work->level);
    const float spreads = view.perspective, width = (float)(1 << work->level);
    const int clips = sr_shot_clips(work->shot);
    const float farthest = work->shot->front_of ? work->shot->front_of->distance : INFINITY;
    for (int i = 0; i < RAYS; i++) {
        const size_t at =
            sr_rect_index(all, sr_min_int(left + i % SIDE, all.x1 - 1), sr_min_int(top + i / SIDE, all.y1 - 1));
        const float single = work->ends.inverse_depth ? work->ends.inverse_depth[at] : 0;
        out->near[i] = work->ends.ranges ? work->ends.ranges[at].near : single;
        out->far[i] = work->ends.ranges ? work->ends.ranges[at].far : single;
    }
    for (int i = 0; i < RAYS; i++) {
        const int x = left + i % SIDE, y = top + i / SIDE;
        const sr_vec aside = sr_pixel_aside(&view, ((float)x + 0.5f) * width, ((float)y + 0.5f) * width),
                     from = sr_madd(view.eye, aside, 1 - spreads), way = sr_madd(view.axes.z, aside, spreads);
        SR_SET_LANE(out->from, i, from);
        SR_SET_LANE(out->way, i, way);
        out->near[i] = sr_min(1 / sr_max(out->near[i], 1e-20f) - view.setback, farthest);
        out->far[i] = sr_min(1 / sr_max(out->far[i], 1e-20f) - view.setback, farthest);
        out->first[i] = sr_max(
            SR_NEAREST * spreads - view.setback,
            sr_select(clips, -sr_clip_distance(clip, from) / sr_max(sr_dot(clip.normal, way), 1e-9f), -INFINITY));
        /* A lattice that spreads its values evenly over any small patch turns bands into a grain too fine to see. */
        out->jitter[i] = (float)(int32_t)(((uint32_t)x * 0xc13fa9a9U + (uint32_t)y * 0x91e10da5U) >> 8) * 0x1p-24f;
    }
}

/* False if every ray misses. */
SR_INLINE bool enter(const sr_volume *volume, const rays *restrict cast, float step, sr_ray_packet *restrict out)
{
    const float k = (float)volume->coarseness;
    const sr_vec offset = sr_vec_splat((k - 1) / 2), low = sr_madd(offset, sr_box_first(volume->medium.bounds), k),
                 high = sr_madd(offset, sr_box_last(volume->medium.bounds), k), origin = volume->origin,
                 per_voxel = volume->per_voxel, sun = volume->key.place;
    const sr_vec middle = sr_scale(sr_box_last(volume->fine.all), 0.5f);
    int any = 0;
    for (int i = 0; i < RAYS; i++) {
        const float per_depth = sr_length(SR_LANE(cast->way, i)) * per_voxel.x;
        const sr_vec eye = sr_mul(sr_sub(SR_LANE(cast->from, i), origin), per_voxel),
                     way = sr_scale(sr_mul(SR_LANE(cast->way, i), per_voxel), 1 / per_depth);
        /* Steps are counted from abreast of the box's middle, so they stay put as the smoke's bounds change. */
        const float abreast = sr_dot(sr_sub(middle, eye), way), back = 2 * sr_length(middle) + 8 * k;
        const sr_vec from = sr_madd(eye, way, abreast - back);
        const sr_ray_span span = sr_ray_within(low, high, from, way, 2 * back);
        const float start = sr_max(span.enter, cast->first[i] * per_depth - abreast + back);
        SR_SET_LANE(out->from, i, from);
        SR_SET_LANE(out->way, i, way);
        out->near[i] = sr_min(cast->near[i] * per_depth - abreast + back, span.leave);
        out->far[i] = sr_min(cast->far[i] * per_depth - abreast + back, span.leave);
        out->at[i] = (sr_floor(sr_min(start, 2 * back) / step - cast->jitter[i]) + 1 + cast->jitter[i]) * step;
        out->through[i] = 1;
        out->fuel[i] = 0;
        out->before[i] = step;
        out->phase[i] = sr_phase(sr_dot(sr_normalize(SR_LANE(cast->way, i)), sun));
        any |= out->at[i] - step / 2 < out->far[i];
    }
    return any;
}

/* False once no ray has further to go. */
SR_INLINE bool locate(const sr_volume *volume, sr_ray_packet *restrict self)
{
    const sr_lattice fine = volume->fine, coarse = volume->medium.lattice;
    const float per_cell = 1 / (float)volume->coarseness;
    const sr_vec low = sr_box_first(volume->medium.bounds), high = sr_box_last(volume->medium.bounds);
    int any = 0;
    for (int i = 0; i < RAYS; i++) {
        const sr_vec place = sr_madd(SR_LANE(self->from, i), SR_LANE(self->way, i), self->at[i]),
                     cell =
                         sr_vec_min(sr_vec_max(sr_madd(sr_vec_splat(per_cell / 2 - 0.5f), place, per_cell), low), high);
        const int going = (self->at[i] - self->before[i] / 2 < self->far[i]) & (self->through[i] > OPAQUE);
        sr_quadratic_points_set(&self->fine, i, &fine, place);
        sr_lattice_points_set(&self->coarse, i, &coarse, cell);
        self->cell[i] = sr_select_int(
            going,
            sr_lattice_index(&coarse, (int)(cell.x + 1.5f) - 1, (int)(cell.y + 1.5f) - 1, (int)(cell.z + 1.5f) - 1),
            INT32_MIN);
        any |= going;
    }
    return any;
}

/* A ray leaps from row to row, which the CPU cannot foresee. Neighbours read much the same cells, so each fetches one
 * of the nine rows that they will need a few steps on. */
SR_INLINE void find_lookahead(const sr_lattice *fine, const sr_ray_packet *restrict self, int *restrict ahead)
{
    const float cells = 5;
    for (int i = 0; i < RAYS; i++) {
        const sr_vec way = sr_scale(SR_LANE(self->way, i), cells);
        ahead[i] =
            sr_lattice_index(fine, sr_to_int(way.x), sr_to_int(way.y) + i % 3 - 1, sr_to_int(way.z) + i / 3 % 3 - 1);
    }
}

/* Lists the rays that meet anything, and counts them. */
SR_INLINE int read_matter(const sr_volume *volume, sr_ray_packet *restrict self, const int *ahead, int *restrict met)
{
    const sr_lattice fine = volume->fine;
    const uint8_t *clearances = volume->clearance;
    const sr_float4 *field = volume->matter;
    int near = 0, count = 0;
    for (int i = 0; i < RAYS; i++) {
        self->clearance[i] = self->cell[i] == INT32_MIN ? 2 : clearances[self->cell[i]];
        met[near] = i;
        near += self->clearance[i] < 2;
        ((sr_float4 *)self->matter)[i] = (sr_float4){0};
    }
    for (int n = 0; n < near; n++) {
        const int i = met[n];
        __builtin_prefetch(field + self->fine.index[i] + ahead[i]);
        const sr_float4 matter = ((sr_float4 *)self->matter)[i] = sr_triquadratic4(field, &fine, &self->fine, i);
        met[count] = i;
        count += !sr_float4_is_zero(matter) | (self->fuel[i] > 0);
    }
    return count;
}

SR_INLINE void read_light(const sr_volume *volume, sr_ray_packet *restrict self, const int *met, int count)
{
    const sr_lattice fine = volume->fine, coarse = volume->medium.lattice;
    const sr_vec way = sr_normalize(sr_mul(volume->key.place, volume->per_voxel));
    const sr_float4 *field = volume->matter;
    const float thin = volume->key.sun ? sr_thinnest_tapped(volume) : INFINITY;
    for (int tap = 0; tap < 2; tap++)
        sr_ray_packet_offset(self, &fine, sr_scale(way, sr_tap_distance(volume, tap)), &self->toward[tap]);
    for (int n = 0; n < count; n++) {
        const int i = met[n];
        const sr_float4 matter = ((const sr_float4 *)self->matter)[i];
        ((sr_float4 *)self->light)[i] = sr_trilinear4(volume->light, &coarse, sr_lattice_points_get(&self->coarse, i));
        const bool thick = matter[SR_SOOT] + matter[SR_SMOKE] > thin;
        for (int tap = 0; tap < 2; tap++) {
            const sr_float4 found =
                thick ? sr_trilinear4(field, &fine, sr_lattice_points_get(&self->toward[tap], i)) : matter;
            self->taps[tap][i] = found[SR_SOOT] + found[SR_SMOKE];
        }
        if (volume->tint)
            ((sr_float4 *)self->tint)[i] = sr_triquadratic4(volume->tint, &fine, &self->fine, i);
    }
}

/* Read at once, or the compiler leaves the loop's last vector to scalar code. */
#define FOUR_AT(numbers, i)                                                                        \
    {                                                                                              \
        (numbers)[4 * (i)], (numbers)[4 * (i) + 1], (numbers)[4 * (i) + 2], (numbers)[4 * (i) + 3] \
    }

SR_INLINE void shade(const sr_volume *volume, const sr_gas_optics *given, float step, sr_ray_packet *restrict self,
                     pictures *restrict sum)
{
    const sr_gas_optics optics = *given;
    const sr_vec key = volume->key.light;
    const float near_length = sr_tap_length(volume, 0), far_length = sr_tap_length(volume, 1);
    for (ptrdiff_t i = 0; i < RAYS; i++) {
        const float matter[4] = FOUR_AT(self->matter, i), light[4] = FOUR_AT(self->light, i),
                    tint[4] = FOUR_AT(self->tint, i);
        const float fuel = matter[SR_FUEL], heat = matter[SR_HEAT];
        const sr_gas_sample own =
            sr_gas_sample_of(&optics, sr_flame_between(self->fuel[i], fuel), heat, matter[SR_SOOT], matter[SR_SMOKE]);
        self->fuel[i] = fuel;
        const float showing = sqrtf(self->through[i]) *
                              (optics.density * (matter[SR_SOOT] + matter[SR_SMOKE]) * (1 + 2 * sr_min(heat, 1)) +
                               sr_min(8 * fuel, 1) * sr_min(optics.flame, 0.3f));
        const int overshot = (showing * self->before[i] > OVERSHOOT) & (self->before[i] > 1.5f * SHORTEST * step);
        self->after[i] = sr_select(overshot, -self->before[i], step * sr_max(1 / (1 + SHORTENING * showing), SHORTEST));

        const float near = self->taps[0][i], far = self->taps[1][i];
        const float unshaded = sr_exp(-near * sr_gas_density(&optics, near) * near_length -
                                      far * sr_gas_density(&optics, far) * far_length);
        const sr_vec arriving = sr_madd(sr_scale(sr_vec_of(light), 0.55f + 0.45f * unshaded), key,
                                        light[3] * unshaded * self->phase[i]),
                     smoke = sr_mul(optics.smoke, sr_scale(sr_vec_of(tint), 1 / sr_max(tint[3], 1e-9f))),
                     scattering =
                         sr_madd(sr_scale(optics.soot, own.soot), sr_vec_min(smoke, sr_vec_splat(1)), own.smoke),
                     lit = sr_mul(scattering, arriving),
                     fire = sr_scale(sr_heat_color(&optics, own.heat), own.emission);

        const float start = self->at[i] - self->before[i] / 2,
                    length = sr_select(self->through[i] > OPAQUE,
                                       sr_clamp(self->far[i] - start, 0, (self->before[i] + self->after[i]) / 2), 0);
        const float depth = own.extinction * length, kept = sr_exp(-depth);
        const float seen = self->through[i] * length *
                           sr_select(depth > 1e-3f, (1 - kept) / sr_max(depth, 1e-3f), 1 - depth / 2),
                    nearer = sr_clamp((self->near[i] - start) / sr_max(length, 1e-9f), 0, 1);
        const float added[CHANNELS] = {lit.x, lit.y, lit.z, own.extinction, fire.x, fire.y, fire.z};
        for (int channel = 0; channel < CHANNELS; channel++) {
            sum->far[channel][i] += added[channel] * seen;
            sum->near[channel][i] += added[channel] * seen * nearer;
        }
        self->through[i] *= kept;
    }
}

SR_INLINE void add_fire(const sr_gas_optics *given, sr_hue hue, sr_ray_lanes *picture)
{
    const sr_gas_optics optics = *given;
    const float film = optics.film;
    for (int i = 0; i < RAYS; i++) {
        const sr_vec linear = SR_LANE(picture + FIRE, i);
        const float all = sr_light_weight(linear);
        const sr_vec fire = sr_madd(
            sr_scale(linear, 1 - film),
            (sr_vec){sr_fire_on_film(linear.x, all), sr_fire_on_film(linear.y, all), sr_fire_on_film(linear.z, all)},
            film);
        SR_SET_LANE(picture, i, sr_add(SR_LANE(picture, i), fire));
        picture[ALPHA][i] = sr_lerp(picture[ALPHA][i], 1, sr_fire_opacity(&optics, sr_vec_extent(fire)));
        SR_SET_LANE(picture + FIRE, i, fire);
    }
    if (hue.turns > 0)
        sr_hue_whiten_flame(hue, SR_CHANNELS(picture + FIRE), SR_CHANNELS(picture), RAYS);
}

SR_INLINE void march_volume(const sr_volume *volume, const sr_shot *shot, float step, sr_ray_packet *restrict self,
                            pictures *restrict sum)
{
    const float k = (float)volume->coarseness;
    const sr_aov aov = shot->scene->aov;
    const sr_gas_optics optics = sr_aov_optics(volume->optics, aov);
    int met[RAYS + 1], ahead[RAYS];
    find_lookahead(&volume->fine, self, ahead);
    for (int i = 0; i < 4 * RAYS; i++)
        self->light[i] = self->taps[i / RAYS % 2][i % RAYS] = 0, self->tint[i] = 1;
    while (locate(volume, self)) {
        const int count = read_matter(volume, self, ahead, met);
        if (count && aov == SR_BEAUTY)
            read_light(volume, self, met, count);
        else if (count && sr_aov_is_data(aov))
            sr_march_read_values(volume, shot, self, met, count);
        if (count)
            shade(volume, &optics, step, self, sum);
        for (int i = 0; i < RAYS; i++) {
            const float skipped = step * (float)(int)(((float)(self->clearance[i] - 1) * k - 1) / step);
            const float after = sr_select(count > 0, self->after[i], step);
            self->before[i] = sr_select(after < 0, after / -3, after);
            self->at[i] += sr_select(after < 0, after + self->before[i], sr_max(skipped, after));
        }
    }
    /* What is left of a ray that was ended early would let a bright background through. */
    for (int i = 0; i < RAYS; i++) {
        const float gain = sr_select(sum->far[ALPHA][i] > 1 - OPAQUE, 1 / sr_max(sum->far[ALPHA][i], 0.5f), 1);
        for (int channel = 0; channel < CHANNELS; channel++)
            sum->far[channel][i] *= gain, sum->near[channel][i] *= gain;
    }
    add_fire(&optics, shot->hue, sum->far);
    add_fire(&optics, shot->hue, sum->near);
}

/* The fog in front of a volume is taken as that in front of its middle. */
static float fog_before(const sr_volume *volume, const sr_shot *shot)
{
    const sr_vec middle = volume->middle;
    float through = 1;
    if (shot->air && shot->air->density > 0)
        sr_atmosphere_transmittance(shot->air, shot, (const float *[]){&middle.x, &middle.y, &middle.z}, 1, &through);
    return 1 - through;
}

SR_INLINE void add_picture(sr_ray_lanes *restrict group, const sr_ray_lanes *restrict own, float weight, sr_vec fog,
                           float fogged)
{
    for (int i = 0; i < RAYS; i++) {
        SR_SET_LANE(group, i,
                    sr_madd(SR_LANE(group, i), sr_madd(sr_scale(SR_LANE(own, i), 1 - fogged), fog, fogged * own[3][i]),
                            weight));
        group[3][i] += own[3][i] * weight;
    }
}

SR_INLINE void put_over(const sr_layer *layer, sr_rect rect, const sr_ray_lanes *group)
{
    for (int y = rect.y0; y < rect.y1; y++)
        for (int x = rect.x0; x < rect.x1; x++) {
            const int i = (y - rect.y0) * SIDE + x - rect.x0;
            sr_rgba *pixel = sr_layer_at(layer, x, y);
            *pixel = (sr_rgba){group[0][i], group[1][i], group[2][i], group[3][i]} + *pixel * (1 - group[3][i]);
        }
}

SR_KERNEL(march_packet, (const marching *work, sr_rect rect), (work, rect))
{
    static const float steps[] = {[SR_DRAFT] = 2.4f, [SR_NORMAL] = 1.5f, [SR_REFERENCE] = 0.6f};
    const sr_shot *shot = work->shot;
    /* Six-way maps have no thin flames to find, and steps shorten in thick smoke anyway. */
    const float step = steps[sr_aov_is_six_way(shot->scene->aov) ? SR_DRAFT : shot->settings.quality];
    rays cast;
    sr_ray_packet self;
    pictures group;
    bool any = false;
    cast_rays(work, rect.x0, rect.y0, &cast);
    for (size_t i = 0; i < shot->volumes->count; i++) {
        const sr_volume *volume = shot->volumes->all.items[i];
        if (enter(volume, &cast, step, &self)) {
            pictures own = {0};
            march_volume(volume, shot, step, &self, &own);
            const float fogged = fog_before(volume, shot);
            const sr_vec fog = shot->air ? shot->air->fog : (sr_vec){0, 0, 0};
            if (!any)
                group = (pictures){0};
            any = true;
            add_picture(group.far, (const sr_ray_lanes *)own.far, volume->medium.weight, fog, fogged);
            add_picture(group.near, (const sr_ray_lanes *)own.near, volume->medium.weight, fog, fogged);
        }
        if (!any || (i + 1 < shot->volumes->count && sr_volumes_dissolve(volume, shot->volumes->all.items[i + 1])))
            continue;
        put_over(work->far, rect, (const sr_ray_lanes *)group.far);
        if (work->ends.ranges)
            put_over(work->near, rect, (const sr_ray_lanes *)group.near);
        any = false;
    }
}

static void march_band(void *context, size_t item, int worker)
{
    (void)worker;
    const marching *work = context;
    const sr_rect all = work->far->rect;
    const int top = all.y0 + (int)item * HEIGHT;
    const sr_rect band = sr_rect_meet((sr_rect){all.x0, top, all.x1, top + HEIGHT}, all);
    for (int i = 0; i < 1 + (work->ends.ranges != NULL); i++) {
        const sr_layer part = sr_layer_part(i ? work->near : work->far, band);
        sr_layer_fill(&part, (sr_rgba){0});
    }
    for (int x = band.x0; x < band.x1; x += SIDE) {
        const sr_rect rect = sr_rect_meet((sr_rect){x, top, x + SIDE, top + HEIGHT}, band);
        if (sr_shot_shows(work->shot, sr_layer_reach(rect, work->level)))
            march_packet(work, rect);
    }
}

void sr_march(const sr_shot *shot, int level, sr_ray_ends ends, const sr_layer *far, const sr_layer *near,
              sr_pool *pool)
{
    sr_pool_for(pool, (size_t)(far->rect.y1 - far->rect.y0 + HEIGHT - 1) / HEIGHT, march_band,
                &(marching){shot, level, ends, far, near});
}
