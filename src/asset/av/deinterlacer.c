#include "asset/av/deinterlacer.h"

#include "asset/av/libav.h"

#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

#define AVFILTER_FILE "libavfilter.so." AV_STRINGIFY(LIBAVFILTER_VERSION_MAJOR)
#define AVFILTER(name) SR_LAZY(AVFILTER_FILE, name)

typedef enum { PROGRESSIVE, TOP_FIRST, BOTTOM_FIRST } scan_order;

static scan_order order_of(const AVFrame *frame, const AVCodecParameters *stream)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    const bool interlaced = frame->flags & AV_FRAME_FLAG_INTERLACED, top = frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    const bool interlaced = frame->interlaced_frame, top = frame->top_field_first;
#endif
    if (frame->width < 4 || frame->height < 8) /* too small for the filter */
        return PROGRESSIVE;
    if (interlaced)
        return top ? TOP_FIRST : BOTTOM_FIRST;
    /* These mark each frame, and may mix film with video. For the others, only the container may know. */
    if (stream->codec_id == AV_CODEC_ID_H264 || stream->codec_id == AV_CODEC_ID_MPEG2VIDEO ||
        stream->codec_id == AV_CODEC_ID_VC1 || stream->field_order <= AV_FIELD_PROGRESSIVE)
        return PROGRESSIVE;
    return stream->field_order == AV_FIELD_TT || stream->field_order == AV_FIELD_TB ? TOP_FIRST : BOTTOM_FIRST;
}

/* Keeps a reference, so that going back to a neighbour needs no seek. */
static int fetch(sr_deinterlacer *self, sr_movie *movie, int64_t number, const AVFrame **frame)
{
    AVFrame **slot = &self->window[number % 3];
    if (!*slot || self->numbers[number % 3] != number) {
        SR_AVUTIL(av_frame_free)(slot);
        const int status = sr_movie_decode(movie, number);
        if (status < 0)
            return status;
        *slot = SR_AVUTIL(av_frame_clone)(movie->frame);
        self->numbers[number % 3] = number;
    }
    *frame = *slot;
    return *slot ? 0 : AVERROR(ENOMEM);
}

static int add_filter(sr_deinterlacer *self, AVFilterContext **last, const char *name, const char *options)
{
    AVFilterContext *previous = *last;
    const AVFilter *filter = AVFILTER(avfilter_get_by_name)(name);
    const int status = filter ? AVFILTER(avfilter_graph_create_filter)(last, filter, name, options, NULL, self->graph)
                              : AVERROR_FILTER_NOT_FOUND;
    return status < 0 || !previous ? status : AVFILTER(avfilter_link)(previous, 0, *last, 0);
}

static int build_graph(sr_deinterlacer *self, const AVFrame *frame, scan_order order)
{
    if (!sr_lazy_load(AVFILTER_FILE, &self->missing))
        return AVERROR_FILTER_NOT_FOUND;
    self->graph = AVFILTER(avfilter_graph_alloc)();
    if (!self->graph)
        return AVERROR(ENOMEM);
    self->graph->nb_threads = 1;
    char shape[128];
    snprintf(shape, sizeof shape, "video_size=%dx%d:pix_fmt=%d:time_base=1/1", frame->width, frame->height,
             frame->format);
    AVFilterContext *last = NULL;
    int status = add_filter(self, &last, "buffer", shape);
    self->input = last;
    if (status >= 0)
        status = add_filter(self, &last, "bwdif",
                            order == TOP_FIRST ? "mode=send_frame:parity=tff" : "mode=send_frame:parity=bff");
    if (status >= 0)
        status = add_filter(self, &last, "buffersink", NULL);
    self->output = last;
    return status < 0 ? status : AVFILTER(avfilter_graph_config)(self->graph, NULL);
}

static void drop_graph(sr_deinterlacer *self)
{
    if (self->graph)
        AVFILTER(avfilter_graph_free)(&self->graph);
}

/* The filter gives a frame once it has the next. */
static int push(sr_deinterlacer *self, const AVFrame *frame)
{
    SR_AVUTIL(av_frame_unref)(self->result);
    const int status = AVFILTER(av_buffersrc_write_frame)(self->input, frame);
    return status < 0 ? status : AVFILTER(av_buffersink_get_frame)(self->output, self->result);
}

/* At the movie's ends, and where it changes its format, a frame stands in for its neighbour. */
static const AVFrame *neighbour(const AVFrame *frame, const AVFrame *other, const AVCodecParameters *stream)
{
    const bool alike = other && other->width == frame->width && other->height == frame->height &&
                       other->format == frame->format && order_of(other, stream) == order_of(frame, stream);
    return alike ? other : frame;
}

static int deinterlace(sr_deinterlacer *self, sr_movie *movie, int64_t number, const AVFrame *frame)
{
    const AVFrame *before = NULL, *after = NULL;
    int status = number + 1 < (int64_t)movie->index.times.count ? fetch(self, movie, number + 1, &after) : 0;
    if (status >= 0 && number)
        status = fetch(self, movie, number - 1, &before);
    if (status < 0)
        return status;
    const AVCodecParameters *stream = movie->source.stream->codecpar;
    if (!self->graph || self->expected != number) {
        drop_graph(self);
        self->result = self->result ? self->result : SR_AVUTIL(av_frame_alloc)();
        status = self->result ? build_graph(self, frame, order_of(frame, stream)) : AVERROR(ENOMEM);
        if (status >= 0)
            status = push(self, neighbour(frame, before, stream));
        if (status == AVERROR(EAGAIN))
            status = push(self, frame);
    }
    if (status >= 0)
        status = push(self, neighbour(frame, after, stream));
    self->expected = status >= 0 && neighbour(frame, after, stream) == after ? number + 1 : -1;
    return status;
}

int sr_deinterlacer_read(sr_deinterlacer *self, sr_movie *movie, int64_t number, const AVFrame **frame)
{
    /* After one interlaced frame, others are likely, and each needs the frame before it. */
    int status = self->graph && number ? fetch(self, movie, number - 1, frame) : 0;
    if (status >= 0)
        status = fetch(self, movie, number, frame);
    if (status < 0 || order_of(*frame, movie->source.stream->codecpar) == PROGRESSIVE)
        return status;
    status = deinterlace(self, movie, number, *frame);
    *frame = self->result;
    return status;
}

void sr_deinterlacer_release(sr_deinterlacer *self)
{
    drop_graph(self);
    for (size_t i = 0; i < SR_COUNT(self->window); i++)
        SR_AVUTIL(av_frame_free)(&self->window[i]);
    SR_AVUTIL(av_frame_free)(&self->result);
}
