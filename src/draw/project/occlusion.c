#include "draw/project/occlusion.h"

#include <stdlib.h>
#include <string.h>

/* The share of light that is as good as none: half a step of eight bits, which in linear light is far less. */
#define DISPLAY_HIDDEN 0.002f
#define LINEAR_HIDDEN 0.00015f
/* From the middle of a cell to its corner, and as far again as a filter spreads a texture, in pixels. */
#define CELL_REACH 7.5f
/* The mean width of the sprites, in pixels, from which it pays. */
#define NARROWEST 48.0f

enum { CELL = 8, SIDE = SR_ALPHA_SIDE };

_Static_assert((int)SR_OUTLINE_SIDES <= (int)SR_INSTANCE_ATTRIBUTES, "a mark holds its outline");

void sr_occlusion_prepare(sr_texture *texture)
{
    const sr_mip mip = texture->mips[0];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            float least = 1;
            for (int row = sr_max_int(y * mip.height / SIDE - 1, 0);
                 row < mip.height && row <= (y + 1) * mip.height / SIDE + 1; row++)
                for (int column = sr_max_int(x * mip.width / SIDE - 1, 0);
                     column < mip.width && column <= (x + 1) * mip.width / SIDE + 1; column++)
                    least = sr_min(least, mip.rgba[((size_t)row * mip.width + column) * 4 + 3]);
            texture->least_alpha[0][y][x] = (uint8_t)(least * 255);
        }
    for (int reach = 1; reach < SR_ALPHA_REACHES; reach++)
        for (int y = reach; y < SIDE - reach; y++)
            for (int x = reach; x < SIDE - reach; x++) {
                int least = 255;
                for (int near = 0; near < 9; near++)
                    least = sr_min_int(least, texture->least_alpha[reach - 1][y + near / 3 - 1][x + near % 3 - 1]);
                texture->least_alpha[reach][y][x] = (uint8_t)least;
            }
}

/* The most light that gets through each cell of the frame. */
typedef struct {
    float *through;
    int columns, rows;
    float hidden;
} veil;

/* Draws in each side until it touches the others, as add_trimmed needs. False if they enclose nothing. */
static bool tighten(float *reach)
{
    for (int step = 0; step < 3 * SR_OUTLINE_SIDES; step++) {
        float near[7];
        for (int i = 0; i < 7; i++)
            near[i] = reach[(step + i + 5) % SR_OUTLINE_SIDES];
        reach[step % SR_OUTLINE_SIDES] =
            sr_min(near[3], step % 2 ? sr_min(near[2] + near[4], sr_min(2 * near[2] + near[5], 2 * near[4] + near[1]))
                                     : sr_min((near[2] + near[4]) / 2, sr_min(near[2] + near[5], near[4] + near[1])));
    }
    return reach[0] + reach[4] > 0 && reach[1] + reach[5] > 0 && reach[2] + reach[6] > 0 && reach[3] + reach[7] > 0;
}

/* Finds what shows of a sprite through the veil, then adds the sprite to it. False if nothing shows. */
static bool pass_behind(const veil *self, sr_sprite *sprite, const sr_texture *texture)
{
    const float inverse = 1 / sr_vec2_cross(sprite->across, sprite->down);
    const sr_vec2 per_x = {sprite->down.y * inverse, -sprite->across.y * inverse},
                  per_y = {-sprite->down.x * inverse, sprite->across.x * inverse};
    const float blur =
        CELL_REACH * fabsf(inverse) * sr_max(sr_vec2_length(sprite->across), sr_vec2_length(sprite->down));
    const int reach = (int)sr_min(blur * SIDE / 2 + 1, SR_ALPHA_REACHES);
    const float wide = (fabsf(sprite->across.x) + fabsf(sprite->down.x) + 2) / CELL,
                tall = (fabsf(sprite->across.y) + fabsf(sprite->down.y) + 2) / CELL;
    const float columns = (float)self->columns, rows = (float)self->rows;
    const int left = (int)sr_clamp(sprite->x / CELL - wide, 0, columns),
              right = (int)sr_clamp(sprite->x / CELL + wide + 1, 0, columns);
    const int top = (int)sr_clamp(sprite->y / CELL - tall, 0, rows),
              bottom = (int)sr_clamp(sprite->y / CELL + tall + 1, 0, rows);
    const float radius = texture->radius + blur, alpha = sr_min(sprite->color[3], 1) / 255;
    float *shown = sprite->attributes;
    for (int side = 0; side < SR_OUTLINE_SIDES; side++)
        shown[side] = -1e9f;
    for (int y = top; y < bottom; y++) {
        float *through = self->through + (size_t)y * (size_t)self->columns;
        const sr_vec2 start =
            sr_vec2_along(sr_vec2_scale(per_y, ((float)y + 0.5f) * CELL - sprite->y), per_x, 0.5f * CELL - sprite->x);
        int ends[2] = {-1, -1};
        for (int x = left; x < right; x++) {
            const sr_vec2 at = sr_vec2_along(start, per_x, (float)(x * CELL));
            if (through[x] <= self->hidden || sr_vec2_dot(at, at) > radius * radius)
                continue;
            ends[0] = ends[0] < 0 ? x : ends[0];
            ends[1] = x;
            if (reach < SR_ALPHA_REACHES && fabsf(at.x) < 0.999f && fabsf(at.y) < 0.999f)
                through[x] *=
                    1 -
                    alpha *
                        (float)texture->least_alpha[reach][(int)((at.y + 1) * SIDE / 2)][(int)((at.x + 1) * SIDE / 2)];
        }
        for (int end = 0; end < 2 && ends[0] >= 0; end++)
            sr_outline_take(shown, sr_vec2_along(start, per_x, (float)(ends[end] * CELL)), blur);
    }
    for (int side = 0; side < SR_OUTLINE_SIDES; side++)
        shown[side] = sr_min(shown[side], texture->outline[side]);
    return tighten(shown);
}

bool sr_occlusion_cull(sr_sprites *sprites, sr_sort_keys *order, const sr_look *look, const sr_shot *shot)
{
    /* Among objects a sprite fades where it meets them, and a lens thins it. */
    if (look->figure->shader != sr_figure_sprite.shader || look->figure->attribute_count || shot->scene->world ||
        shot->shutter > 0 || shot->view.aperture > 0)
        return false;
    float area = 0, opacity = 0, brightest = 1;
    for (const sr_sprite *sprite = sprites->items; sprite < sprites->items + sprites->count; sprite++) {
        if (sr_is_warped(&sprite->warp))
            return false;
        const float own = 4 * fabsf(sr_vec2_cross(sprite->across, sprite->down));
        area += own;
        opacity += own * sprite->color[3] * look->profile.mean[3];
        for (int channel = 0; channel < 3; channel++)
            brightest = sr_max(brightest, sprite->color[channel] / sr_max(sprite->color[3], 1e-6f));
    }
    if (opacity < (float)shot->grid.width * (float)shot->grid.height ||
        area < NARROWEST * NARROWEST * (float)sprites->count)
        return false;
    veil self = {NULL, shot->grid.width / CELL + 1, shot->grid.height / CELL + 1,
                 (look->linear ? LINEAR_HIDDEN : DISPLAY_HIDDEN) / brightest};
    const size_t cells = (size_t)self.columns * (size_t)self.rows;
    self.through = sr_alloc(cells, sizeof(float));
    for (size_t i = 0; i < cells; i++)
        self.through[i] = 1;
    size_t first = order->count;
    for (size_t i = order->count; i-- > 0;)
        if (pass_behind(&self, &sprites->items[sr_sorted_index(order, i)], look->texture))
            order->items[--first] = order->items[i];
    order->count -= first;
    memmove(order->items, order->items + first, order->count * sizeof *order->items);
    free(self.through);
    return true;
}
