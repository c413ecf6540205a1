#include "asset/movie.h"

#include "asset/libav.h"

#include <stdlib.h>

#define NOTHING_YET INT64_MIN

/* Also orders keyframes, which begin with their time. */
static int compare_times(const void *first, const void *second)
{
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static double seconds_between(const sr_movie *self, size_t first, size_t second)
{
    return ((double)self->times.items[second] - (double)self->times.items[first]) * av_q2d(self->tick);
}

/* Where frames come unevenly, libav's guess is a rate that fits them all, such as 600; the usual step serves better. */
static AVRational usual_rate(const sr_movie *self, AVRational guess)
{
    const size_t count = self->times.count - 1;
    if (!count)
        return guess;
    int64_t *steps = sr_alloc(count, sizeof *steps);
    for (size_t i = 0; i < count; i++)
        steps[i] = av_sat_sub64(self->times.items[i + 1], self->times.items[i]);
    qsort(steps, count, sizeof *steps, compare_times);
    const int64_t median = steps[count / 2];
    const double ticks = (double)median, rate = 1 / (ticks * av_q2d(self->tick));
    free(steps);
    const double rounding = ticks >= 3 ? 1 / ticks : 0;
    if (ticks == 0 || fabs(rate / av_q2d(guess) - 1) <= 0.03 + rounding)
        return guess;
    return SR_AVUTIL(av_d2q)(rate > 5 ? round(rate) : rate, 100000);
}

static void find_sound(sr_movie *self)
{
    const AVCodec *decoder = NULL;
    const int index = SR_AVFORMAT(av_find_best_stream)(self->source.container, AVMEDIA_TYPE_AUDIO, -1, -1, &decoder, 0);
    const AVStream *sound = index >= 0 ? self->source.container->streams[index] : NULL;
    self->has_sound = sound && sound->codecpar->sample_rate > 0;
    if (!self->has_sound || !self->stamped || sound->start_time == AV_NOPTS_VALUE)
        return;
    /* Opus in Matroska starts below 0, by the samples that its decoder drops. */
    const bool primed = sound->codecpar->codec_id == AV_CODEC_ID_OPUS && sound->start_time < 0;
    const double start = primed ? 0 : (double)sound->start_time * av_q2d(sound->time_base);
    self->sound_lead = (double)self->times.items[0] * av_q2d(self->tick) - start;
}

static int rewind_movie(sr_movie *self)
{
    self->reached = NOTHING_YET;
    self->counted = 0;
    sr_demuxer_close(&self->source);
    const int status = sr_demuxer_open(&self->source, self->file);
    return status < 0 ? status : sr_demuxer_choose(&self->source, AVMEDIA_TYPE_VIDEO);
}

/* `last_ticks` receives how long the file says that its last frame stays. */
static int list_packets(sr_movie *self, int64_t *last_ticks)
{
    self->stamped = true;
    for (int64_t latest = NOTHING_YET; sr_demuxer_read(&self->source) >= 0;) {
        const AVPacket *packet = self->source.packet;
        if (FFMAX(self->times.count, self->keys.count) >= SR_MAX_MOVIE_FRAMES)
            return AVERROR(ERANGE);
        self->stamped = self->stamped && packet->pts != AV_NOPTS_VALUE;
        if (packet->flags & AV_PKT_FLAG_KEY)
            SR_PUSH(self->keys, (sr_keyframe){packet->pts, packet->dts == AV_NOPTS_VALUE ? packet->pts : packet->dts});
        if (packet->flags & AV_PKT_FLAG_DISCARD) /* trimmed away by an edit list */
            continue;
        SR_PUSH(self->times, packet->pts);
        if (packet->pts >= latest) {
            latest = packet->pts;
            *last_ticks = packet->duration;
        }
    }
    if (self->source.input->error < 0)
        return self->source.input->error;
    return self->times.count ? 0 : AVERROR_STREAM_NOT_FOUND;
}

int sr_movie_index(sr_movie *self)
{
    int64_t last_ticks = 0;
    int status = sr_demuxer_choose(&self->source, AVMEDIA_TYPE_VIDEO);
    if (status >= 0)
        status = list_packets(self, &last_ticks);
    if (status < 0)
        return status;
    AVRational guess = SR_AVFORMAT(av_guess_frame_rate)(self->source.container, self->source.stream, NULL);
    guess = guess.num > 0 && guess.den > 0 ? guess : (AVRational){25, 1};
    self->tick = self->stamped ? self->source.stream->time_base : av_inv_q(guess);
    if (!self->stamped) {
        self->keys.count = 0;
        last_ticks = 1;
        for (size_t i = 0; i < self->times.count; i++)
            self->times.items[i] = (int64_t)i;
    }
    qsort(self->times.items, self->times.count, sizeof *self->times.items, compare_times);
    if (self->keys.count)
        qsort(self->keys.items, self->keys.count, sizeof *self->keys.items, compare_times);
    self->rate = usual_rate(self, guess);
    self->seconds = seconds_between(self, 0, self->times.count - 1) +
                    fmax((double)last_ticks * av_q2d(self->tick), 1 / av_q2d(self->rate));
    find_sound(self);
    self->frame = SR_AVUTIL(av_frame_alloc)();
    return self->frame ? rewind_movie(self) : AVERROR(ENOMEM);
}

size_t sr_movie_frame_at(const sr_movie *self, double seconds)
{
    size_t low = 0;
    for (size_t past = self->times.count; past - low > 1;) {
        const size_t middle = (low + past) / 2;
        *(seconds_between(self, 0, middle) <= seconds ? &low : &past) = middle;
    }
    return low;
}

/* NULL if decoding must begin at the start of the file. */
static const sr_keyframe *key_before(const sr_movie *self, int64_t time)
{
    size_t low = 0;
    for (size_t past = self->keys.count; past - low > 1;) {
        const size_t middle = (low + past) / 2;
        *(self->keys.items[middle].shown <= time ? &low : &past) = middle;
    }
    return low ? &self->keys.items[low] : NULL;
}

/* Containers land only near the time asked for, so this reads on to the very packet. */
static int jump_to(sr_movie *self, const sr_keyframe *key)
{
    sr_demuxer *source = &self->source;
    self->reached = NOTHING_YET;
    SR_AVCODEC(avcodec_flush_buffers)(source->codec);
    int status =
        SR_AVFORMAT(av_seek_frame)(source->container, source->stream->index, key->decoded, AVSEEK_FLAG_BACKWARD);
    while (status >= 0 && (status = sr_demuxer_read(source)) >= 0)
        if (source->packet->flags & AV_PKT_FLAG_KEY && source->packet->pts >= key->shown)
            return source->packet->pts == key->shown ? SR_AVCODEC(avcodec_send_packet)(source->codec, source->packet)
                                                     : AVERROR(ESPIPE);
    return status;
}

/* Stops at the first frame at or after `time`, or at the last one there is. */
static int decode_until(sr_movie *self, int64_t time)
{
    sr_demuxer *source = &self->source;
    while (self->reached < time) {
        int status = SR_AVCODEC(avcodec_receive_frame)(source->codec, source->frame);
        if (status >= 0) {
            SR_AVUTIL(av_frame_unref)(self->frame);
            SR_AVUTIL(av_frame_move_ref)(self->frame, source->frame);
            self->reached = self->stamped ? self->frame->pts : (int64_t)self->counted++;
        } else if (status == AVERROR(EAGAIN)) {
            const bool ended = sr_demuxer_read(source) < 0;
            status = ended && source->input->error < 0
                         ? source->input->error
                         : SR_AVCODEC(avcodec_send_packet)(source->codec, ended ? NULL : source->packet);
        }
        if (status < 0)
            return status == AVERROR_EOF && self->reached != NOTHING_YET ? 0 : status;
    }
    return 0;
}

int sr_movie_decode(sr_movie *self, size_t number)
{
    const int64_t time = self->times.items[number];
    const sr_keyframe *key = key_before(self, time);
    const int64_t previous = number ? self->times.items[number - 1] : NOTHING_YET;
    if (self->reached <= time && (!key || self->reached >= FFMIN(key->shown, previous)))
        return decode_until(self, time);
    if (key && jump_to(self, key) >= 0 && decode_until(self, time) >= 0 && self->reached == time)
        return 0;
    /* Not every packet marked as a keyframe can be decoded alone, and not every file can seek. */
    const int status = rewind_movie(self);
    return status < 0 ? status : decode_until(self, time);
}

void sr_movie_release(sr_movie *self)
{
    sr_demuxer_close(&self->source);
    SR_AVUTIL(av_frame_free)(&self->frame);
    free(self->times.items);
    free(self->keys.items);
}
