#include "asset/av/sound_decoder.h"

#include "asset/av/libav.h"
#include "asset/av/sound_format.h"

#include <libavutil/opt.h>
#include <stdlib.h>
#include <string.h>

enum { LOWEST_RATE = 1000, HIGHEST_RATE = 768000, LOOKAHEAD = 16, HASTY_TAPS = 12 };

/* How far, in seconds, sound may stray from its timestamps before it is eased back by resampling, which suits a clock
 * that drifts; and before it is cut or padded, which suits a lost packet. */
#define DRIFT 0.005
#define JUMP 0.015

typedef struct {
    const sr_sound_track *plan;
    sr_demuxer source;
    int64_t packets;
    size_t run;
    double first_time;         /* of the first packet that failed or frame that did not; NAN before that */
    AVFrame *queue[LOOKAHEAD]; /* decoded, with the timeline's pts */
    int queued;
    bool drained, began, hasty;
    SwrContext *resampler;
    AVChannelLayout layout; /* these three are what the resampler was made for */
    int rate, format;
    SR_ARRAY(float) samples; /* the latest piece */
    int64_t start, end;      /* its place in the whole */
} track_decoder;

struct sr_sound_decoder {
    const char *path;
    sr_where where;
    double origin; /* on the timeline, of sample 0 */
    int64_t position;
    int track_count;
    track_decoder tracks[];
};

static bool refuse(const char *path, sr_where where, int status, sr_error *error)
{
    if (status == AVERROR_STREAM_NOT_FOUND)
        return sr_fail(error, SR_BAD_INPUT, where, "\"%s\" holds no sound", path);
    return sr_fail(error, status == AVERROR(ENOMEM) ? SR_SYSTEM_FAILURE : SR_BAD_INPUT, where,
                   "cannot decode the sound in \"%s\": %s", path, SR_LIBAV_CAUSE(status));
}

bool sr_sound_scan(sr_timeline *timeline, FILE *file, const char *path, sr_where where, sr_error *error)
{
    if (!sr_libav_load(path, where, error))
        return false;
    sr_demuxer source = {0};
    const bool opened = sr_demuxer_open(&source, file) >= 0;
    int status = opened ? sr_demuxer_best(&source, AVMEDIA_TYPE_AUDIO) : -1;
    if (status >= 0)
        status = sr_timeline_scan(timeline, &source, NULL, NULL);
    sr_demuxer_close(&source);
    if (!opened)
        return sr_fail(error, SR_BAD_INPUT, where,
                       "\"%s\" is damaged or is not a sound file; use WAV, AIFF, FLAC, MP3, M4A, Ogg or Opus", path);
    return status >= 0 || refuse(path, where, status, error);
}

/* NAN if there is none. */
static double seconds_of(const track_decoder *self, int64_t pts)
{
    return pts == AV_NOPTS_VALUE ? NAN : (double)pts * av_q2d(self->source.stream->time_base);
}

/* Static functions here that return an int return a libav status. A packet that is damaged, whatever the decoder calls
 * that, is left out: the timestamps that follow tell how long it was. */
static int send_packet(track_decoder *self)
{
    AVPacket *packet = self->source.packet;
    const int status = sr_demuxer_read(&self->source);
    if (status == AVERROR_EOF)
        return SR_AVCODEC(avcodec_send_packet)(self->source.codec, NULL) < 0 ? AVERROR_EOF : 0;
    if (status < 0 || !self->plan->runs.count)
        return status;
    const sr_sound_run *runs = self->plan->runs.items;
    self->run += self->run + 1 < self->plan->runs.count && runs[self->run + 1].first_packet == self->packets;
    self->packets++;
    if (packet->pts != AV_NOPTS_VALUE) {
        const double ticks = runs[self->run].shift / av_q2d(self->source.stream->time_base);
        packet->pts = packet->dts = av_sat_add64(packet->pts, llrint(av_clipd(ticks, -0x1p62, 0x1p62)));
    }
    const double time = seconds_of(self, packet->pts);
    if (time + seconds_of(self, packet->duration) / 2 > runs[self->run].limit)
        return 0;
    const int sent = SR_AVCODEC(avcodec_send_packet)(self->source.codec, packet);
    if (sent < 0 && isnan(self->first_time))
        self->first_time = time;
    return sent == AVERROR(ENOMEM) ? sent : 0;
}

static int fill_queue(track_decoder *self)
{
    AVFrame *frame = self->source.frame;
    for (int failures = 0; !self->drained && self->queued < LOOKAHEAD;) {
        int status = SR_AVCODEC(avcodec_receive_frame)(self->source.codec, frame);
        if (status >= 0 && frame->sample_rate >= LOWEST_RATE && frame->sample_rate <= HIGHEST_RATE) {
            /* libav counts out the timestamps of bare AAC at the rate that the file began with. */
            if (frame->sample_rate != self->source.stream->codecpar->sample_rate && sr_demuxer_is(&self->source, "aac"))
                frame->pts = AV_NOPTS_VALUE;
            if (isnan(self->first_time))
                self->first_time = seconds_of(self, frame->pts);
            self->queue[self->queued] = SR_AVUTIL(av_frame_clone)(frame);
            status = self->queue[self->queued] ? ++self->queued : AVERROR(ENOMEM);
        } else if (status < 0 && status != AVERROR_EOF && status != AVERROR(ENOMEM)) {
            failures = status == AVERROR(EAGAIN) ? 0 : (failures + 1) % 64;
            status = failures ? 0 : send_packet(self);
        }
        self->drained = status == AVERROR_EOF;
        if (status < 0 && !self->drained)
            return status;
    }
    return 0;
}

/* By how many seconds the queue is due later than it would be heard. Timestamps jitter and single ones go astray, so
 * only what all its frames agree on counts. */
static double lateness(const track_decoder *self, double heard)
{
    const double own = seconds_of(self, self->queue[0]->pts) - heard;
    double least = NAN, most = NAN;
    for (int i = 0; i < self->queued; i++) {
        const double late = seconds_of(self, self->queue[i]->pts) - heard;
        least = fmin(least, late);
        most = fmax(most, late);
        heard += (double)self->queue[i]->nb_samples / self->queue[i]->sample_rate;
    }
    const double agreed = least > 0 ? least : most < 0 ? most : 0;
    if (fabs(own - agreed) < DRIFT / 2) /* they differ only by the container's rounding */
        return self->queued > 2 || !self->began || fabs(own) > 0.1 ? own : 0;
    return agreed;
}

static int make_resampler(track_decoder *self, const AVFrame *frame)
{
    self->rate = frame->sample_rate;
    self->format = frame->format;
    AVChannelLayout stereo = AV_CHANNEL_LAYOUT_STEREO, from = frame->ch_layout;
    if (from.order == AV_CHANNEL_ORDER_UNSPEC || from.nb_channels == 1)
        SR_AVUTIL(av_channel_layout_default)(&from, from.nb_channels);
    int status = SR_AVUTIL(av_channel_layout_copy)(&self->layout, &frame->ch_layout);
    if (status >= 0)
        status = SR_SWRESAMPLE(swr_alloc_set_opts2)(&self->resampler, &stereo, AV_SAMPLE_FMT_FLT, SR_SAMPLE_RATE, &from,
                                                    self->format, self->rate, 0, NULL);
    if (status >= 0 && self->hasty)
        status = SR_AVUTIL(av_opt_set_int)(self->resampler, "filter_size", HASTY_TAPS, 0);
    /* Left to itself, it would play mono 3 dB down. */
    if (status >= 0 && from.nb_channels == 1)
        status = SR_SWRESAMPLE(swr_set_matrix)(self->resampler, (const double[]){1, 1}, 1);
    return status < 0 ? status : SR_SWRESAMPLE(swr_init)(self->resampler);
}

/* Makes the piece that follows the last. With no frame, drains the resampler and frees it. */
static int resample(track_decoder *self, const AVFrame *frame)
{
    const int count = frame ? frame->nb_samples : 0;
    /* Easing may stretch it. */
    const int room = SR_SWRESAMPLE(swr_get_out_samples)(self->resampler, count + count / 64);
    uint8_t *output = (uint8_t *)SR_RESERVE(self->samples, 2 * (size_t)FFMAX(room, 1));
    const int made = room <= 0
                         ? room
                         : SR_SWRESAMPLE(swr_convert)(self->resampler, &output, room,
                                                      frame ? (const uint8_t **)frame->extended_data : NULL, count);
    if (!frame)
        SR_SWRESAMPLE(swr_free)(&self->resampler);
    self->start = self->end;
    self->end += FFMAX(made, 0);
    return made;
}

static int next_piece(track_decoder *self, double origin)
{
    int status = fill_queue(self);
    if (status < 0 || !self->queued)
        return status < 0 ? status : self->resampler ? resample(self, NULL) : AVERROR_EOF;
    AVFrame *frame = self->queue[0];
    const int64_t inside = self->resampler ? SR_SWRESAMPLE(swr_get_delay)(self->resampler, SR_SAMPLE_RATE) : 0;
    const double heard = origin + (double)(self->end + inside) / SR_SAMPLE_RATE;
    const double late = av_clipd(lateness(self, heard), -2 * SR_MAX_STREAM_SECONDS, 2 * SR_MAX_STREAM_SECONDS);
    const bool jumps = fabs(late) > JUMP || !self->began;
    /* Rate and channels can change part of the way through a file. */
    if (self->resampler && (jumps || frame->sample_rate != self->rate || frame->format != self->format ||
                            SR_AVUTIL(av_channel_layout_compare)(&frame->ch_layout, &self->layout) != 0))
        return resample(self, NULL);
    if (!self->resampler)
        status = make_resampler(self, frame);
    if (jumps)
        self->end += llrint(late * SR_SAMPLE_RATE);
    else if (status >= 0 && fabs(late) > DRIFT)
        status =
            SR_SWRESAMPLE(swr_set_compensation)(self->resampler, (int)lrint(late * SR_SAMPLE_RATE), 2 * SR_SAMPLE_RATE);
    if (status >= 0)
        status = resample(self, frame);
    self->began = true;
    SR_AVUTIL(av_frame_free)(&frame);
    memmove((void *)self->queue, (void *)(self->queue + 1), (size_t)--self->queued * sizeof(AVFrame *));
    return status;
}

/* Returns how many of the samples come before the track's end. Where pieces overlap, the earlier is heard. */
static int add_track(track_decoder *self, const sr_sound_decoder *decoder, float *stereo, int count)
{
    const float gains[2] = {self->plan->pan.left, self->plan->pan.right};
    const int64_t first = decoder->position, last = first + count;
    for (int64_t done = first;;) {
        for (done = FFMAX(done, FFMIN(self->start, last)); done < FFMIN(self->end, last); done++)
            for (int side = 0; side < 2; side++) {
                /* A file of floats can hold anything, and one NaN would spread through the mix. */
                const float sample = self->samples.items[2 * (done - self->start) + side];
                stereo[2 * (done - first) + side] += fabsf(sample) < 1e6f ? gains[side] * sample : 0;
            }
        const int status = done < last ? next_piece(self, decoder->origin) : AVERROR_EOF;
        if (status < 0)
            return status == AVERROR_EOF ? (int)(done - first) : status;
    }
}

bool sr_sound_decoder_next(sr_sound_decoder *self, float *stereo, size_t count, size_t *held, sr_error *error)
{
    memset(stereo, 0, 2 * count * sizeof *stereo);
    *held = 0;
    for (int i = 0; i < self->track_count; i++) {
        const int added = add_track(&self->tracks[i], self, stereo, (int)count);
        if (added < 0)
            return refuse(self->path, self->where, added, error);
        *held = FFMAX(*held, (size_t)added);
    }
    self->position += (int64_t)count;
    return true;
}

sr_sound_decoder *sr_sound_decoder_new(const sr_timeline *timeline, FILE *file, const char *path, sr_where where,
                                       sr_error *error)
{
    sr_sound_decoder *self = sr_alloc(1, sizeof *self + (size_t)timeline->track_count * sizeof(track_decoder));
    *self = (sr_sound_decoder){path, where, .track_count = timeline->track_count};
    int status = 0, frames = 0;
    double first = NAN;
    for (int i = 0; status >= 0 && i < self->track_count; i++) {
        track_decoder *own = &self->tracks[i];
        own->plan = &timeline->tracks[i];
        own->first_time = NAN;
        if ((status = sr_demuxer_open(&own->source, file)) >= 0 &&
            (status = sr_demuxer_choose(&own->source, own->plan->pan.stream)) >= 0)
            status = fill_queue(own);
        frames += own->queued;
        first = fmin(first, own->first_time);
    }
    /* Sound alone begins with its first sample, which only the decoder knows: it drops the encoder's delay. */
    self->origin = timeline->pictures < 0 && !isnan(first) ? first : 0;
    if (status < 0 || !frames) {
        refuse(path, where, status < 0 ? status : isnan(first) ? AVERROR_STREAM_NOT_FOUND : AVERROR_INVALIDDATA, error);
        sr_sound_decoder_free(&self);
    }
    return self;
}

void sr_sound_decoder_hasten(sr_sound_decoder *self)
{
    for (int i = 0; i < self->track_count; i++)
        self->tracks[i].hasty = true;
}

void sr_sound_decoder_free(sr_sound_decoder **decoder)
{
    sr_sound_decoder *self = *decoder;
    for (int i = 0; self && i < self->track_count; i++) {
        track_decoder *own = &self->tracks[i];
        while (own->queued)
            SR_AVUTIL(av_frame_free)(&own->queue[--own->queued]);
        SR_SWRESAMPLE(swr_free)(&own->resampler);
        SR_AVUTIL(av_channel_layout_uninit)(&own->layout);
        sr_demuxer_close(&own->source);
        free(own->samples.items);
    }
    free(self);
    *decoder = NULL;
}
