#include "asset/sound_decoder.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
#include <stdlib.h>

enum { READ_BYTES = 64 * 1024, LOWEST_RATE = 1000, HIGHEST_RATE = 768000 };

/* None of these is a playlist. */
static const char demuxers[] = "wav,w64,aiff,caf,au,flac,mp3,aac,ac3,eac3,ogg,mov,matroska,asf,wv,ape";

struct sr_sound_decoder {
    const char *path;
    sr_where where;
    AVIOContext *input;
    AVFormatContext *demuxer;
    AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame;
    SwrContext *resampler;
    AVChannelLayout layout; /* these three are what the resampler was made for */
    int rate, format;
    SR_ARRAY(float) samples;
    bool began, ended;
};

static int read_file(void *file, uint8_t *buffer, int size)
{
    const size_t got = fread(buffer, 1, (size_t)size, file);
    return got ? (int)got : ferror(file) ? AVERROR(EIO) : AVERROR_EOF;
}

static int64_t seek_file(void *file, int64_t offset, int whence)
{
    if (whence & AVSEEK_SIZE) /* libav then finds the size by seeking */
        return AVERROR(ENOSYS);
    return fseeko(file, offset, whence & ~AVSEEK_FORCE) == 0 ? ftello(file) : AVERROR(EINVAL);
}

static int refuse_other_files(AVFormatContext *demuxer, AVIOContext **input, const char *url, int flags,
                              AVDictionary **options)
{
    (void)demuxer, (void)input, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

/* Static functions here that return an int return a libav status. */
static int open_demuxer(sr_sound_decoder *self, FILE *file)
{
    if (fseeko(file, 0, SEEK_SET) != 0)
        return AVERROR(EIO);
    uint8_t *buffer = av_malloc(READ_BYTES);
    self->input = buffer ? avio_alloc_context(buffer, READ_BYTES, 0, file, read_file, NULL, seek_file) : NULL;
    if (!self->input) {
        av_free(buffer);
        return AVERROR(ENOMEM);
    }
    self->demuxer = avformat_alloc_context();
    if (!self->demuxer)
        return AVERROR(ENOMEM);
    self->demuxer->pb = self->input;
    self->demuxer->io_open = refuse_other_files;
    AVDictionary *options = NULL;
    int status = av_dict_set(&options, "format_whitelist", demuxers, 0);
    if (status >= 0)
        status = av_dict_set(&options, "protocol_whitelist", "none", 0);
    if (status >= 0)
        status = avformat_open_input(&self->demuxer, "", NULL, &options);
    av_dict_free(&options);
    return status < 0 ? status : avformat_find_stream_info(self->demuxer, NULL);
}

static int open_codec(sr_sound_decoder *self)
{
    const AVCodec *codec = NULL;
    const int index = av_find_best_stream(self->demuxer, AVMEDIA_TYPE_AUDIO, -1, -1, &codec, 0);
    if (index < 0)
        return index;
    self->stream = self->demuxer->streams[index];
    for (unsigned i = 0; i < self->demuxer->nb_streams; i++)
        if ((int)i != index)
            self->demuxer->streams[i]->discard = AVDISCARD_ALL;
    self->codec = avcodec_alloc_context3(codec);
    self->packet = av_packet_alloc();
    self->frame = av_frame_alloc();
    if (!self->codec || !self->packet || !self->frame)
        return AVERROR(ENOMEM);
    self->codec->flags |= AV_CODEC_FLAG_BITEXACT;
    self->codec->pkt_timebase = self->stream->time_base;
    const int status = avcodec_parameters_to_context(self->codec, self->stream->codecpar);
    return status < 0 ? status : avcodec_open2(self->codec, NULL, NULL);
}

static bool refuse(const sr_sound_decoder *self, int status, sr_error *error)
{
    if (status == AVERROR_STREAM_NOT_FOUND)
        return sr_fail(error, SR_BAD_INPUT, self->where, "\"%s\" holds no sound", self->path);
    return sr_fail(error, SR_BAD_INPUT, self->where, "cannot decode the sound in \"%s\": %s", self->path,
                   av_err2str(status));
}

sr_sound_decoder *sr_sound_decoder_new(FILE *file, const char *path, sr_where where, sr_error *error)
{
    av_log_set_level(AV_LOG_QUIET);
    sr_sound_decoder *self = sr_alloc(1, sizeof *self);
    *self = (sr_sound_decoder){path, where};
    int status = open_demuxer(self, file);
    if (status < 0)
        sr_error_set(error, SR_BAD_INPUT, where,
                     "\"%s\" is damaged or is not a sound file; use WAV, AIFF, FLAC, MP3, M4A, Ogg or Opus", path);
    else if ((status = open_codec(self)) < 0)
        refuse(self, status, error);
    if (status < 0)
        sr_sound_decoder_free(&self);
    return self;
}

void sr_sound_decoder_free(sr_sound_decoder **decoder)
{
    sr_sound_decoder *self = *decoder;
    if (!self)
        return;
    swr_free(&self->resampler);
    av_channel_layout_uninit(&self->layout);
    av_frame_free(&self->frame);
    av_packet_free(&self->packet);
    avcodec_free_context(&self->codec);
    avformat_close_input(&self->demuxer);
    if (self->input)
        av_freep((void *)&self->input->buffer);
    avio_context_free(&self->input);
    free(self->samples.items);
    free(self);
    *decoder = NULL;
}

static int read_packet(sr_sound_decoder *self)
{
    int status = 0;
    do {
        av_packet_unref(self->packet);
        status = av_read_frame(self->demuxer, self->packet);
    } while (status >= 0 && (self->packet->stream_index != self->stream->index || !self->packet->size));
    return status;
}

static double packet_seconds(const sr_sound_decoder *self)
{
    return (double)self->packet->duration * av_q2d(self->stream->time_base);
}

double sr_sound_decoder_measure(sr_sound_decoder *self)
{
    /* A length guessed from the bit rate can be minutes out. */
    if (self->demuxer->duration_estimation_method != AVFMT_DURATION_FROM_BITRATE) {
        if (self->stream->duration > 0)
            return (double)self->stream->duration * av_q2d(self->stream->time_base);
        if (self->demuxer->duration > 0)
            return (double)self->demuxer->duration / AV_TIME_BASE;
    }
    double seconds = 0;
    while (seconds <= SR_MAX_STREAM_SECONDS && read_packet(self) >= 0)
        seconds += packet_seconds(self);
    return seconds;
}

static int decode_frame(sr_sound_decoder *self)
{
    for (;;) {
        int status = avcodec_receive_frame(self->codec, self->frame);
        if (status == AVERROR(EAGAIN)) {
            status = read_packet(self);
            if (status < 0 && self->input->error < 0)
                return self->input->error;
            status = avcodec_send_packet(self->codec, status < 0 ? NULL : self->packet);
            if (status >= 0)
                continue;
        }
        if (status != AVERROR_INVALIDDATA)
            return status;
        /* Files that play everywhere hold stray tags and cut frames. Silence in their place keeps the rest in time. */
        if (self->resampler)
            swr_inject_silence(self->resampler, (int)lrint(av_clipd(packet_seconds(self), 0, 1) * self->rate));
    }
}

/* Rate and channels can change part of the way through a file. */
static int fit_resampler(sr_sound_decoder *self)
{
    AVFrame *frame = self->frame;
    if (self->resampler && frame->sample_rate == self->rate && frame->format == self->format &&
        av_channel_layout_compare(&frame->ch_layout, &self->layout) == 0)
        return 0;
    if (frame->sample_rate < LOWEST_RATE || frame->sample_rate > HIGHEST_RATE)
        return AVERROR_INVALIDDATA;
    self->rate = frame->sample_rate;
    self->format = frame->format;
    swr_free(&self->resampler);
    AVChannelLayout stereo = AV_CHANNEL_LAYOUT_STEREO, from = frame->ch_layout;
    if (from.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&from, from.nb_channels);
    int status = av_channel_layout_copy(&self->layout, &frame->ch_layout);
    if (status >= 0)
        status = swr_alloc_set_opts2(&self->resampler, &stereo, AV_SAMPLE_FMT_FLT, SR_SAMPLE_RATE, &from, self->format,
                                     self->rate, 0, NULL);
    /* Left to itself, it would play mono 3 dB down. */
    if (status >= 0 && from.nb_channels == 1)
        status = swr_set_matrix(self->resampler, (const double[]){1, 1}, 1);
    return status < 0 ? status : swr_init(self->resampler);
}

/* Returns a count of samples. With no input, drains the resampler. */
static int resample(sr_sound_decoder *self, uint8_t **input, int count)
{
    const int room = swr_get_out_samples(self->resampler, count);
    if (room <= 0)
        return room;
    uint8_t *output = (uint8_t *)SR_RESERVE(self->samples, 2 * (size_t)room);
    const int made = swr_convert(self->resampler, &output, room, (const uint8_t **)input, count);
    /* A file of floats can hold anything, and one NaN would spread through the mix. */
    for (int i = 0; i < 2 * made; i++)
        self->samples.items[i] = fabsf(self->samples.items[i]) < 1e6f ? self->samples.items[i] : 0;
    return made;
}

bool sr_sound_decoder_next(sr_sound_decoder *self, sr_sound *piece, sr_error *error)
{
    int status = 0;
    while (status == 0 && !self->ended) {
        status = decode_frame(self);
        self->ended = status == AVERROR_EOF;
        if (self->ended)
            status = self->resampler ? resample(self, NULL, 0) : 0;
        else if (status >= 0 && (status = fit_resampler(self)) >= 0)
            status = resample(self, self->frame->extended_data, self->frame->nb_samples);
    }
    self->began |= status > 0;
    if (status < 0 || !self->began)
        return refuse(self, status < 0 ? status : AVERROR_STREAM_NOT_FOUND, error);
    *piece = (sr_sound){self->samples.items, (size_t)status};
    return true;
}
