#include "media/sheet/canvas.h"

#include "base/half.h"
#include "media/encode/dilate.h"

#include <stdlib.h>
#include <string.h>

static uint8_t *texel(const sr_sheet_canvas *self, int x, int y)
{
    return self->rgba + ((size_t)y * self->layout.width + x) * sr_pixel_bytes(self->clip->pixels);
}

/* Mixes a channel with `rest`, which is from 0 to 1 and in the channel's own encoding. */
static void mix_channel(void *pixel, int channel, sr_pixels form, float kept, float rest)
{
    uint8_t *byte = (uint8_t *)pixel + channel;
    uint16_t *word = (uint16_t *)pixel + channel;
    if (form == SR_SRGB8)
        *byte = (uint8_t)(sr_lerp(rest * UINT8_MAX, *byte, kept) + 0.5f);
    else if (form == SR_SRGB16)
        *word = (uint16_t)(sr_lerp(rest * UINT16_MAX, *word, kept) + 0.5f);
    else if (form == SR_LINEAR_HALF)
        *word = (uint16_t)sr_to_half(sr_lerp(rest, sr_from_half(*word), kept));
    else
        ((float *)pixel)[channel] = sr_lerp(rest, ((float *)pixel)[channel], kept);
}

static void fade_texel(const sr_clip *clip, uint8_t *pixel, float kept)
{
    const bool linear = clip->pixels == SR_LINEAR_HALF;
    if (clip->transparent)
        mix_channel(pixel, 3, clip->pixels, kept, 0);
    if (clip->data || (clip->transparent && !clip->premultiplied && !linear))
        return;
    for (int c = 0; c < 3; c++) {
        const float rest = clip->transparent ? 0 : clip->sheet.background[c];
        mix_channel(pixel, c, clip->pixels, kept, linear ? sr_srgb_to_linear(rest) : rest);
    }
}

/* The outermost texels keep nothing. */
static float kept_at(int at, int side, float fade_width)
{
    const float inward = sr_min((float)sr_min_int(at, side - 1 - at) / fade_width, 1);
    return inward * inward * (3 - 2 * inward);
}

static void fade_edges(const sr_sheet_canvas *self, sr_sheet_box frame)
{
    const float width = sr_sheet_fade_width(frame.width, frame.height);
    for (int y = 0; y < frame.height; y++)
        for (int x = 0; x < frame.width; x++) {
            const float kept = kept_at(x, frame.width, width) * kept_at(y, frame.height, width);
            if (kept < 1)
                fade_texel(self->clip, texel(self, frame.x + x, frame.y + y), kept);
        }
}

/* What cannot be seen needs no more than 8 bits. */
static void dilate_words(const sr_sheet_canvas *self, sr_sheet_box frame)
{
    uint8_t *bytes = sr_alloc((size_t)frame.width * frame.height, 4);
    const size_t stride = 4 * (size_t)frame.width;
    for (int y = 0; y < frame.height; y++) {
        const uint16_t *row = (const uint16_t *)texel(self, frame.x, frame.y + y);
        for (size_t i = 0; i < stride; i++)
            bytes[y * stride + i] = (uint8_t)((row[i] + 256) / 257);
    }
    sr_dilate_colors(bytes, frame.width, frame.height, stride);
    for (int y = 0; y < frame.height; y++) {
        uint16_t *row = (uint16_t *)texel(self, frame.x, frame.y + y);
        for (size_t i = 0; i < stride; i++)
            row[i] = row[i | 3] ? row[i] : (uint16_t)(bytes[y * stride + i] * 257);
    }
    free(bytes);
}

/* The padding is clear where it can be, and has the colour of the frame's edge. */
static void pad(const sr_sheet_canvas *self, sr_sheet_box cell, sr_sheet_box frame)
{
    for (int y = cell.y; y < cell.y + cell.height; y++)
        for (int x = cell.x; x < cell.x + cell.width; x++) {
            const int near_x = sr_min_int(sr_max_int(x, frame.x), frame.x + frame.width - 1),
                      near_y = sr_min_int(sr_max_int(y, frame.y), frame.y + frame.height - 1);
            if (x == near_x && y == near_y)
                continue;
            memcpy(texel(self, x, y), texel(self, near_x, near_y), sr_pixel_bytes(self->clip->pixels));
            if (self->clip->transparent)
                fade_texel(self->clip, texel(self, x, y), 0);
        }
}

void sr_sheet_canvas_put(const sr_sheet_canvas *canvas, int index, const uint8_t *rgba)
{
    const sr_clip *clip = canvas->clip;
    const sr_sheet_box cell = sr_sheet_cell(&canvas->layout, index), frame = sr_sheet_frame(&canvas->layout, index);
    const size_t row_bytes = sr_pixel_bytes(clip->pixels) * frame.width;
    for (int y = 0; y < frame.height; y++)
        memcpy(texel(canvas, frame.x, frame.y + y), rgba + y * row_bytes, row_bytes);
    const bool straight = clip->transparent && !clip->premultiplied;
    if (straight && clip->pixels == SR_SRGB8)
        sr_dilate_colors(texel(canvas, frame.x, frame.y), frame.width, frame.height, 4 * (size_t)canvas->layout.width);
    else if (straight && clip->pixels == SR_SRGB16)
        dilate_words(canvas, frame);
    if (clip->sheet.trimmed)
        fade_edges(canvas, frame);
    if (cell.width > frame.width || cell.height > frame.height)
        pad(canvas, cell, frame);
}
