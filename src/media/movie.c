#include "media/movie.h"

#include "media/output.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <stdlib.h>

/* An encoder's bytes depend on how many threads it has, so the number never follows the machine. */
enum { ENCODER_THREADS = 8 };

typedef struct {
    sr_output *output;
    sr_pool *pool;
    void (*convert)(const uint8_t *rgba, AVFrame *picture, sr_pool *pool);
    AVFormatContext *muxer;
    AVStream *stream;
    AVCodecContext *encoder;
    AVFrame *picture;
    AVPacket *packet;
    int64_t frames_written;
} movie;

/* Static functions here return a libav status, which this turns into ours. */
static bool succeeded(const movie *self, int status, sr_error *error)
{
    if (status < 0)
        sr_output_fail(self->output, av_err2str(status), error);
    return status >= 0;
}

static int allocate(movie *self, const sr_movie_format *format)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(format->encoder);
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    char *url = av_asprintf("file:%s", sr_output_working_path(self->output));
    const int status = url ? avformat_alloc_output_context2(&self->muxer, NULL, format->muxer, url) : AVERROR(ENOMEM);
    av_free(url);
    if (status < 0)
        return status;
    self->stream = avformat_new_stream(self->muxer, NULL);
    self->encoder = avcodec_alloc_context3(codec);
    self->picture = av_frame_alloc();
    self->packet = av_packet_alloc();
    return self->stream && self->encoder && self->picture && self->packet ? 0 : AVERROR(ENOMEM);
}

static int open_encoder(movie *self, const sr_movie_format *format, const sr_clip *clip)
{
    /* Some encoders take their tags from the context and others from each picture. */
    AVCodecContext *encoder = self->encoder;
    AVFrame *picture = self->picture;
    picture->width = encoder->width = clip->width;
    picture->height = encoder->height = clip->height;
    picture->format = encoder->pix_fmt = format->pixels;
    picture->sample_aspect_ratio = encoder->sample_aspect_ratio = (AVRational){1, 1};
    picture->colorspace = encoder->colorspace = AVCOL_SPC_BT709;
    picture->color_primaries = encoder->color_primaries = AVCOL_PRI_BT709;
    picture->color_trc = encoder->color_trc = AVCOL_TRC_BT709;
    picture->color_range = encoder->color_range = AVCOL_RANGE_MPEG;
    picture->chroma_location = encoder->chroma_sample_location = format->chroma_location;

    encoder->framerate = (AVRational){clip->fps_numerator, clip->fps_denominator};
    encoder->time_base = av_inv_q(encoder->framerate);
    encoder->thread_count = ENCODER_THREADS;
    encoder->flags |= AV_CODEC_FLAG_BITEXACT;
    if (self->muxer->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;

    AVDictionary *options = NULL;
    int status = av_dict_parse_string(&options, format->encoder_options, "=", ",", 0);
    if (status >= 0)
        status = avcodec_open2(encoder, NULL, &options);
    av_dict_free(&options);
    return status < 0 ? status : av_frame_get_buffer(picture, 0);
}

static int write_header(movie *self, const sr_movie_format *format)
{
    self->muxer->flags |= AVFMT_FLAG_BITEXACT;
    self->stream->time_base = self->encoder->time_base;
    self->stream->avg_frame_rate = self->encoder->framerate;
    self->stream->sample_aspect_ratio = self->encoder->sample_aspect_ratio;

    AVDictionary *options = NULL;
    int status = av_dict_parse_string(&options, format->muxer_options, "=", ",", 0);
    if (status >= 0)
        status = avcodec_parameters_from_context(self->stream->codecpar, self->encoder);
    if (status >= 0)
        status = avio_open(&self->muxer->pb, self->muxer->url, AVIO_FLAG_WRITE);
    if (status >= 0)
        status = avformat_write_header(self->muxer, &options);
    av_dict_free(&options);
    return status;
}

/* A NULL picture drains the encoder. */
static int encode(movie *self, const AVFrame *picture)
{
    int status = avcodec_send_frame(self->encoder, picture);
    while (status >= 0) {
        status = avcodec_receive_packet(self->encoder, self->packet);
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
            return 0;
        if (status < 0)
            break;
        /* Without a duration, the last frame would take no time. */
        self->packet->duration = 1;
        self->packet->stream_index = self->stream->index;
        av_packet_rescale_ts(self->packet, self->encoder->time_base, self->stream->time_base);
        status = av_interleaved_write_frame(self->muxer, self->packet);
    }
    return status;
}

void *sr_movie_open(const char *path, const sr_movie_format *format, const sr_clip *clip, sr_pool *pool,
                    sr_error *error)
{
    av_log_set_level(AV_LOG_QUIET);
    movie *self = sr_alloc(1, sizeof *self);
    *self = (movie){.output = sr_output_open(path, error), .pool = pool, .convert = format->convert};
    if (self->output && succeeded(self, allocate(self, format), error) &&
        succeeded(self, open_encoder(self, format, clip), error) && succeeded(self, write_header(self, format), error))
        return self;
    sr_movie_close(self);
    return NULL;
}

bool sr_movie_write(void *state, const sr_frame *frame, sr_error *error)
{
    movie *self = state;
    if (!succeeded(self, av_frame_make_writable(self->picture), error))
        return false;
    self->convert(frame->rgba, self->picture, self->pool);
    self->picture->pts = self->frames_written++;
    return succeeded(self, encode(self, self->picture), error);
}

bool sr_movie_finish(void *state, sr_error *error)
{
    movie *self = state;
    return succeeded(self, encode(self, NULL), error) && succeeded(self, av_write_trailer(self->muxer), error) &&
           succeeded(self, avio_closep(&self->muxer->pb), error) && sr_output_finish(self->output, error);
}

bool sr_movie_commit(void *state, sr_error *error)
{
    const movie *self = state;
    return sr_output_commit(self->output, error);
}

void sr_movie_close(void *state)
{
    movie *self = state;
    avcodec_free_context(&self->encoder);
    av_frame_free(&self->picture);
    av_packet_free(&self->packet);
    if (self->muxer)
        avio_closep(&self->muxer->pb);
    avformat_free_context(self->muxer);
    sr_output_close(&self->output);
    free(self);
}
