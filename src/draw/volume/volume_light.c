#include "draw/volume/volume_light.h"

/* The shares of a lamp's light that come straight, and that come after scattering many times. */
#define DIRECT 1.15f
#define DIFFUSED 0.15f
/* What a fire's light within its own smoke comes to. */
#define OWN_FIRELIGHT 0.8f
/* The most of the sky that a cell hides from itself, which darkens the folds between billows. */
#define CREVICE 0.8f
#define USUAL_HEAT 0.75f

/* The lamps whose way through the smoke is followed: those with shadows, in their order, then the first of the rest. */
typedef struct {
    const sr_lamp *lamps[SR_MAX_SHADOWS];
    int count;
} swept_lamps;

typedef struct {
    const sr_volumes *volumes;
    const sr_lighting *lighting;
    swept_lamps swept;
    sr_volume *volume;
    sr_lamp lamps[2 * SR_MAX_LAMPS]; /* the rest */
    int lamp_count;
    bool six_way; /* each sun has a channel, and the march gives it what a key light gets */
} lighting_job;

sr_lighting sr_volume_default_lighting(const sr_view *view)
{
    const sr_vec toward = sr_rotate(view->axes, sr_normalize((sr_vec){-0.62f, -0.68f, -0.4f}));
    /* Together they light white smoke to white. Any brighter, and it would count as light in a transparent clip. */
    return (sr_lighting){{0.24f, 0.24f, 0.24f}, {{true, toward, {0.66f, 0.66f, 0.66f}}}, 1, .exact_count = 1};
}

static swept_lamps choose_lamps(const sr_lighting *lighting)
{
    swept_lamps swept = {0};
    for (int turn = 0; turn < 2; turn++)
        for (int i = 0; i < lighting->exact_count && swept.count < SR_MAX_SHADOWS; i++)
            if ((lighting->lamps[i].shadow == 0) == turn)
                swept.lamps[swept.count++] = &lighting->lamps[i];
    return swept;
}

static void sweep(void *context, size_t item, int worker)
{
    (void)worker;
    const lighting_job *work = context;
    const sr_volume *volume = work->volumes->all.items[item / (size_t)work->swept.count];
    const size_t slot = item % (size_t)work->swept.count;
    sr_medium_sweep(&volume->medium, work->swept.lamps[slot], volume->reached[slot]);
}

void sr_volumes_cast(const sr_volumes *volumes, const sr_lighting *lighting, sr_shadow *shadows, sr_pool *pool)
{
    lighting_job work = {volumes, lighting, choose_lamps(lighting)};
    sr_pool_for(pool, volumes->count * (size_t)work.swept.count, sweep, &work);
    for (size_t i = 0; i < volumes->count; i++)
        for (int slot = 0; slot < lighting->shadow_count; slot++)
            SR_PUSH(shadows[slot].media,
                    (sr_medium_shadow){&volumes->all.items[i]->medium, volumes->all.items[i]->reached[slot]});
}

typedef struct {
    _Alignas(64) sr_lanes place[3], diffuse[3], key;
    int x, y, z, count;
} lit_row;

SR_INLINE float falloff(const sr_lamp *lamp, sr_vec place, float cell)
{
    const sr_vec way = sr_sub(lamp->place, place);
    return sr_select(lamp->sun, 1, 1 / (sr_dot(way, way) + lamp->radius * lamp->radius + cell * cell));
}

/* Read a little toward the lamp, so that a cell at the surface does not lie in its own shadow. */
SR_INLINE void add_swept(const lighting_job *work, int slot, bool is_key, lit_row *restrict own)
{
    const sr_volume *volume = work->volume;
    const sr_medium medium = volume->medium;
    const sr_lamp lamp = *work->swept.lamps[slot];
    const sr_shadow *shadow = sr_lighting_shadow(work->lighting, &lamp);
    const sr_vec low = sr_box_first(medium.bounds), high = sr_box_last(medium.bounds);
    const float point = !lamp.sun, reach = is_key || work->six_way ? 1.5f : 1, share = work->six_way ? 1 : 0.6f;
    const int count = own->count;
    _Alignas(64) sr_lanes lit, root;
    sr_lattice_points points;
    for (int i = 0; i < count; i++) {
        const sr_vec way = sr_normalize(sr_mul(sr_madd(lamp.place, SR_LANE(own->place, i), -point), medium.per_cell));
        const sr_vec at = sr_madd((sr_vec){(float)(own->x + i), (float)own->y, (float)own->z}, way, reach);
        sr_lattice_points_set(&points, i, &medium.lattice, sr_vec_min(sr_vec_max(at, low), high));
        lit[i] = 1;
    }
    for (int i = 0; i < count; i++)
        root[i] = sr_trilinear(volume->reached[slot], &medium.lattice, sr_lattice_points_get(&points, i));
    if (shadow)
        sr_shadow_find(
            shadow,
            &(sr_receivers){
                {own->place[0], own->place[1], own->place[2]}, count, .scattered = DIFFUSED, .own = &volume->medium},
            lit);
    for (int i = 0; i < count; i++) {
        const float arriving = lit[i] * falloff(&lamp, SR_LANE(own->place, i), 1 / medium.per_cell.x),
                    direct = DIRECT * (root[i] * root[i]) * (root[i] * root[i]) * arriving;
        own->key[i] += sr_select(is_key, direct, 0);
        SR_SET_LANE(own->diffuse, i,
                    sr_madd(SR_LANE(own->diffuse, i), lamp.light,
                            DIFFUSED * root[i] * arriving + sr_select(is_key, 0, share * direct)));
    }
}

SR_INLINE void light_row(const lighting_job *work, lit_row *restrict own)
{
    const sr_volume *volume = work->volume;
    const sr_medium medium = volume->medium;
    const sr_vec ambient = work->lighting->ambient,
                 fire = sr_scale(sr_heat_color(&volume->optics, USUAL_HEAT),
                                 work->six_way ? 0 : OWN_FIRELIGHT * volume->optics.light);
    _Alignas(64) float around[4 * SR_BLOCK];
    const float *depth = medium.depth + sr_lattice_index(&medium.lattice, own->x, own->y, own->z);
    sr_indirect_row(&volume->indirect, own->x, own->y, own->z, own->count, (sr_float4 *)around);
    for (int i = 0; i < own->count; i++) {
        SR_SET_LANE(own->place, i,
                    sr_add(medium.origin,
                           sr_vec_div((sr_vec){(float)(own->x + i), (float)own->y, (float)own->z}, medium.per_cell)));
        SR_SET_LANE(own->diffuse, i, ambient);
        own->key[i] = 0;
    }
    for (int k = 0; k < work->lamp_count; k++) {
        const sr_lamp lamp = work->lamps[k];
        for (int i = 0; i < own->count; i++)
            SR_SET_LANE(own->diffuse, i,
                        sr_madd(SR_LANE(own->diffuse, i), lamp.light,
                                0.7f * falloff(&lamp, SR_LANE(own->place, i), 1 / medium.per_cell.x)));
    }
    for (ptrdiff_t i = 0; i < own->count; i++)
        SR_SET_LANE(own->diffuse, i,
                    sr_madd(sr_scale(SR_LANE(own->diffuse, i),
                                     around[4 * i + SR_OPENNESS] * (1 - CREVICE * depth[i] / (depth[i] + 1.5f))),
                            fire, around[4 * i + SR_FIRELIGHT]));
    for (int slot = 0, keyed = work->six_way; slot < work->swept.count; keyed |= work->swept.lamps[slot++]->sun)
        add_swept(work, slot, !keyed && work->swept.lamps[slot]->sun, own);
    float *restrict out = (float *)(volume->light + sr_lattice_index(&medium.lattice, own->x, own->y, own->z));
    for (ptrdiff_t i = 0; i < own->count; i++) {
        for (int channel = 0; channel < 3; channel++)
            out[4 * i + channel] = sr_min(own->diffuse[channel][i], 1e6f);
        out[4 * i + 3] = own->key[i];
    }
}

/* Only the cells that a ray's sample of any matter can read. */
SR_KERNEL(light_slab, (void *context, size_t item, int worker), (context, item, worker))
{
    (void)worker;
    const lighting_job *work = context;
    const sr_medium *medium = &work->volume->medium;
    const sr_box box = sr_box_grown(medium->bounds, 1);
    lit_row own;
    own.y = box.low[1] + (int)item;
    for (own.z = box.low[2]; own.z < box.high[2]; own.z++) {
        const uint8_t *clearance = work->volume->clearance + sr_lattice_index(&medium->lattice, 0, own.y, own.z);
        int past = box.high[0];
        for (own.x = box.low[0]; own.x < past && clearance[own.x] > 2;)
            own.x++;
        while (past > own.x && clearance[past - 1] > 2)
            past--;
        for (; own.x < past; own.x += own.count) {
            own.count = sr_min_int(past - own.x, SR_BLOCK);
            light_row(work, &own);
        }
    }
}

static sr_lamp whole_fire(const sr_volume *volume)
{
    sr_lamp lamp = {0};
    float spread = 0;
    for (const sr_cluster *fire = volume->fires; fire < volume->fires + volume->fire_count; fire++) {
        lamp.light = sr_add(lamp.light, fire->light);
        const float share = sr_light_weight(fire->light) / sr_light_weight(lamp.light);
        const sr_vec gap = sr_sub(fire->place, lamp.place);
        spread = sr_lerp(spread, fire->spread, share) + share * (1 - share) * sr_dot(gap, gap);
        lamp.place = sr_madd(lamp.place, gap, share);
    }
    lamp.radius = sqrtf(spread);
    return lamp;
}

static void list_other_lamps(lighting_job *work)
{
    work->lamp_count = 0;
    for (const sr_lamp *lamp = work->lighting->lamps; lamp < work->lighting->lamps + work->lighting->lamp_count;
         lamp++) {
        bool swept = false;
        for (int slot = 0; slot < work->swept.count; slot++)
            swept = swept || work->swept.lamps[slot] == lamp;
        if (!swept)
            work->lamps[work->lamp_count++] = *lamp;
    }
    for (size_t i = 0; !work->six_way && i < work->volumes->count && work->lamp_count < (int)SR_COUNT(work->lamps);
         i++) {
        const sr_volume *other = work->volumes->all.items[i];
        if (other->fire_count && other != work->volume && !sr_volumes_dissolve(other, work->volume))
            work->lamps[work->lamp_count++] = whole_fire(other);
    }
}

void sr_volumes_light(const sr_volumes *volumes, const sr_lighting *lighting, bool six_way, sr_pool *pool)
{
    lighting_job work = {volumes, lighting, choose_lamps(lighting), .six_way = six_way};
    for (size_t i = 0; i < volumes->count; i++) {
        sr_volume *volume = work.volume = volumes->all.items[i];
        volume->key = (sr_lamp){0};
        for (int slot = work.swept.count; slot-- > 0;)
            volume->key = work.swept.lamps[slot]->sun ? *work.swept.lamps[slot] : volume->key;
        list_other_lamps(&work);
        sr_pool_for(pool, (size_t)(volume->medium.bounds.high[1] - volume->medium.bounds.low[1]) + 2, light_slab,
                    &work);
    }
}
