#include "draw/volume/march_aov.h"

#include "draw/aov/aov_values.h"

/* Flames have data as far as they hide what is behind them. */
#define FLAME_COVER 1.2f
/* The share of a sun's light that comes round small billows. */
#define UNTAPPED 0.08f

sr_gas_optics sr_aov_optics(sr_gas_optics optics, sr_aov aov)
{
    if (!sr_aov_is_data(aov))
        return optics;
    const bool lit = sr_aov_is_six_way(aov);
    return (sr_gas_optics){lit ? optics.density : 1, lit ? optics.edge : 0, .smoke = {1, 1, 1}, .soot = {1, 1, 1}};
}

SR_INLINE sr_vec sample_place(const sr_ray_packet *self, int i)
{
    return sr_madd(SR_LANE(self->from, i), SR_LANE(self->way, i), self->at[i]);
}

SR_INLINE sr_vec in_scene(const sr_volume *volume, sr_vec place)
{
    return sr_add(volume->origin, sr_vec_div(place, volume->per_voxel));
}

SR_INLINE void set_light(sr_ray_packet *self, ptrdiff_t i, sr_vec value)
{
    self->light[4 * i] = value.x, self->light[4 * i + 1] = value.y, self->light[4 * i + 2] = value.z;
}

/* The soot and smoke so far from each sample. It is left alone for rays that are not listed. */
SR_INLINE void read_beside(const sr_volume *volume, sr_ray_packet *self, sr_vec offset, bool with_fuel, const int *met,
                           int count, float *restrict amount)
{
    const sr_lattice fine = volume->fine;
    sr_ray_packet_offset(self, &fine, offset, self->toward);
    for (int n = 0; n < count; n++) {
        const sr_float4 found = sr_trilinear4(volume->matter, &fine, sr_lattice_points_get(self->toward, met[n]));
        amount[met[n]] = found[SR_SOOT] + found[SR_SMOKE] + (with_fuel ? found[SR_FUEL] : 0);
    }
}

SR_INLINE void read_six_way(const sr_volume *volume, const sr_aov_view *seen, sr_ray_packet *self, const int *met,
                            int count)
{
    const sr_gas_optics optics = volume->optics;
    const sr_lattice coarse = volume->medium.lattice;
    const float thin = sr_thinnest_tapped(volume);
    _Alignas(64) sr_ray_lanes own = {0};
    int thick[SR_RAYS + 1], thick_count = 0;
    for (int n = 0; n < count; n++) {
        const int i = thick[thick_count] = met[n];
        ((sr_float4 *)self->light)[i] = sr_trilinear4(volume->light, &coarse, sr_lattice_points_get(&self->coarse, i));
        own[i] = self->matter[4 * i + SR_SOOT] + self->matter[4 * i + SR_SMOKE];
        thick_count += own[i] > thin;
    }
    for (int channel = 0; channel < 3; channel++) {
        const sr_vec axis = {channel == 0, channel == 1, channel == 2},
                     sun = sr_normalize(sr_mul(sr_rotate(seen->view.axes, sr_mul(sr_six_way_signs(seen->aov), axis)),
                                               volume->per_voxel));
        _Alignas(64) sr_ray_lanes depth = {0}, found;
        for (int tap = 0; tap < (thick_count ? 2 : 0); tap++) {
            memcpy(found, own, sizeof own);
            read_beside(volume, self, sr_scale(sun, sr_tap_distance(volume, tap)), false, thick, thick_count, found);
            for (int i = 0; i < SR_RAYS; i++)
                depth[i] += found[i] * sr_gas_density(&optics, found[i]) * sr_tap_length(volume, tap);
        }
        for (int i = 0; i < SR_RAYS; i++)
            found[i] = sr_lerp(sr_exp(-depth[i]), 1, UNTAPPED) * sr_phase(sr_dot(SR_LANE(self->way, i), sun));
        for (int n = 0; n < count; n++)
            self->light[4 * met[n] + channel] *= found[met[n]];
    }
}

SR_INLINE void read_motion(const sr_volume *volume, const sr_aov_view *seen, sr_ray_packet *self, const int *met,
                           int count)
{
    const sr_fluid *fluid = volume->fluid;
    const sr_lattice cells = fluid->cells;
    const float detail = (float)volume->detail;
    const sr_vec wind = fluid->wind,
                 unit =
                     sr_vec_div(sr_vec_splat(detail * volume->steps_a_second * seen->frame_seconds), volume->per_voxel);
    for (int i = 0; i < SR_RAYS; i++)
        sr_lattice_points_set(self->toward, i, &cells,
                              sr_madd(sr_vec_splat(0.5f / detail - 0.5f), sample_place(self, i), 1 / detail));
    _Alignas(64) sr_float4 flow[SR_RAYS] = {0};
    for (int n = 0; n < count; n++)
        flow[met[n]] = sr_trilinear4(fluid->flow, &cells, sr_lattice_points_get(self->toward, met[n]));
    for (ptrdiff_t i = 0; i < SR_RAYS; i++)
        set_light(self, i,
                  sr_aov_motion(seen, in_scene(volume, sample_place(self, (int)i)),
                                sr_mul(sr_add(sr_padded_vec((const float *)flow + 4 * i), wind), unit)));
}

/* Down the slope of the matter. */
SR_INLINE void read_normal(const sr_volume *volume, const sr_aov_view *seen, sr_ray_packet *self, const int *met,
                           int count)
{
    static const sr_vec sides[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    _Alignas(64) sr_ray_lanes slope[3] = {0}, found = {0};
    for (size_t k = 0; k < SR_COUNT(sides); k++) {
        read_beside(volume, self, sides[k], true, met, count, found);
        for (int i = 0; i < SR_RAYS; i++)
            SR_SET_LANE(slope, i, sr_madd(SR_LANE(slope, i), sides[k], -found[i]));
    }
    for (int i = 0; i < SR_RAYS; i++) {
        const sr_vec way = sr_normalize(sr_unrotate(seen->view.axes, sr_mul(SR_LANE(slope, i), volume->per_voxel)));
        /* The far side of a thin cloud would cancel its near side. */
        set_light(self, i, sr_aov_normal((sr_vec){way.x, way.y, -fabsf(way.z)}));
    }
}

SR_PUBLIC_KERNEL(sr_march_read_values,
                 (const sr_volume *volume, const sr_shot *shot, sr_ray_packet *restrict packet, const int *met,
                  int count),
                 (volume, shot, packet, met, count))
{
    const sr_aov_view seen = sr_aov_view_of(shot);
    if (sr_aov_is_six_way(seen.aov)) {
        read_six_way(volume, &seen, packet, met, count);
        return;
    }
    if (seen.aov == SR_AOV_MOTION)
        read_motion(volume, &seen, packet, met, count);
    else if (seen.aov == SR_AOV_NORMAL)
        read_normal(volume, &seen, packet, met, count);
    else
        for (int i = 0; i < SR_RAYS; i++)
            set_light(packet, i, sr_aov_depth(&seen, in_scene(volume, sample_place(packet, i))));
    const sr_gas_optics optics = volume->optics;
    for (ptrdiff_t i = 0; i < SR_RAYS; i++) {
        float *matter = packet->matter + 4 * i;
        const sr_gas_sample own = sr_gas_sample_of(&optics, sr_flame_between(packet->fuel[i], matter[SR_FUEL]),
                                                   matter[SR_HEAT], matter[SR_SOOT], matter[SR_SMOKE]);
        matter[SR_HEAT] = matter[SR_SOOT] = 0;
        matter[SR_SMOKE] = own.extinction + FLAME_COVER * own.emission;
    }
}
