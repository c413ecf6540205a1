/* A looping GIF. Each frame has a palette of its own, so one pass is enough and no frames are held. */
#include "base/maths.h"
#include "media/encode/lzw.h"
#include "media/encode/palette.h"
#include "media/kind.h"
#include "media/output.h"

#include <stdlib.h>
#include <string.h>

enum { FASTEST_FPS = 50, LONGEST_DELAY = 65535, LONGEST_SUB_BLOCK = 255, LEAST_PREMULTIPLIED_ALPHA = 3 };

#define TWO_BYTES(number) (uint8_t)((number)&0xff), (uint8_t)((number) >> 8)

typedef struct {
    sr_arena *arena;
    sr_output *output;
    sr_clip clip;
    sr_palette *palette;
    sr_lzw *lzw;
    sr_indexed_picture picture;
    uint8_t *previous; /* an opaque clip's last frame */
    int64_t frames_written;
    SR_ARRAY(uint8_t) waiting;
} gif_sink;

typedef struct {
    int left, top, width, height;
} area;

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    return clip->fps_numerator <= (int64_t)FASTEST_FPS * clip->fps_denominator || clip->frame_count == 1 ||
           sr_fail(error, SR_BAD_INPUT, (sr_where){.file = path},
                   "browsers slow down a GIF of more than %d frames a second; use --fps %d, or write .apng or .webm",
                   FASTEST_FPS, FASTEST_FPS);
}

static void append(gif_sink *self, const void *data, size_t size)
{
    SR_RESERVE(self->waiting, self->waiting.count + size);
    memcpy(self->waiting.items + self->waiting.count, data, size);
    self->waiting.count += size;
}

static void append_sub_blocks(gif_sink *self, sr_bytes bytes)
{
    for (size_t done = 0; done < bytes.size; done += LONGEST_SUB_BLOCK) {
        const uint8_t size = (uint8_t)(bytes.size - done < LONGEST_SUB_BLOCK ? bytes.size - done : LONGEST_SUB_BLOCK);
        append(self, &size, 1);
        append(self, bytes.data + done, size);
    }
    append(self, "", 1);
}

static bool flush(gif_sink *self, sr_error *error)
{
    const sr_bytes bytes = {self->waiting.items, self->waiting.count};
    self->waiting.count = 0;
    return sr_output_write(self->output, bytes, error);
}

static void append_head(gif_sink *self)
{
    const uint8_t eight_bit_source = 0x70;
    const uint8_t screen[] = {TWO_BYTES(self->clip.width), TWO_BYTES(self->clip.height), eight_bit_source, 0, 0};
    const char loop_forever[] = "\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0", *comment = self->clip.provenance.comment;
    append(self, "GIF89a", 6);
    append(self, screen, sizeof screen);
    append(self, loop_forever, sizeof loop_forever);
    if (comment) {
        append(self, "\x21\xfe", 2);
        append_sub_blocks(self, (sr_bytes){(const uint8_t *)comment, strlen(comment)});
    }
}

static void *open_sink(const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    sr_output *output = sr_output_open(path, error);
    if (!output)
        return NULL;
    const size_t pixels = (size_t)clip->width * clip->height;
    sr_arena *arena = sr_arena_new();
    gif_sink *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (gif_sink){arena,
                       output,
                       *clip,
                       sr_palette_new(arena, pool),
                       sr_lzw_new(arena, pixels),
                       {NULL, sr_arena_alloc(arena, pixels, 1), clip->width, clip->height},
                       clip->transparent ? NULL : sr_arena_alloc(arena, pixels, 4)};
    append_head(self);
    return self;
}

/* What has not changed is left out: it costs nothing, and a new palette cannot make it flicker. `previous` starts
 * clear, so all of the first frame differs. */
static void want_changed(uint8_t *restrict indices, const uint8_t *rgba, uint8_t *restrict previous, size_t pixels)
{
    for (size_t i = 0; i < pixels; i++)
        indices[i] = memcmp(rgba + 4 * i, previous + 4 * i, 4) == 0 ? SR_PALETTE_CLEAR : 0;
    memcpy(previous, rgba, 4 * pixels);
}

/* A GIF's pixel is solid or clear. Straight alpha is dithered only from a quarter to a half, which softens an edge; any
 * fainter, and haze becomes a grid of bright dots. Premultiplied colour has faded already, and shows wherever there is
 * any. */
static void want_visible(uint8_t *restrict indices, const uint8_t *rgba, const sr_clip *clip)
{
    for (int y = 0; y < clip->height; y++) {
        int least[8] = {0};
        for (int x = 0; x < 8; x++)
            least[x] = clip->premultiplied ? LEAST_PREMULTIPLIED_ALPHA : 64 + sr_dither_rank(x, y);
        for (int x = 0, width = clip->width; x < width; x++, rgba += 4)
            *indices++ = rgba[3] < least[x & 7] ? SR_PALETTE_CLEAR : 0;
    }
}

/* Packs the smallest area that holds everything at the start of the indices. A frame cannot be smaller than a pixel. */
static area crop(const sr_indexed_picture *picture)
{
    int left = picture->width, right = 0, top = picture->height, bottom = 0;
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *row = picture->indices + (size_t)y * picture->width;
        int first = 0, end = picture->width;
        while (first < end && row[first] == SR_PALETTE_CLEAR)
            first++;
        while (first < end && row[end - 1] == SR_PALETTE_CLEAR)
            end--;
        if (first == end)
            continue;
        left = sr_min_int(left, first);
        right = sr_max_int(right, end);
        top = sr_min_int(top, y);
        bottom = y + 1;
    }
    const area used = bottom ? (area){left, top, right - left, bottom - top} : (area){0, 0, 1, 1};
    for (size_t y = 0; y < (size_t)used.height; y++)
        memmove(picture->indices + y * used.width, picture->indices + (used.top + y) * picture->width + used.left,
                (size_t)used.width);
    return used;
}

/* Delays are whole hundredths. Rounding each frame's start, not its length, keeps the clip from drifting. */
static int64_t start_in_hundredths(const sr_clip *clip, int64_t frame)
{
    return llround(100.0 * (double)frame * clip->fps_denominator / clip->fps_numerator);
}

static void append_frame_head(gif_sink *self, area used)
{
    enum { HAS_CLEAR_INDEX = 1, KEEP_AFTER = 1 << 2, ERASE_AFTER = 2 << 2, OWN_256_COLORS = 0x87, BITS_AN_INDEX = 8 };
    const int64_t length = start_in_hundredths(&self->clip, self->frames_written + 1) -
                           start_in_hundredths(&self->clip, self->frames_written);
    const int delay = length < LONGEST_DELAY ? (int)length : LONGEST_DELAY;
    const uint8_t flags = HAS_CLEAR_INDEX | (self->clip.transparent ? ERASE_AFTER : KEEP_AFTER);
    const uint8_t control[] = {0x21, 0xf9, 4, flags, TWO_BYTES(delay), SR_PALETTE_CLEAR, 0};
    const uint8_t place[] = {
        0x2c, TWO_BYTES(used.left), TWO_BYTES(used.top), TWO_BYTES(used.width), TWO_BYTES(used.height), OWN_256_COLORS};
    append(self, control, sizeof control);
    append(self, place, sizeof place);
    append(self, self->picture.colors, sizeof self->picture.colors);
    append(self, &(uint8_t){BITS_AN_INDEX}, 1);
}

static bool write_frame(void *state, const sr_frame *frame, sr_error *error)
{
    gif_sink *self = state;
    sr_indexed_picture *picture = &self->picture;
    picture->rgba = frame->rgba;
    if (self->clip.transparent)
        want_visible(picture->indices, frame->rgba, &self->clip);
    else
        want_changed(picture->indices, frame->rgba, self->previous, (size_t)picture->width * picture->height);
    sr_palette_reduce(self->palette, picture);
    /* Some readers take the size of the whole from the first frame. */
    const area used = self->frames_written ? crop(picture) : (area){0, 0, picture->width, picture->height};
    append_frame_head(self, used);
    append_sub_blocks(self, sr_lzw_compress(self->lzw, (sr_bytes){picture->indices, (size_t)used.width * used.height}));
    self->frames_written++;
    return flush(self, error);
}

static bool finish(void *state, sr_error *error)
{
    gif_sink *self = state;
    append(self, ";", 1);
    return flush(self, error) && sr_output_finish(self->output, error);
}

static bool commit(void *state, sr_error *error)
{
    const gif_sink *self = state;
    return sr_output_commit(self->output, error);
}

static void close_sink(void *state)
{
    gif_sink *self = state;
    sr_output_close(&self->output);
    free(self->waiting.items);
    sr_arena *arena = self->arena;
    sr_arena_free(&arena);
}

const sr_sink_kind sr_sink_gif = {".gif", check, open_sink, write_frame, finish, commit, close_sink};
