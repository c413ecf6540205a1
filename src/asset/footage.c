#include "asset/footage.h"

#include "asset/libav.h"
#include "asset/movie.h"
#include "asset/picture.h"
#include "asset/store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libavutil/pixdesc.h>
#include <string.h>
#include <unistd.h>

struct sr_footage {
    sr_footage_facts facts;
    sr_where where;
    sr_movie movie; /* it lists no frames for an image that was decoded whole, but holds that image */
    sr_turn turn;
    sr_converter converter;
};

static void release(void *footage)
{
    sr_footage *self = footage;
    sr_converter_release(&self->converter);
    sr_movie_release(&self->movie);
    fclose(self->movie.file);
}

static bool refuse_frame(const sr_footage *self, int64_t number, int status, sr_error *error)
{
    return sr_fail(error, SR_BAD_INPUT, self->where, "cannot decode frame %" PRId64 " of \"%s\": %s", number,
                   self->facts.path, SR_LIBAV_CAUSE(status));
}

static bool open_image(sr_footage *self, sr_arena *arena, sr_error *error)
{
    uint8_t start[32];
    FILE *file = self->movie.file;
    const size_t size = fseeko(file, 0, SEEK_SET) == 0 ? fread(start, 1, sizeof start, file) : 0;
    if (!sr_image_recognised((sr_bytes){start, size}))
        return sr_fail(error, SR_BAD_INPUT, self->where,
                       "\"%s\" is damaged or is neither a movie nor an image; use MOV, MP4, MKV, WebM, PNG or JPEG",
                       self->facts.path);
    const sr_image *image = sr_store_image(sr_store_new(arena), self->facts.path, self->where, error);
    if (!image)
        return false;
    AVFrame *frame = self->movie.frame = SR_AVUTIL(av_frame_alloc)();
    if (!frame)
        return sr_fail(error, SR_SYSTEM_FAILURE, self->where, "out of memory");
    frame->format = AV_PIX_FMT_RGBA64;
    frame->width = image->width;
    frame->height = image->height;
    frame->data[0] = (uint8_t *)image->rgba;
    frame->linesize[0] = image->width * 8;
    self->facts = (sr_footage_facts){
        self->facts.path, image->width, image->height, .frames = 1, .has_alpha = image->has_alpha, .deep = true};
    return true;
}

/* A photograph carries it in the frame, and a movie in the stream. */
static const int32_t *display_matrix(const sr_movie *movie)
{
    const AVFrameSideData *own = SR_AVUTIL(av_frame_get_side_data)(movie->frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (own)
        return (const int32_t *)own->data;
#if LIBAVFORMAT_VERSION_MAJOR < 61 /* later, decoders copy it to each frame */
    return (const int32_t *)SR_AVFORMAT(av_stream_get_side_data)(movie->source.stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#else
    return NULL;
#endif
}

static bool measure_movie(sr_footage *self, sr_error *error)
{
    const sr_movie *movie = &self->movie;
    const AVFrame *frame = movie->frame;
    const double aspect =
        av_q2d(SR_AVFORMAT(av_guess_sample_aspect_ratio)(movie->source.container, movie->source.stream, movie->frame));
    /* An even width suits every encoder. */
    const double width = aspect > 0 && aspect != 1 ? 2 * ceil(frame->width * aspect / 2 - 0.5) : frame->width;
    if (width < 1 || fmax(width, frame->height) > SR_MAX_IMAGE_SIDE || width * frame->height > SR_MAX_IMAGE_PIXELS)
        return sr_fail(error, SR_BAD_INPUT, self->where,
                       "\"%s\" is %.0fx%d, outside the limits of %d pixels a side and %d megapixels", self->facts.path,
                       width, frame->height, SR_MAX_IMAGE_SIDE, SR_MAX_IMAGE_PIXELS >> 20);
    self->turn = sr_turn_of(display_matrix(movie));
    self->facts.width = self->turn.swaps ? frame->height : (int)width;
    self->facts.height = self->turn.swaps ? (int)width : frame->height;
    return true;
}

static void describe_movie(sr_footage_facts *facts, const sr_movie *movie)
{
    const AVFrame *frame = movie->frame;
    const AVPixFmtDescriptor *layout = SR_AVUTIL(av_pix_fmt_desc_get)(frame->format);
    facts->has_alpha = layout->flags & AV_PIX_FMT_FLAG_ALPHA;
    facts->deep = layout->comp[0].depth > 8;
    facts->wide_colour = frame->color_trc == AVCOL_TRC_SMPTE2084 || frame->color_trc == AVCOL_TRC_ARIB_STD_B67 ||
                         frame->color_primaries == AVCOL_PRI_BT2020;
    facts->frames = 1;
    /* Cameras put previews and depth maps after a JPEG's picture. */
    const char *format = movie->source.container->iformat->name;
    if (strcmp(format, "jpeg_pipe") == 0 || (strcmp(format, "gif") == 0 && movie->times.count == 1))
        return;
    facts->frames = (int64_t)movie->times.count;
    facts->fps_numerator = movie->rate.num;
    facts->fps_denominator = movie->rate.den;
    facts->seconds = movie->seconds;
    facts->has_sound = movie->has_sound;
    facts->sound_lead = movie->sound_lead;
}

static bool open_movie(sr_footage *self, sr_error *error)
{
    const char *path = self->facts.path;
    int status = sr_movie_index(&self->movie);
    if (status == AVERROR_STREAM_NOT_FOUND)
        return sr_fail(error, SR_BAD_INPUT, self->where, "\"%s\" holds no pictures", path);
    if (status == AVERROR(ERANGE))
        return sr_fail(error, SR_BAD_INPUT, self->where, "\"%s\" is longer than the limit of %d frames", path,
                       SR_MAX_MOVIE_FRAMES);
    if (status < 0 || (status = sr_movie_decode(&self->movie, 0)) < 0)
        return refuse_frame(self, 0, status, error);
    describe_movie(&self->facts, &self->movie);
    return measure_movie(self, error);
}

sr_footage *sr_footage_open(sr_arena *arena, const char *path, sr_where where, sr_error *error)
{
    FILE *file = sr_libav_load(path, where, error) ? sr_file_open(path, where, error) : NULL;
    if (!file)
        return NULL;
    sr_footage *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_footage){{sr_arena_printf(arena, "%s", path)}, where, {file}};
    sr_arena_adopt(arena, self, release);
    const bool is_movie = sr_demuxer_open(&self->movie.source, file) >= 0;
    return (is_movie ? open_movie(self, error) : open_image(self, arena, error)) ? self : NULL;
}

const sr_footage_facts *sr_footage_describe(const sr_footage *footage)
{
    return &footage->facts;
}

bool sr_footage_detach(sr_footage *self, sr_error *error)
{
    /* Not by its name, which may be another file's by now. */
    const int shared = fileno(self->movie.file);
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", shared);
    const int own = open(link, O_RDONLY);
    const bool ok = own >= 0 && lseek(own, lseek(shared, 0, SEEK_CUR), SEEK_SET) >= 0 && dup2(own, shared) >= 0;
    if (!ok)
        sr_error_set(error, SR_SYSTEM_FAILURE, self->where, "cannot open \"%s\" again: %s", self->facts.path,
                     strerror(errno));
    if (own >= 0)
        close(own);
    return ok;
}

int64_t sr_footage_frame_at(const sr_footage *footage, double seconds)
{
    return footage->facts.frames > 1 ? (int64_t)sr_movie_frame_at(&footage->movie, seconds) : 0;
}

bool sr_footage_read(sr_footage *self, int64_t number, sr_picture *picture, sr_error *error)
{
    if (picture->rgba && picture->number == number)
        return true;
    picture->deep = self->facts.deep;
    if (!picture->rgba)
        picture->rgba = sr_alloc_aligned((size_t)picture->width * (size_t)picture->height * (picture->deep ? 8 : 4));
    int status = self->facts.frames > 1 ? sr_movie_decode(&self->movie, (size_t)number) : 0;
    if (status >= 0)
        status = sr_convert(&self->converter, self->movie.frame, self->turn, picture);
    picture->number = status >= 0 ? number : -1;
    return status >= 0 || refuse_frame(self, number, status, error);
}
