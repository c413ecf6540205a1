#include "cli/commands/montage.h"

#include "asset/font/ink.h"
#include "base/maths.h"

#include <string.h>

enum { GAP = 8, CHEQUER = 8, LEAST_EM = 9, USUAL_EM = 14, PIXELS_AN_EM = 32 };
enum { PAPER = 40, INK = 225, DARK_CHEQUER = 88, LIGHT_CHEQUER = 112 };

static int label_em(sr_montage_layout layout)
{
    return sr_max_int(USUAL_EM, layout.cell_width / PIXELS_AN_EM);
}

/* From a cell's corner to that of the next. */
static int across(sr_montage_layout layout)
{
    return layout.cell_width + GAP;
}

static int down(sr_montage_layout layout)
{
    return layout.cell_height + 2 * label_em(layout);
}

static sr_panel blank(sr_montage_layout layout)
{
    return (sr_panel){GAP + layout.columns * across(layout), GAP + layout.rows * down(layout)};
}

static uint8_t *pixel_at(const sr_panel *picture, int x, int y)
{
    return picture->rgba + 4 * ((size_t)y * (size_t)picture->width + (size_t)x);
}

bool sr_montage_check(sr_montage_layout layout, sr_error *error)
{
    const sr_panel all = blank(layout);
    if (sr_max_int(all.width, all.height) <= SR_MAX_IMAGE_SIDE &&
        (int64_t)all.width * all.height <= SR_MAX_IMAGE_PIXELS)
        return true;
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   "a sheet of %dx%d is past the limits of %d pixels a side and %d million in all; "
                   "ask for fewer pictures or a smaller --size",
                   all.width, all.height, SR_MAX_IMAGE_SIDE, SR_MAX_IMAGE_PIXELS / 1000000);
}

static void paste(const sr_panel *montage, int left, int top, const sr_panel *picture)
{
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            const uint8_t *from = pixel_at(picture, x, y);
            const int behind = (x / CHEQUER + y / CHEQUER) % 2 ? LIGHT_CHEQUER : DARK_CHEQUER;
            for (int channel = 0; channel < 3; channel++)
                pixel_at(montage, left + x, top + y)[channel] =
                    (uint8_t)sr_min_int(from[channel] + (behind * (255 - from[3]) + 127) / 255, 255);
        }
}

/* A label that is too wide is set smaller, and at last cut off. */
static bool write_label(sr_arena *arena, sr_store *store, const sr_panel *strip, int room, sr_lettering lettering,
                        sr_error *error)
{
    const int baseline = lettering.em * 6 / 5;
    sr_ink ink = {0};
    if (!sr_lettering_draw(&lettering, store, arena, &ink, error))
        return false;
    if (ink.width > room) {
        lettering.em = sr_max_int(lettering.em * room / ink.width, LEAST_EM);
        if (!sr_lettering_draw(&lettering, store, arena, &ink, error))
            return false;
    }
    const int top = baseline - ink.baseline;
    for (int y = sr_max_int(-top, 0); y < sr_min_int(ink.height, strip->height - top); y++)
        for (int x = 0; x < sr_min_int(ink.width, room); x++)
            memset(pixel_at(strip, x, top + y), PAPER + (INK - PAPER) * ink.coverage[y * ink.width + x] / 255, 3);
    return true;
}

bool sr_montage_make(sr_arena *arena, sr_montage_layout layout, const sr_panel *pictures, size_t count,
                     sr_panel *montage, sr_error *error)
{
    if (!sr_montage_check(layout, error))
        return false;
    *montage = blank(layout);
    const size_t pixels = (size_t)montage->width * (size_t)montage->height;
    montage->rgba = sr_arena_alloc(arena, pixels, 4);
    for (size_t i = 0; i < pixels; i++)
        memcpy(montage->rgba + 4 * i, (const uint8_t[]){PAPER, PAPER, PAPER, 255}, 4);
    sr_store *store = sr_store_new(arena);
    for (int i = 0; i < (int)count; i++) {
        const int left = GAP + i % layout.columns * across(layout), top = GAP + i / layout.columns * down(layout);
        paste(montage, left, top, &pictures[i]);
        const sr_panel strip = {montage->width, 2 * label_em(layout),
                                pixel_at(montage, left, top + layout.cell_height)};
        const sr_lettering lettering = {
            pictures[i].label, {"the sheet's label"}, {{"sans-serif"}}, 1, .em = label_em(layout)};
        if (!write_label(arena, store, &strip, layout.cell_width, lettering, error))
            return false;
    }
    return true;
}
