#include "asset/av/footage.h"

#include "asset/av/deinterlacer.h"
#include "asset/av/frame_converter.h"
#include "asset/av/libav.h"
#include "asset/av/stills.h"
#include "asset/image/exr.h"
#include "asset/image/image.h"
#include "asset/image/svg.h"
#include "base/sequence.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/pixdesc.h>
#include <string.h>
#include <unistd.h>

struct sr_footage {
    sr_footage_facts facts;
    sr_where where;
    sr_stills *stills; /* NULL for a movie */
    sr_movie movie;
    sr_deinterlacer deinterlacer;
    sr_frame_converter converter;
};

static void release(void *footage)
{
    sr_footage *self = footage;
    sr_frame_converter_release(&self->converter);
    sr_deinterlacer_release(&self->deinterlacer);
    sr_movie_release(&self->movie);
    if (self->movie.file)
        fclose(self->movie.file);
}

static bool refuse_frame(const sr_footage *self, int64_t number, int status, sr_error *error)
{
    if (self->deinterlacer.missing.status)
        return sr_fail(error, SR_SYSTEM_FAILURE, self->where, "\"%s\" is interlaced, and needs libavfilter: %.600s",
                       self->facts.path, self->deinterlacer.missing.message);
    return sr_fail(error, status == AVERROR(ENOMEM) ? SR_SYSTEM_FAILURE : SR_BAD_INPUT, self->where,
                   "cannot decode frame %" PRId64 " of \"%s\": %s", number, self->facts.path, SR_LIBAV_CAUSE(status));
}

/* Empty if neither the first frame nor the container has it. */
static sr_bytes side_data(const sr_movie *movie, enum AVFrameSideDataType of_frame, enum AVPacketSideDataType of_stream)
{
    const AVFrameSideData *own = SR_AVUTIL(av_frame_get_side_data)(movie->frame, of_frame);
    sr_bytes found = own ? (sr_bytes){own->data, own->size} : (sr_bytes){0};
#if LIBAVFORMAT_VERSION_MAJOR < 61 /* later, decoders copy it to each frame */
    if (!own)
        found.data = SR_AVFORMAT(av_stream_get_side_data)(movie->source.stream, of_stream, &found.size);
#else
    (void)of_stream;
#endif
    return found;
}

#define SIDE_DATA(movie, name) side_data(movie, AV_FRAME_DATA_##name, AV_PKT_DATA_##name)

/* What the first frame says holds for all, since not every frame repeats it. */
static void set_up_converter(sr_frame_converter *converter, const sr_movie *movie, sr_arena *arena)
{
    converter->orientation = sr_orientation_of_matrix((const int32_t *)SIDE_DATA(movie, DISPLAYMATRIX).data);
    const sr_bytes icc = SIDE_DATA(movie, ICC_PROFILE);
    if (icc.size)
        converter->icc = (sr_bytes){sr_arena_copy(arena, icc.data, icc.size), icc.size};
    const AVContentLightMetadata *content = (const void *)SIDE_DATA(movie, CONTENT_LIGHT_LEVEL).data;
    const AVMasteringDisplayMetadata *display = (const void *)SIDE_DATA(movie, MASTERING_DISPLAY_METADATA).data;
    converter->peak_nits = content && content->MaxCLL          ? content->MaxCLL
                           : display && display->has_luminance ? fmin(av_q2d(display->max_luminance), 10000)
                                                               : 0;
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
    self->facts.width = self->converter.orientation.swaps ? frame->height : (int)width;
    self->facts.height = self->converter.orientation.swaps ? (int)width : frame->height;
    return true;
}

static void describe_movie(sr_footage_facts *facts, const sr_movie *movie, sr_arena *arena)
{
    const sr_movie_index *index = &movie->index;
    const AVPixFmtDescriptor *layout = SR_AVUTIL(av_pix_fmt_desc_get)(movie->frame->format);
    facts->has_alpha = layout->flags & AV_PIX_FMT_FLAG_ALPHA;
    facts->deep = layout->comp[0].depth > 8;
    facts->frames = (int64_t)index->times.count;
    facts->warning = sr_timeline_warning(&index->timeline, arena, facts->path);
    if (facts->frames == 1 && sr_demuxer_is(&movie->source, "gif"))
        return;
    facts->fps_numerator = index->rate.num;
    facts->fps_denominator = index->rate.den;
    facts->seconds = index->seconds;
    for (int i = 0; i < index->timeline.track_count; i++)
        facts->has_sound |= index->timeline.tracks[i].runs.count > 0;
}

static bool open_movie(sr_footage *self, sr_arena *arena, sr_error *error)
{
    const char *path = self->facts.path;
    int status = sr_movie_start(&self->movie);
    if (status == AVERROR_STREAM_NOT_FOUND)
        return sr_fail(error, SR_BAD_INPUT, self->where, "\"%s\" holds no pictures", path);
    if (status == AVERROR(ERANGE))
        return sr_fail(error, SR_BAD_INPUT, self->where, "\"%s\" is longer than the limit of %d frames", path,
                       SR_MAX_MOVIE_FRAMES);
    if (status < 0 || (status = sr_movie_decode(&self->movie, 0)) < 0)
        return refuse_frame(self, 0, status, error);
    describe_movie(&self->facts, &self->movie, arena);
    set_up_converter(&self->converter, &self->movie, arena);
    return measure_movie(self, error);
}

static bool open_stills(sr_footage *self, sr_arena *arena, sr_error *error)
{
    return (self->stills = sr_stills_open(arena, &self->facts, self->where, error)) != NULL;
}

static bool open_file(sr_footage *self, sr_arena *arena, sr_error *error)
{
    const char *path = self->facts.path;
    FILE *file = self->movie.file = sr_file_open(path, self->where, error);
    if (!file)
        return false;
    uint8_t bytes[256];
    const sr_bytes start = {bytes, fread(bytes, 1, sizeof bytes, file)};
    const bool is_still = sr_exr_recognised(start) || sr_svg_recognised(start, path);
    if (!is_still && fseeko(file, 0, SEEK_SET) == 0 && sr_demuxer_open(&self->movie.source, file) >= 0)
        return open_movie(self, arena, error);
    if (is_still || sr_image_recognised(start))
        return open_stills(self, arena, error);
    return sr_fail(error, SR_BAD_INPUT, self->where,
                   "\"%s\" is damaged or is neither a movie nor an image; use MOV, MP4, MKV, WebM, PNG or JPEG", path);
}

sr_footage *sr_footage_open(sr_arena *arena, const char *path, sr_where where, sr_error *error)
{
    if (!sr_libav_load(path, where, error))
        return NULL;
    sr_footage *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_footage){{sr_arena_printf(arena, "%s", path)}, where};
    self->converter = (sr_frame_converter){.name = self->facts.path, .where = where};
    sr_arena_adopt(arena, self, release);
    return (sr_stills_numbered(path) ? open_stills(self, arena, error) : open_file(self, arena, error)) ? self : NULL;
}

bool sr_footage_exists(sr_arena *arena, const char *path)
{
    size_t count = 0;
    if (sr_stills_numbered(path))
        sr_sequence_list(arena, path, &count);
    return count || access(path, F_OK) == 0;
}

const sr_footage_facts *sr_footage_describe(const sr_footage *footage)
{
    return &footage->facts;
}

sr_sound_stream *sr_footage_open_sound(const sr_footage *self, sr_arena *arena, sr_error *error)
{
    return sr_sound_stream_open(arena, self->facts.path, &self->movie.index.timeline, self->where, error);
}

bool sr_footage_detach(sr_footage *self, sr_error *error)
{
    if (self->stills)
        return true;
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
    return footage->facts.frames > 1 && !footage->stills
               ? (int64_t)sr_movie_index_frame_at(&footage->movie.index, seconds)
               : 0;
}

static bool read_movie(sr_footage *self, int64_t number, const sr_picture *picture, sr_error *error)
{
    const AVFrame *frame = NULL;
    const int status = picture->keeps_fields ? sr_movie_decode(&self->movie, number)
                                             : sr_deinterlacer_read(&self->deinterlacer, &self->movie, number, &frame);
    return status < 0 ? refuse_frame(self, number, status, error)
                      : sr_frame_convert(&self->converter, frame ? frame : self->movie.frame, picture, error);
}

bool sr_footage_read(sr_footage *self, int64_t number, sr_picture *picture, sr_error *error)
{
    if (picture->rgba && picture->number == number)
        return true;
    picture->deep = self->facts.deep;
    picture->linear &= self->facts.linear;
    const size_t pixel_bytes = picture->linear ? 16 : picture->deep ? 8 : 4;
    if (!picture->rgba)
        picture->rgba = sr_alloc_aligned((size_t)picture->width * (size_t)picture->height * pixel_bytes);
    picture->number = -1;
    if (!(self->stills ? sr_stills_read(self->stills, number, picture, error)
                       : read_movie(self, number, picture, error)))
        return false;
    picture->number = number;
    return true;
}
