#include "asset/sound_decoder.h"

#include "asset/demuxer.h"
#include "asset/libav.h"

#include <stdlib.h>

enum { LOWEST_RATE = 1000, HIGHEST_RATE = 768000 };

struct sr_sound_decoder {
    const char *path;
    sr_where where;
    sr_demuxer source;
    SwrContext *resampler;
    AVChannelLayout layout; /* these three are what the resampler was made for */
    int rate, format;
    SR_ARRAY(float) samples;
    bool began, ended;
};

static bool refuse(const sr_sound_decoder *self, int status, sr_error *error)
{
    if (status == AVERROR_STREAM_NOT_FOUND)
        return sr_fail(error, SR_BAD_INPUT, self->where, "\"%s\" holds no sound", self->path);
    return sr_fail(error, SR_BAD_INPUT, self->where, "cannot decode the sound in \"%s\": %s", self->path,
                   SR_LIBAV_CAUSE(status));
}

sr_sound_decoder *sr_sound_decoder_new(FILE *file, const char *path, sr_where where, sr_error *error)
{
    if (!sr_libav_load(path, where, error))
        return NULL;
    sr_sound_decoder *self = sr_alloc(1, sizeof *self);
    *self = (sr_sound_decoder){path, where};
    int status = sr_demuxer_open(&self->source, file);
    if (status < 0)
        sr_error_set(error, SR_BAD_INPUT, where,
                     "\"%s\" is damaged or is not a sound file; use WAV, AIFF, FLAC, MP3, M4A, Ogg or Opus", path);
    else if ((status = sr_demuxer_choose(&self->source, AVMEDIA_TYPE_AUDIO)) < 0)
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
    SR_SWRESAMPLE(swr_free)(&self->resampler);
    SR_AVUTIL(av_channel_layout_uninit)(&self->layout);
    sr_demuxer_close(&self->source);
    free(self->samples.items);
    free(self);
    *decoder = NULL;
}

static double packet_seconds(const sr_sound_decoder *self)
{
    return (double)self->source.packet->duration * av_q2d(self->source.stream->time_base);
}

double sr_sound_decoder_measure(sr_sound_decoder *self)
{
    /* A length guessed from the bit rate can be minutes out. */
    if (self->source.container->duration_estimation_method != AVFMT_DURATION_FROM_BITRATE) {
        if (self->source.stream->duration > 0)
            return (double)self->source.stream->duration * av_q2d(self->source.stream->time_base);
        if (self->source.container->duration > 0)
            return (double)self->source.container->duration / AV_TIME_BASE;
    }
    double seconds = 0;
    while (seconds <= SR_MAX_STREAM_SECONDS && sr_demuxer_read(&self->source) >= 0)
        seconds += packet_seconds(self);
    return seconds;
}

/* Static functions here that return an int return a libav status. */
static int decode_frame(sr_sound_decoder *self)
{
    for (;;) {
        int status = SR_AVCODEC(avcodec_receive_frame)(self->source.codec, self->source.frame);
        if (status == AVERROR(EAGAIN)) {
            status = sr_demuxer_read(&self->source);
            if (status < 0 && self->source.input->error < 0)
                return self->source.input->error;
            status = SR_AVCODEC(avcodec_send_packet)(self->source.codec, status < 0 ? NULL : self->source.packet);
            if (status >= 0)
                continue;
        }
        if (status != AVERROR_INVALIDDATA)
            return status;
        /* Files that play everywhere hold stray tags and cut frames. Silence in their place keeps the rest in time. */
        if (self->resampler)
            SR_SWRESAMPLE(swr_inject_silence)
        (self->resampler, (int)lrint(av_clipd(packet_seconds(self), 0, 1) * self->rate));
    }
}

/* Rate and channels can change part of the way through a file. */
static int fit_resampler(sr_sound_decoder *self)
{
    AVFrame *frame = self->source.frame;
    if (self->resampler && frame->sample_rate == self->rate && frame->format == self->format &&
        SR_AVUTIL(av_channel_layout_compare)(&frame->ch_layout, &self->layout) == 0)
        return 0;
    if (frame->sample_rate < LOWEST_RATE || frame->sample_rate > HIGHEST_RATE)
        return AVERROR_INVALIDDATA;
    self->rate = frame->sample_rate;
    self->format = frame->format;
    SR_SWRESAMPLE(swr_free)(&self->resampler);
    AVChannelLayout stereo = AV_CHANNEL_LAYOUT_STEREO, from = frame->ch_layout;
    if (from.order == AV_CHANNEL_ORDER_UNSPEC)
        SR_AVUTIL(av_channel_layout_default)(&from, from.nb_channels);
    int status = SR_AVUTIL(av_channel_layout_copy)(&self->layout, &frame->ch_layout);
    if (status >= 0)
        status = SR_SWRESAMPLE(swr_alloc_set_opts2)(&self->resampler, &stereo, AV_SAMPLE_FMT_FLT, SR_SAMPLE_RATE, &from,
                                                    self->format, self->rate, 0, NULL);
    /* Left to itself, it would play mono 3 dB down. */
    if (status >= 0 && from.nb_channels == 1)
        status = SR_SWRESAMPLE(swr_set_matrix)(self->resampler, (const double[]){1, 1}, 1);
    return status < 0 ? status : SR_SWRESAMPLE(swr_init)(self->resampler);
}

/* Returns a count of samples. With no input, drains the resampler. */
static int resample(sr_sound_decoder *self, uint8_t **input, int count)
{
    const int room = SR_SWRESAMPLE(swr_get_out_samples)(self->resampler, count);
    if (room <= 0)
        return room;
    uint8_t *output = (uint8_t *)SR_RESERVE(self->samples, 2 * (size_t)room);
    const int made = SR_SWRESAMPLE(swr_convert)(self->resampler, &output, room, (const uint8_t **)input, count);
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
            status = resample(self, self->source.frame->extended_data, self->source.frame->nb_samples);
    }
    self->began |= status > 0;
    if (status < 0 || !self->began)
        return refuse(self, status < 0 ? status : AVERROR_STREAM_NOT_FOUND, error);
    *piece = (sr_sound){self->samples.items, (size_t)status};
    return true;
}
