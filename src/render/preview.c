#include "render/preview.h"

#include "draw/image/tile.h"
#include "draw/world/plate.h"
#include "load/compiled.h"

#include <stdlib.h>

struct sr_preview {
    sr_scene scene; /* with the footage back in its place */
    bool premultiplied;
    sr_pool *pool;
    sr_plate plate;
    sr_rgba **tiles; /* for each worker */
    uint8_t *laid;

    const uint8_t *rgba;
    sr_pixels form;
};

sr_preview *sr_preview_new(const sr_scene *scene, bool premultiplied, sr_pool *pool)
{
    sr_preview *self = sr_alloc(1, sizeof *self);
    *self = (sr_preview){*scene, premultiplied, pool};
    self->tiles = sr_alloc((size_t)sr_pool_threads(pool), sizeof(sr_rgba *));
    self->laid = sr_alloc_aligned(sr_pixel_bytes(SR_SRGB16) * scene->facts.width * scene->facts.height);
    self->scene.footage = scene->underlay.footage;
    /* An editor blends the stored values, and a preview shows what an editor will. */
    self->scene.draw_scene.linear = false;
    if (scene->underlay.sound)
        self->scene.music.stream = scene->underlay.sound;
    sr_music_cut(&self->scene.music, sr_frame_seconds(&scene->facts, scene->facts.frames));
    return self;
}

void sr_preview_free(sr_preview **preview)
{
    sr_preview *self = *preview;
    if (!self)
        return;
    for (int i = 0; i < sr_pool_threads(self->pool); i++)
        free(self->tiles[i]);
    free((void *)self->tiles);
    free(self->laid);
    sr_plate_release(&self->plate);
    free(self);
    *preview = NULL;
}

const sr_scene *sr_preview_scene(const sr_preview *preview)
{
    return &preview->scene;
}

/* `top` is white. */
SR_INLINE int32_t blend(float own, float alpha, float under, float top, bool premultiplied)
{
    const float share = premultiplied ? 1 : alpha * (1 / top);
    return (int32_t)sr_min(own * share + under * (top - alpha) + 0.5f, top);
}

SR_KERNEL(lay_bytes,
          (uint32_t *restrict out, const uint32_t *restrict row, const float *restrict under, size_t count,
           bool premultiplied),
          (out, row, under, count, premultiplied))
{
    for (size_t x = 0; x < count; x++) {
        const float alpha = (float)(int32_t)(row[x] >> 24);
        uint32_t pixel = 0xff000000;
        for (size_t c = 0; c < 3; c++)
            pixel |= (uint32_t)blend((float)(int32_t)(row[x] >> 8 * c & 0xff), alpha, under[4 * x + c], UINT8_MAX,
                                     premultiplied)
                     << 8 * c;
        out[x] = pixel;
    }
}

SR_KERNEL(lay_words,
          (uint16_t *restrict out, const uint16_t *restrict row, const float *restrict under, size_t count,
           bool premultiplied),
          (out, row, under, count, premultiplied))
{
    for (size_t x = 0; x < count; x++) {
        for (size_t c = 0; c < 3; c++)
            out[4 * x + c] =
                (uint16_t)blend(row[4 * x + c], row[4 * x + 3], under[4 * x + c], UINT16_MAX, premultiplied);
        out[4 * x + 3] = UINT16_MAX;
    }
}

static sr_grid grid_of(const sr_preview *self)
{
    return sr_grid_of(self->scene.facts.width, self->scene.facts.height);
}

static void lay_tile(void *context, size_t tile, int worker)
{
    const sr_preview *self = context;
    const sr_layer under = sr_tile_layer_in(grid_of(self), tile, &self->tiles[worker]);
    const float *color = self->scene.underlay.color;
    if (self->scene.footage)
        sr_plate_draw(&self->plate, &under);
    else
        sr_layer_fill(&under, (sr_rgba){color[0], color[1], color[2], 0});
    const sr_rect rect = under.rect;
    for (int y = rect.y0; y < rect.y1; y++) {
        const size_t offset = ((size_t)y * self->scene.facts.width + rect.x0) * sr_pixel_bytes(self->form);
        void *out = self->laid + offset;
        const void *row = self->rgba + offset;
        const float *behind = (const float *)sr_layer_at(&under, rect.x0, y);
        if (self->form == SR_SRGB8)
            lay_bytes(out, row, behind, (size_t)(rect.x1 - rect.x0), self->premultiplied);
        else
            lay_words(out, row, behind, (size_t)(rect.x1 - rect.x0), self->premultiplied);
    }
}

const uint8_t *sr_preview_lay(sr_preview *preview, const uint8_t *rgba, sr_pixels form, double clip_seconds,
                              sr_error *error)
{
    const sr_scene *scene = &preview->scene;
    if (scene->footage && !sr_plate_load(&preview->plate, scene->footage, sr_scene_footage_frame(scene, clip_seconds),
                                         &scene->draw_scene, 1, error))
        return NULL;
    preview->rgba = rgba;
    preview->form = form;
    sr_pool_for(preview->pool, sr_grid_tiles(grid_of(preview)), lay_tile, preview);
    return preview->laid;
}
