/* Textures on objects: images, rock and grass. */
#include "draw/world/fragments.h"
#include "draw/world/stone.h"

#include <string.h>

typedef struct {
    _Alignas(64) sr_lanes u, v, density, weight; /* `density` is repeats a pixel */
} lookups;

/* Adds each lane's share of one of its mip levels. */
SR_INLINE void add_level(const sr_texture *texture, const lookups *restrict at, const int *restrict level,
                         const float *restrict share, int lanes, sr_rgba *restrict sums)
{
    const int full_width = texture->mips[0].width, full_height = texture->mips[0].height;
    for (int first = 0; first < lanes; first += SR_LANE_STEP) {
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

/* Lanes with no weight are left 0. Mip levels blend only over the middle of their range, which saves reads. */
SR_KERNEL(look_up, (const sr_texture *texture, lookups *restrict at, int lanes, sr_lanes *restrict out),
          (texture, at, lanes, out))
{
    const float side = sqrtf((float)texture->mips[0].width * (float)texture->mips[0].height),
                last = (float)(texture->mip_count - 1);

    int levels[2][SR_BLOCK] = {0};
    sr_lanes shares[2] = {0};
    for (int i = 0; i < lanes; i++) {
        const float wanted = sr_clamp(rough_log2(at->density[i] * side * 0.85f), 0, last), whole = (float)(int)wanted;
        const float held = whole + sr_clamp((wanted - whole) * 5 - 2, 0, 1);
        levels[0][i] = (int)held;
        levels[1][i] = (int)sr_min(held + 1, last);
        shares[1][i] = (held - (float)levels[0][i]) * at->weight[i];
        shares[0][i] = at->weight[i] - shares[1][i];
        at->u[i] = sr_clamp(at->u[i] - sr_floor(at->u[i]), 0, 1);
        at->v[i] = sr_clamp(at->v[i] - sr_floor(at->v[i]), 0, 1);
    }
    if (!texture->mips[0].rgba) {
        memset(out, 0, 4 * sizeof *out);
        for (int i = 0; i < 2; i++)
            sr_stone_add_level(at->u, at->v, levels[i], shares[i], lanes, out);
        return;
    }
    _Alignas(64) float texels[SR_BLOCK * 4] = {0};
    for (int i = 0; i < 2; i++)
        add_level(texture, at, levels[i], shares[i], lanes, (sr_rgba *)texels);
    for (int i = 0; i < lanes; i++)
        for (int channel = 0; channel < 4; channel++)
            out[channel][i] = texels[i * 4 + channel];
}

/* By half a texel of the coarsest level that will be read. */
SR_INLINE void keep_inside(const sr_texture *texture, lookups *restrict at, int lanes)
{
    const float width = (float)texture->mips[0].width, height = (float)texture->mips[0].height,
                side = sqrtf(width * height);
    for (int i = 0; i < lanes; i++) {
        const float texels = sr_max(0.8f * at->density[i] * side, 0.5f);
        at->u[i] = 0.5f + sr_clamp(at->u[i] - 0.5f, sr_min(texels / width - 0.5f, 0), sr_max(0.5f - texels / width, 0));
        at->v[i] =
            0.5f + sr_clamp(at->v[i] - 0.5f, sr_min(texels / height - 0.5f, 0), sr_max(0.5f - texels / height, 0));
    }
}

SR_KERNEL(apply_by_uvs, (sr_fragments *restrict self, const sr_finish *finish), (self, finish))
{
    const int lanes = self->lanes;
    lookups at;
    sr_lanes texel[4];
    for (int i = 0; i < lanes; i++) {
        at.u[i] = self->uv[0][i] * self->weight[i];
        at.v[i] = self->uv[1][i] * self->weight[i];
        at.density[i] = self->uv_density[i] * self->width[i];
        at.weight[i] = 1;
    }
    if (finish->material->clamped)
        keep_inside(finish->texture, &at, lanes);
    look_up(finish->texture, &at, lanes, texel);
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(self->color, i,
                    sr_times(SR_LANE(self->color, i), finish->material->pattern
                                                          ? (sr_vec){texel[0][i], texel[0][i], texel[0][i]}
                                                          : SR_LANE(texel, i)));
}

/* The texture is cast along the two of the object's axes that a surface faces most. `tilt` sums its slopes. */
SR_INLINE void cast_on(const sr_fragments *restrict self, const sr_finish *finish, sr_lanes *restrict sum,
                       sr_lanes *restrict tilt)
{
    const sr_basis own = finish->rotation;
    const sr_vec origin = finish->origin, downward = sr_scale(own.y, -1);
    const float per_unit = 1 / finish->tile;
    const int lanes = self->lanes;
    sr_lanes axes[2], texel[4];
    lookups at[2];
    int blends = 0;
    for (int i = 0; i < lanes; i++) {
        const sr_vec normal = sr_turn_back(own, SR_LANE(self->normal, i)), square = sr_times(normal, normal);
        const float high = sr_max(square.x, square.y), low = sr_min(square.x, square.y), most = sr_max(high, square.z),
                    middle = sr_max(low, sr_min(high, square.z)), least = sr_max(0.82f * most, sr_min(low, square.z));
        const float high_axis = square.x >= square.y ? 0 : 1, second = sr_max(middle - least, 0);
        axes[0][i] = square.z > high ? 2 : high_axis;
        axes[1][i] = square.z > high ? high_axis : square.z > low ? 2 : 1 - high_axis;
        at[1].weight[i] = second / sr_max(most - least + second, 1e-9f);
        at[0].weight[i] = 1 - at[1].weight[i];
        blends |= second > 0;
    }
    for (int turn = 0; turn <= blends; turn++) {
        for (int i = 0; i < lanes; i++) {
            const sr_vec place = sr_scale(sr_sub(SR_LANE(self->position, i), origin), per_unit);
            at[turn].u[i] = sr_dot(place, sr_choose(axes[turn][i] == 0, own.z, own.x)) + 0.5f;
            at[turn].v[i] = sr_dot(place, sr_choose(axes[turn][i] == 1, own.z, downward)) + 0.5f;
            at[turn].density[i] = self->width[i] * per_unit;
        }
        look_up(finish->texture, &at[turn], lanes, texel);
        for (int channel = 0; channel < 4; channel++)
            for (int i = 0; i < lanes; i++)
                sum[channel][i] += texel[channel][i];
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(tilt, i,
                        sr_along(sr_along(SR_LANE(tilt, i), sr_choose(axes[turn][i] == 0, own.z, own.x), texel[1][i]),
                                 sr_choose(axes[turn][i] == 1, own.z, downward), texel[2][i]));
    }
}

SR_KERNEL(apply_by_place, (sr_fragments *restrict self, const sr_finish *finish, bool linear), (self, finish, linear))
{
    const sr_material *material = finish->material;
    const int lanes = self->lanes;
    sr_lanes texel[4] = {0}, tilt[3] = {0};
    cast_on(self, finish, texel, tilt);
    if (!material->pattern) {
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(self->color, i, sr_times(SR_LANE(self->color, i), SR_LANE(texel, i)));
        return;
    }
    const float flattest = material->pattern == SR_GRASS ? -9 : material->moss > 0 ? 1.25f - (float)material->moss : 9;
    const float per_unit = 1 / finish->tile, encode = !linear, up = finish->up;
    const sr_vec origin = finish->origin;
    for (int i = 0; i < lanes; i++) {
        /* Broad patches hide that the texture repeats. */
        const sr_vec place = sr_scale(sr_sub(SR_LANE(self->position, i), origin), per_unit),
                     normal = SR_LANE(self->normal, i);
        const float warp = sr_sin_turns(0.23f * place.z + 0.41f * place.y - 0.11f * place.x);
        const float patch =
            sr_sin_turns(0.31f * place.x + 0.27f * place.y + 0.3f * warp) * warp / (1 + self->width[i] * per_unit * 8);
        const float tone = sr_max(texel[0][i] + 0.05f * patch, 0.05f), lush = sr_max(texel[3][i] + 0.1f * patch, 0.05f);
        const sr_vec rock =
            sr_scale((sr_vec){0.62f + 0.06f * patch, 0.56f, 0.5f - 0.06f * patch}, tone * (0.2f + tone));
        const sr_vec grass =
            sr_scale((sr_vec){0.08f + 0.3f * lush + 0.06f * patch, 0.38f, 0.05f}, lush * (0.1f + lush + 0.6f * tone));
        const float grown =
            sr_clamp((up * (normal.y + 0.25f * tilt[1][i]) + 0.9f * (lush - tone) - flattest) * 6 + 0.5f, 0, 1);
        const sr_vec color = sr_along(rock, sr_sub(grass, rock), grown);
        SR_SET_LANE(self->color, i,
                    sr_times(SR_LANE(self->color, i),
                             sr_choose(encode > 0, (sr_vec){sqrtf(color.x), sqrtf(color.y), sqrtf(color.z)}, color)));
        SR_SET_LANE(self->normal, i, sr_unit(sr_along(normal, SR_LANE(tilt, i), 1 - 0.9f * grown)));
    }
}

void sr_fragments_texture(sr_fragments *fragments, const sr_finish *finish, bool linear)
{
    if (finish->tile > 0)
        apply_by_place(fragments, finish, linear);
    else
        apply_by_uvs(fragments, finish);
}
