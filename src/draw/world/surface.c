/* Textures on objects: images, rock and grass. */
#include "draw/world/rock_texture.h"
#include "draw/world/shading.h"

typedef struct {
    _Alignas(64) sr_lanes u, v, density; /* `density` is repeats a pixel */
} lookups;

/* Adds each lane's share of one of its mip levels. */
SR_INLINE void add_level(const sr_texture *texture, const lookups *restrict at, const int *restrict level,
                         const float *restrict share, int from, int past, sr_rgba *restrict sums)
{
    const int full_width = texture->mips[0].width, full_height = texture->mips[0].height;
    for (int first = from; first < past; first += SR_LANE_STEP) {
        int corner[SR_LANE_STEP], right[SR_LANE_STEP], below[SR_LANE_STEP], used = 0;
        float across[SR_LANE_STEP], down[SR_LANE_STEP];
        for (int i = 0; i < SR_LANE_STEP; i++)
            used |= share[first + i] > 0;
        if (!used)
            continue;
        for (int i = 0; i < SR_LANE_STEP; i++) {
            const int width = sr_max_int(full_width >> level[first + i], 1),
                      height = sr_max_int(full_height >> level[first + i], 1);
            const float x = at->u[first + i] * (float)width + 0.5f, y = at->v[first + i] * (float)height + 0.5f;
            const int column = (int)x, row = (int)y, left = (column ? column : width) - 1,
                      top = (row ? row : height) - 1;
            corner[i] = top * width + left;
            right[i] = (column < width ? column : 0) - left;
            below[i] = ((row < height ? row : 0) - top) * width;
            across[i] = x - (float)column;
            down[i] = y - (float)row;
        }
        for (int i = 0; i < SR_LANE_STEP; i++) {
            const sr_rgba *a = (const sr_rgba *)texture->mips[level[first + i]].rgba + corner[i], *b = a + below[i];
            const sr_rgba upper = *a + (a[right[i]] - *a) * across[i], lower = *b + (b[right[i]] - *b) * across[i];
            sums[first + i] += (upper + (lower - upper) * down[i]) * share[first + i];
        }
    }
}

/* Within 0.05, since a float's bits are nearly its logarithm. */
SR_INLINE float rough_log2(float positive)
{
    return (float)(int32_t)sr_bits(positive) * 0x1p-23f - 126.957f;
}

/* Fills the lanes from `first` up to `past`. Mip levels blend only over the middle of their range, which saves reads.
 * The stone is so grainy that its pixels can take turns between the two instead. */
SR_KERNEL(look_up,
          (const sr_fragments *restrict self, const sr_texture *texture, lookups *restrict at, int first, int past,
           sr_lanes *restrict out),
          (self, texture, at, first, past, out))
{
    const float side = 0.85f * sqrtf((float)texture->mips[0].width * (float)texture->mips[0].height),
                last = (float)(texture->mip_count - 1);
    for (int i = first; i < past; i++) {
        at->u[i] = sr_past_whole(at->u[i]);
        at->v[i] = sr_past_whole(at->v[i]);
    }
    if (!texture->mips[0].rgba) {
        sr_lanes level;
        for (int i = first; i < past; i++) {
            const float turn = (float)((3 * (int)self->x[i] + 2 * (int)self->y[i]) & 7);
            level[i] = sr_clamp(rough_log2(at->density[i] * side) + 0.4f + 0.2f / 7 * turn, 0, last);
        }
        sr_stone_read(at->u, at->v, level, first, past, out);
        return;
    }
    int levels[2][SR_BLOCK] = {0};
    sr_lanes shares[2] = {0};
    for (int i = first; i < past; i++) {
        const float wanted = sr_clamp(rough_log2(at->density[i] * side), 0, last), whole = (float)(int)wanted;
        const float held = whole + sr_clamp((wanted - whole) * 5 - 2, 0, 1);
        levels[0][i] = (int)held;
        levels[1][i] = (int)sr_min(held + 1, last);
        shares[1][i] = held - (float)levels[0][i];
        shares[0][i] = 1 - shares[1][i];
        at->u[i] = sr_clamp(at->u[i] + (at->u[i] < 0 ? 1.0f : 0.0f), 0, 1);
        at->v[i] = sr_clamp(at->v[i] + (at->v[i] < 0 ? 1.0f : 0.0f), 0, 1);
    }
    _Alignas(64) float texels[SR_BLOCK * 4];
    memset(texels + (ptrdiff_t)first * 4, 0, (size_t)(past - first) * sizeof(sr_rgba));
    for (int i = 0; i < 2; i++)
        add_level(texture, at, levels[i], shares[i], first, past, (sr_rgba *)texels);
    for (int i = first; i < past; i++)
        for (int channel = 0; channel < 4; channel++)
            out[channel][i] = texels[i * 4 + channel];
}

/* Brings one coordinate to where look_up, which repeats and blends texels, gives what the map asks for. */
SR_INLINE void address(float *restrict at, const float *restrict density, int lanes, float size, float side,
                       sr_wrap wrap, bool nearest)
{
    /* The step from one texel to the next takes a pixel. */
    for (int i = 0; nearest && i < lanes; i++) {
        const float past = sr_past_whole(at[i] * size);
        at[i] += (sr_clamp(past / sr_clamp(density[i] * side, 1e-3f, 1), -0.5f, 0.5f) - past) / size;
    }
    /* Opposite borders must not mix, so it keeps half a texel of the coarsest level that is read from them. */
    for (int i = 0; wrap != SR_WRAP_REPEAT && i < lanes; i++) {
        const float reach = sr_max(0.5f - sr_max(0.8f * density[i] * side, 0.5f) / size, 0);
        at[i] = 0.5f + sr_clamp(sr_wrap_coordinate(wrap, at[i]) - 0.5f, -reach, reach);
    }
}

SR_PUBLIC_KERNEL(sr_fragments_sample,
                 (const sr_fragments *restrict self, const sr_evaluated_material *evaluated, int role,
                  sr_lanes *restrict texels),
                 (self, evaluated, role, texels))
{
    const sr_texture *texture = evaluated->textures[role];
    const sr_texture_map *map = evaluated->maps[role];
    const float width = (float)texture->mips[0].width, height = (float)texture->mips[0].height;
    const int lanes = self->lanes;
    lookups at;
    for (int i = 0; i < lanes; i++) {
        at.u[i] = self->uv[0][i] * self->weight[i];
        at.v[i] = self->uv[1][i] * self->weight[i];
        at.density[i] = self->uv_density[i] * self->width[i];
    }
    for (int axis = 0; axis < 2; axis++)
        address(axis ? at.v : at.u, at.density, lanes, axis ? height : width, sqrtf(width * height),
                evaluated->material->clamped ? SR_WRAP_CLAMP : map->wrap[axis], map->nearest);
    look_up(self, texture, &at, 0, lanes, texels);
}

/* Triplanar mapping: the texture is projected along the two of the object's axes that a surface faces most. */
typedef struct {
    _Alignas(64) sr_lanes place[3]; /* in the object's own space, in repeats */
    sr_lanes axes[2], second;       /* and the second one's share */
    sr_lanes tilt[3];               /* its slopes, in that space too */
} triplanar;

SR_INLINE sr_vec into_own(const sr_basis *own, bool turned, sr_vec way)
{
    return turned ? sr_unrotate(*own, way) : way;
}

SR_INLINE void choose_axes(triplanar *restrict mapped, const sr_fragments *restrict self,
                           const sr_evaluated_material *evaluated, bool turned)
{
    const sr_basis own = evaluated->rotation;
    const sr_vec origin = evaluated->origin;
    const float per_unit = 1 / evaluated->tile;
    for (int i = 0, lanes = self->lanes; i < lanes; i++) {
        const sr_vec normal = into_own(&own, turned, SR_LANE(self->normal, i)), square = sr_mul(normal, normal);
        const float high = sr_max(square.x, square.y), low = sr_min(square.x, square.y), most = sr_max(high, square.z),
                    middle = sr_max(low, sr_min(high, square.z)), least = sr_max(0.82f * most, sr_min(low, square.z));
        const float high_axis = square.x >= square.y ? 0 : 1, second = sr_max(middle - least, 0);
        mapped->axes[0][i] = square.z > high ? 2 : high_axis;
        mapped->axes[1][i] = square.z > high ? high_axis : square.z > low ? 2 : 1 - high_axis;
        mapped->second[i] = second / sr_max(most - least + second, 1e-9f);
        SR_SET_LANE(mapped->place, i,
                    into_own(&own, turned, sr_scale(sr_sub(SR_LANE(self->position, i), origin), per_unit)));
    }
}

SR_INLINE sr_vec tilt_along(float axis, float across, float down)
{
    return (sr_vec){axis == 0 ? 0 : across, axis == 1 ? 0 : -down, axis == 0 ? across : axis == 1 ? down : 0};
}

SR_INLINE void map_along(triplanar *restrict mapped, sr_lanes *restrict tones, const sr_fragments *restrict self,
                         const sr_evaluated_material *evaluated, int turn, int first, int past)
{
    const float per_unit = 1 / evaluated->tile;
    lookups at;
    _Alignas(64) sr_lanes texel[4];
    for (int i = first; i < past; i++) {
        const sr_vec place = SR_LANE(mapped->place, i);
        at.u[i] = (mapped->axes[turn][i] == 0 ? place.z : place.x) + 0.5f;
        at.v[i] = (mapped->axes[turn][i] == 1 ? place.z : -place.y) + 0.5f;
        at.density[i] = self->width[i] * per_unit;
    }
    look_up(self, evaluated->textures[SR_COLOR_MAP], &at, first, past, turn ? texel : tones);
    for (int i = first; turn == 0 && i < past; i++)
        SR_SET_LANE(mapped->tilt, i, tilt_along(mapped->axes[0][i], tones[1][i], tones[2][i]));
    for (int i = first; turn == 1 && i < past; i++) {
        const sr_vec tilt = SR_LANE(mapped->tilt, i);
        SR_SET_LANE(
            mapped->tilt, i,
            sr_madd(tilt, sr_sub(tilt_along(mapped->axes[1][i], texel[1][i], texel[2][i]), tilt), mapped->second[i]));
        for (int channel = 0; channel < 4; channel++)
            tones[channel][i] = sr_lerp(tones[channel][i], texel[channel][i], mapped->second[i]);
    }
}

SR_INLINE bool blends(const triplanar *mapped, int first)
{
    uint32_t any = 0;
#pragma GCC unroll 1
    for (int i = 0; i < SR_LANE_STEP; i++)
        any |= sr_bits((mapped->second + first)[i]);
    return any;
}

/* Leaves the tilt in the scene's space. */
SR_INLINE void map_triplanar(triplanar *restrict mapped, sr_lanes *restrict tones, const sr_fragments *restrict self,
                             const sr_evaluated_material *evaluated)
{
    const sr_basis own = evaluated->rotation;
    const int lanes = self->lanes;
    const bool turned = own.x.x < 1 || own.y.y < 1 || own.z.z < 1;
    if (turned)
        choose_axes(mapped, self, evaluated, true);
    else
        choose_axes(mapped, self, evaluated, false);
    map_along(mapped, tones, self, evaluated, 0, 0, lanes);
    for (int first = 0, past = 0; first < lanes; first = past += SR_LANE_STEP) {
        while (past < lanes && blends(mapped, past))
            past += SR_LANE_STEP;
        if (past > first)
            map_along(mapped, tones, self, evaluated, 1, first, sr_min_int(past, lanes));
    }
    for (int i = 0; turned && i < lanes; i++)
        SR_SET_LANE(mapped->tilt, i, sr_rotate(own, SR_LANE(mapped->tilt, i)));
}

/* Turns the stone's texels into the colours of rock and grass, and tilts the normals. */
SR_INLINE void weather(const triplanar *restrict mapped, sr_lanes *restrict tones, sr_fragments *restrict self,
                       const sr_evaluated_material *evaluated)
{
    const sr_material *material = evaluated->material;
    const int lanes = self->lanes;
    const float flattest = material->pattern == SR_GRASS ? -9 : material->moss > 0 ? 1.25f - (float)material->moss : 9;
    const float per_unit = 1 / evaluated->tile, up = evaluated->up;
    /* Broad patches hide that the texture repeats. Short chains of steps overlap better than one long one. */
    _Alignas(64) sr_lanes warps, patches, cover;
    for (int i = 0; i < lanes; i++)
        warps[i] = sr_rough_sin_turns(sr_dot(SR_LANE(mapped->place, i), (sr_vec){-0.11f, 0.41f, 0.23f}));
    for (int i = 0; i < lanes; i++)
        patches[i] = sr_rough_sin_turns(0.31f * mapped->place[0][i] + 0.27f * mapped->place[1][i] + 0.3f * warps[i]) *
                     (warps[i] / (1 + self->width[i] * (per_unit * 8)));
    for (int i = 0; i < lanes; i++) {
        tones[0][i] = sr_max(tones[0][i] + 0.05f * patches[i], 0.05f);
        tones[3][i] = sr_max(tones[3][i] + 0.1f * patches[i], 0.05f);
        cover[i] = sr_clamp(
            (up * (self->normal[1][i] + 0.25f * mapped->tilt[1][i]) + 0.9f * (tones[3][i] - tones[0][i]) - flattest) *
                    6 +
                0.5f,
            0, 1);
    }
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(self->normal, i,
                    sr_quick_unit(sr_madd(SR_LANE(self->normal, i), SR_LANE(mapped->tilt, i), 1 - 0.9f * cover[i])));
    for (int i = 0; i < lanes; i++) {
        const float patch = patches[i], tone = tones[0][i], lush = tones[3][i];
        const sr_vec rock =
            sr_scale((sr_vec){0.62f + 0.06f * patch, 0.56f, 0.5f - 0.06f * patch}, tone * (0.2f + tone));
        const sr_vec grass =
            sr_scale((sr_vec){0.08f + 0.3f * lush + 0.06f * patch, 0.38f, 0.05f}, lush * (0.1f + lush + 0.6f * tone));
        SR_SET_LANE(tones, i, sr_madd(rock, sr_sub(grass, rock), cover[i]));
    }
}

SR_KERNEL(map_by_place,
          (sr_fragments *restrict self, const sr_evaluated_material *evaluated, bool linear, sr_lanes *restrict tones),
          (self, evaluated, linear, tones))
{
    triplanar mapped;
    memset(mapped.second, 0, sizeof mapped.second);
    map_triplanar(&mapped, tones, self, evaluated);
    if (!evaluated->material->pattern)
        return;
    weather(&mapped, tones, self, evaluated);
    for (int channel = 0; !linear && channel < 3; channel++)
        for (int i = 0, lanes = self->lanes; i < lanes; i++)
            tones[channel][i] = sqrtf(tones[channel][i]);
}

void sr_fragments_texture(sr_fragments *fragments, const sr_evaluated_material *evaluated, bool linear, sr_lanes *tones)
{
    if (evaluated->tile > 0) {
        map_by_place(fragments, evaluated, linear, tones);
        return;
    }
    sr_fragments_sample(fragments, evaluated, SR_COLOR_MAP, tones);
    for (int channel = 1; evaluated->material->pattern && channel < 3; channel++)
        memcpy(tones[channel], tones[0], sizeof tones[0]);
}
