#include "asset/av/movie.h"

#include "asset/av/libav.h"

static void forget_frames(sr_movie *self, bool from_start)
{
    self->number = self->next_number = -1;
    self->from_start = from_start;
}

static int rewind_movie(sr_movie *self)
{
    forget_frames(self, true);
    self->next_packet = 0;
    sr_demuxer_close(&self->source);
    const int status = sr_demuxer_open(&self->source, self->file);
    return status < 0 ? status : sr_demuxer_choose(&self->source, self->index.timeline.pictures);
}

/* The packet's place in the file stands in for its pts, which the decoder hands on to the frame. A packet that the
 * decoder refuses is a lost frame, and no reason to stop. */
static int send_packet(sr_movie *self)
{
    AVPacket *packet = self->source.packet;
    packet->pts = packet->dts = (int64_t)self->next_packet++;
    const int status = SR_AVCODEC(avcodec_send_packet)(self->source.codec, packet);
    self->damaged |= self->number >= 0 && (status < 0 || packet->flags & AV_PKT_FLAG_CORRUPT);
    return status == AVERROR(ENOMEM) ? status : 0;
}

static bool is_flawed(const AVFrame *frame)
{
    return frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT;
}

/* Leaves the decoder's next frame in `next`, and its number, which is -1 if it is not to be shown. */
static int decode_next(sr_movie *self)
{
    sr_demuxer *source = &self->source;
    int status = 0;
    for (int failures = 0; (status = SR_AVCODEC(avcodec_receive_frame)(source->codec, self->next)) < 0;) {
        if (status == AVERROR_EOF || status == AVERROR(ENOMEM))
            return status;
        if (status != AVERROR(EAGAIN) && ++failures < 64)
            continue;
        status = sr_demuxer_read(source);
        if (status == AVERROR_EOF)
            status = SR_AVCODEC(avcodec_send_packet)(source->codec, NULL) < 0 ? AVERROR_EOF : 0;
        else if (status >= 0)
            status = send_packet(self);
        if (status < 0)
            return status;
        failures = 0;
    }
    self->damaged |= self->number >= 0 && is_flawed(self->next);
    const sr_movie_index *index = &self->index;
    const int64_t packet = self->next->pts;
    const int64_t listed =
        packet >= 0 && packet < (int64_t)index->numbers.count ? index->numbers.items[packet] : self->number + 1;
    self->next_number = index->counted && listed >= 0 ? FFMAX(listed, self->number + 1) : listed;
    return 0;
}

static void step(sr_movie *self)
{
    FFSWAP(AVFrame *, self->frame, self->next);
    self->number = self->next_number;
    self->next_number = -1;
}

/* Stops at the last frame that is not past `number`. */
static int decode_until(sr_movie *self, int64_t number)
{
    while (self->number < number) {
        const int status = self->next_number > self->number ? 0 : decode_next(self);
        if (status < 0)
            return status == AVERROR_EOF ? 0 : status;
        if (self->next_number > number)
            break;
        if (self->next_number > self->number)
            step(self);
    }
    return 0;
}

/* Raw H.264 that was put in a container may have been stamped in the order of its packets. */
static int notice_false_order(sr_movie *self)
{
    enum { ENOUGH = 32 };
    for (int i = 0; i < ENOUGH && !self->index.counted && decode_next(self) >= 0; i++) {
        self->index.counted = self->next_number >= 0 && self->next_number < self->number;
        self->number = FFMAX(self->number, self->next_number);
    }
    for (size_t i = 0; self->index.counted && i < self->index.numbers.count; i++)
        self->index.numbers.items[i] = FFMIN(self->index.numbers.items[i], 0);
    return rewind_movie(self);
}

int sr_movie_start(sr_movie *self)
{
    self->frame = SR_AVUTIL(av_frame_alloc)();
    self->next = SR_AVUTIL(av_frame_alloc)();
    int status = self->frame && self->next ? sr_movie_index_build(&self->index, &self->source) : AVERROR(ENOMEM);
    if (status >= 0)
        status = rewind_movie(self);
    self->damaged = self->index.damaged;
    const bool suspect = status >= 0 && self->index.in_order && self->source.stream->codecpar->video_delay > 0;
    return suspect ? notice_false_order(self) : status;
}

/* 0 if decoding must begin at the start of the file. */
static size_t key_before(const sr_movie_index *index, int64_t number)
{
    size_t low = 0;
    for (size_t past = index->counted ? 0 : index->keys.count; past - low > 1;) {
        const size_t middle = (low + past) / 2;
        *(index->keys.items[middle].number <= number ? &low : &past) = middle;
    }
    return low;
}

/* Containers land only near the place asked for, so this reads on to the very packet. */
static bool seek_to(sr_movie *self, const sr_keyframe *key)
{
    sr_demuxer *source = &self->source;
    const bool by_time = self->index.timeline.segments.count == 1;
    const int64_t place = !by_time ? key->position : key->dts == AV_NOPTS_VALUE ? key->pts : key->dts;
    if (SR_AVFORMAT(av_seek_frame)(source->container, source->stream->index, place,
                                   by_time ? AVSEEK_FLAG_BACKWARD : AVSEEK_FLAG_BYTE) < 0)
        return false;
    const AVPacket *packet = source->packet;
    while (sr_demuxer_read(source) >= 0)
        if (packet->flags & AV_PKT_FLAG_KEY && (packet->pts >= key->pts || !by_time))
            return packet->pts == key->pts && packet->pos == key->position;
    return false;
}

/* Not every file can seek; but reading packets is quick beside decoding them. */
static int jump_to(sr_movie *self, const sr_keyframe *key)
{
    int status = 0;
    if (seek_to(self, key)) {
        SR_AVCODEC(avcodec_flush_buffers)(self->source.codec);
        status = self->damaged ? sr_demuxer_choose(&self->source, self->index.timeline.pictures) : 0;
    } else {
        status = rewind_movie(self);
        for (int32_t i = 0; status >= 0 && i <= key->packet; i++)
            status = sr_demuxer_read(&self->source);
    }
    forget_frames(self, false);
    self->next_packet = (size_t)key->packet;
    return status < 0 ? status : send_packet(self);
}

/* Not every packet marked as a keyframe can be decoded alone, and a damaged one is patched from the frames before. */
static bool starts_cleanly(sr_movie *self, const sr_keyframe *key, int64_t number)
{
    if (jump_to(self, key) < 0)
        return false;
    while (self->next_number < key->number)
        if (decode_next(self) < 0)
            return false;
    return self->next_number <= number && !is_flawed(self->next);
}

static int restart_before(sr_movie *self, int64_t number)
{
    size_t key = key_before(&self->index, number);
    self->fresh_for = self->damaged || !key ? key : SIZE_MAX;
    for (size_t back = 1; key > 0; key -= FFMIN(key, back), back *= 2)
        if (starts_cleanly(self, &self->index.keys.items[key], number))
            return 0;
    return rewind_movie(self);
}

int sr_movie_decode(sr_movie *self, int64_t number)
{
    const size_t key = key_before(&self->index, number);
    const int64_t reached = FFMAX(self->number, self->next_number);
    const bool behind = number < self->number || (self->number < 0 && !self->from_start);
    const bool ahead = key && reached + 1 < FFMIN(self->index.keys.items[key].number, number);
    int status = behind || ahead ? restart_before(self, number) : 0;
    if (status >= 0 && (!self->damaged || self->fresh_for == key))
        status = decode_until(self, number);
    if (status >= 0 && self->damaged && self->fresh_for != key && (status = restart_before(self, number)) >= 0)
        status = decode_until(self, number);
    if (status < 0 || self->number >= 0)
        return status;
    if (self->next_number < 0)
        return AVERROR_INVALIDDATA;
    SR_AVUTIL(av_frame_unref)(self->frame);
    return SR_AVUTIL(av_frame_ref)(self->frame, self->next);
}

void sr_movie_release(sr_movie *self)
{
    sr_demuxer_close(&self->source);
    sr_movie_index_release(&self->index);
    SR_AVUTIL(av_frame_free)(&self->frame);
    SR_AVUTIL(av_frame_free)(&self->next);
}
