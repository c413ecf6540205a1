/* A looping GIF. Each frame has a palette of its own, so one pass is enough and no frames are held. giflib writes it,
 * since libavformat's muxer cannot store a comment. */
#include "base/maths.h"
#include "base/out_of_memory.h"
#include "media/encode/image_file.h"
#include "media/encode/palette.h"
#include "media/kind.h"

#include <gif_lib.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { FASTEST_FPS = 50, LONGEST_DELAY = 65535, LEAST_PREMULTIPLIED_ALPHA = 3, BITS_A_CHANNEL = 8 };

typedef struct {
    sr_clip clip;
    sr_palette *palette;
    sr_indexed_picture picture;
    uint8_t *previous; /* an opaque clip's last frame */
    int64_t frames_written;
    GifFileType *gif;
    SR_ARRAY(uint8_t) unwritten; /* giflib hands over 255 bytes at a time */
} gif_encoder;

typedef struct {
    int left, top, width, height;
} gif_rect;

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    return clip->fps_numerator <= (int64_t)FASTEST_FPS * clip->fps_denominator || clip->frame_count == 1 ||
           sr_fail(error, SR_BAD_INPUT, (sr_where){.file = path},
                   "browsers slow down a GIF of more than %d frames a second; use --fps %d, or write .apng or .webm",
                   FASTEST_FPS, FASTEST_FPS);
}

static int on_write(GifFileType *gif, const GifByteType *data, int size)
{
    gif_encoder *self = gif->UserData;
    SR_RESERVE(self->unwritten, self->unwritten.count + size);
    memcpy(self->unwritten.items + self->unwritten.count, data, (size_t)size);
    self->unwritten.count += size;
    return size;
}

static void end_file(gif_encoder *self)
{
    if (self->gif)
        EGifCloseFile(self->gif, &(int){0});
    self->gif = NULL;
}

static void release(void *encoder)
{
    gif_encoder *self = encoder;
    end_file(self);
    free(self->unwritten.items);
}

static void *start(sr_arena *arena, const sr_clip *clip, sr_pool *pool)
{
    const size_t pixels = (size_t)clip->width * clip->height;
    gif_encoder *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (gif_encoder){*clip,
                          sr_palette_new(arena, pool),
                          {NULL, sr_arena_alloc(arena, pixels, 1), clip->width, clip->height},
                          clip->transparent ? NULL : sr_arena_alloc(arena, pixels, 4)};
    sr_arena_adopt(arena, self, release);

    GifFileType *gif = self->gif = sr_required(EGifOpen(self, on_write, &(int){0}));
    const uint8_t loop_forever[] = {1, 0, 0};
    EGifSetGifVersion(gif, true);
    EGifPutScreenDesc(gif, clip->width, clip->height, BITS_A_CHANNEL, 0, NULL);
    EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE);
    EGifPutExtensionBlock(gif, (int)strlen("NETSCAPE2.0"), "NETSCAPE2.0");
    EGifPutExtensionBlock(gif, sizeof loop_forever, loop_forever);
    EGifPutExtensionTrailer(gif);
    if (clip->provenance.comment)
        EGifPutComment(gif, clip->provenance.comment);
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
static gif_rect crop(const sr_indexed_picture *picture)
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
    const gif_rect used = bottom ? (gif_rect){left, top, right - left, bottom - top} : (gif_rect){0, 0, 1, 1};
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

static void put_frame(gif_encoder *self, gif_rect used)
{
    const int64_t length = start_in_hundredths(&self->clip, self->frames_written + 1) -
                           start_in_hundredths(&self->clip, self->frames_written);
    const GraphicsControlBlock control = {.DisposalMode = self->clip.transparent ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
                                          .DelayTime = length < LONGEST_DELAY ? (int)length : LONGEST_DELAY,
                                          .TransparentColor = SR_PALETTE_CLEAR};
    const ColorMapObject colors = {SR_COUNT(self->picture.colors), CHAR_BIT,
                                   .Colors = (GifColorType *)self->picture.colors};
    GifByteType extension[4];
    EGifPutExtension(self->gif, GRAPHICS_EXT_FUNC_CODE, (int)EGifGCBToExtension(&control, extension), extension);
    if (EGifPutImageDesc(self->gif, used.left, used.top, used.width, used.height, false, &colors) != GIF_OK)
        sr_out_of_memory();
    EGifPutLine(self->gif, self->picture.indices, used.width * used.height);
}

static bool encode(void *encoder, const uint8_t *rgba, sr_output *output, sr_error *error)
{
    gif_encoder *self = encoder;
    sr_indexed_picture *picture = &self->picture;
    picture->rgba = rgba;
    if (self->clip.transparent)
        want_visible(picture->indices, rgba, &self->clip);
    else
        want_changed(picture->indices, rgba, self->previous, (size_t)picture->width * picture->height);
    sr_palette_reduce(self->palette, picture);
    /* Some readers take the size of the whole from the first frame. */
    put_frame(self, self->frames_written ? crop(picture) : (gif_rect){0, 0, picture->width, picture->height});
    if (++self->frames_written == self->clip.frame_count)
        end_file(self);
    const sr_bytes bytes = {self->unwritten.items, self->unwritten.count};
    self->unwritten.count = 0;
    return sr_output_write(output, bytes, error);
}

static const sr_image_encoding encoding = {start, encode, .animated = true};
const sr_sink_kind sr_sink_gif = {".gif", check, SR_IMAGE_FILE_FUNCTIONS(encoding)};
