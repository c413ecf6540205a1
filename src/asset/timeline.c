#include "asset/timeline.h"

#include "asset/libav.h"

#include <stdlib.h>
#include <string.h>

/* In seconds. */
#define JITTER 0.1     /* timestamps that stray by less have not jumped */
#define LONGEST_GAP 10 /* in a stream format, as FFmpeg has it: a longer one is a new clock */
#define INTERLEAVE 1.5 /* how far apart in time the sound and picture at one place in a file may be */

typedef struct {
    int64_t packets;
    double latest, next; /* the last packet's dts, and the one that would follow it */
    double latest_pts;
} stream_clock;

typedef struct {
    sr_timeline *timeline;
    sr_demuxer *source;
    bool stream_format; /* its clock may restart anywhere, as in MPEG-TS and Ogg */
    stream_clock master, tracks[SR_MAX_SOUND_TRACKS];
    /* For each segment, how many runs the first sound track had once the segment was well under way; else 0. */
    SR_ARRAY(size_t) runs_by_then;
    double held; /* the latest end of any packet */
    bool ends_in_damage;
} scan;

static const char *language_of(const AVStream *stream)
{
    const AVDictionaryEntry *tag = SR_AVUTIL(av_dict_get)(stream->metadata, "language", NULL, 0);
    return tag && strcmp(tag->value, "und") != 0 ? tag->value : NULL;
}

/* Cameras and broadcast formats keep each channel as a track. Other languages and commentaries are alternatives. */
static bool is_companion(const AVStream *best, const AVStream *other)
{
    enum {
        ALTERNATIVE = AV_DISPOSITION_DUB | AV_DISPOSITION_COMMENT | AV_DISPOSITION_HEARING_IMPAIRED |
                      AV_DISPOSITION_VISUAL_IMPAIRED | AV_DISPOSITION_DESCRIPTIONS
    };
    const AVCodecParameters *own = other->codecpar;
    const char *wanted = language_of(best), *language = language_of(other);
    return best->codecpar->ch_layout.nb_channels == 1 && own->codec_type == AVMEDIA_TYPE_AUDIO &&
           own->ch_layout.nb_channels == 1 && own->sample_rate > 0 && !(other->disposition & ALTERNATIVE) &&
           (!wanted || !language || strcmp(wanted, language) == 0) && SR_AVCODEC(avcodec_find_decoder)(own->codec_id);
}

static uint64_t speaker_of(const AVStream *stream)
{
    const AVChannelLayout *layout = &stream->codecpar->ch_layout;
    return layout->order == AV_CHANNEL_ORDER_NATIVE ? layout->u.mask : AV_CH_FRONT_CENTER;
}

/* Tracks that name their speakers are mixed down as ITU-R BS.775 says. Others go left and right in pairs. */
static void pan_tracks(sr_timeline *self, const AVFormatContext *container)
{
    const uint64_t front = AV_CH_LAYOUT_STEREO | AV_CH_LAYOUT_STEREO_DOWNMIX;
    const uint64_t left = AV_CH_FRONT_LEFT | AV_CH_STEREO_LEFT | AV_CH_SIDE_LEFT | AV_CH_BACK_LEFT;
    const uint64_t right = AV_CH_FRONT_RIGHT | AV_CH_STEREO_RIGHT | AV_CH_SIDE_RIGHT | AV_CH_BACK_RIGHT;
    bool named = false;
    for (int i = 0; i < self->track_count; i++)
        named |= (speaker_of(container->streams[self->tracks[i].stream]) & (left | right)) != 0;
    for (int i = 0; i < self->track_count; i++) {
        sr_sound_track *track = &self->tracks[i];
        const uint64_t speaker = speaker_of(container->streams[track->stream]);
        if (named && self->track_count > 1) {
            const float gain = speaker & front ? 1 : (float)M_SQRT1_2;
            track->left = speaker & right ? 0 : gain;
            track->right = speaker & left ? 0 : gain;
        } else {
            track->left = i % 2 == 0;
            track->right = i % 2 == 1 || i == self->track_count - 1;
        }
    }
}

static void choose_streams(sr_timeline *self, const sr_demuxer *source, bool with_cover_art)
{
    const AVFormatContext *container = source->container;
    self->pictures = sr_demuxer_best(source, AVMEDIA_TYPE_VIDEO);
    if (self->pictures >= 0 && !with_cover_art &&
        container->streams[self->pictures]->disposition & AV_DISPOSITION_ATTACHED_PIC)
        self->pictures = AVERROR_STREAM_NOT_FOUND;
    const int best = sr_demuxer_best(source, AVMEDIA_TYPE_AUDIO);
    for (int i = 0; best >= 0 && i < (int)container->nb_streams && self->track_count < SR_MAX_SOUND_TRACKS; i++)
        if (i == best || is_companion(container->streams[best], container->streams[i]))
            self->tracks[self->track_count++].stream = i;
    pan_tracks(self, container);
}

/* Sound has no reordering. Pictures are reordered, but never around a keyframe, and only stream formats store dts. */
static bool restarts(const scan *self, const AVPacket *packet, double pts, double dts)
{
    const stream_clock *clock = &self->master;
    if (self->stream_format && (dts < clock->latest - JITTER || dts > clock->next + LONGEST_GAP))
        return true;
    const double slack = self->timeline->pictures >= 0 ? JITTER : INTERLEAVE;
    return packet->flags & AV_PKT_FLAG_KEY && pts < clock->latest_pts - slack;
}

static void advance(stream_clock *clock, double pts, double dts, double duration)
{
    *clock = (stream_clock){clock->packets + 1, dts, dts + duration, isnan(pts) ? dts : pts};
}

static void take_master(scan *self, const AVPacket *packet, double pts, double dts, double duration)
{
    sr_timeline *timeline = self->timeline;
    if (!timeline->segments.count || restarts(self, packet, pts, dts)) {
        SR_PUSH(timeline->segments, (sr_segment){INFINITY, -INFINITY, dts, !isnan(pts)});
        SR_PUSH(self->runs_by_then, 0);
    }
    advance(&self->master, pts, dts, duration);
    if (packet->flags & AV_PKT_FLAG_DISCARD) /* trimmed away by an edit list */
        return;
    const size_t last = timeline->segments.count - 1;
    sr_segment *segment = &timeline->segments.items[last];
    const double shown = segment->starts_with_pts ? pts : NAN;
    segment->start = segment->starts_with_pts ? fmin(segment->start, shown) : segment->first_dts;
    segment->end = fmax(segment->end, (isnan(shown) ? dts - segment->first_dts + segment->start : shown) + duration);
    if (!self->runs_by_then.items[last] && segment->end - segment->start > INTERLEAVE)
        self->runs_by_then.items[last] = timeline->tracks[0].runs.count;
}

static void take_sound(scan *self, int index, double time, double duration)
{
    sr_sound_track *track = &self->timeline->tracks[index];
    stream_clock *clock = &self->tracks[index];
    if (!clock->packets || fabs(time - clock->next) > JITTER)
        SR_PUSH(track->runs, (sr_sound_run){clock->packets, time, time, FFMAX(self->timeline->segments.count, 1) - 1,
                                            self->master.packets ? self->master.latest : time});
    track->runs.items[track->runs.count - 1].end = time + duration;
    advance(clock, time, time, duration);
}

static int take_packet(scan *self, sr_packet_visitor *visit, void *context)
{
    sr_timeline *timeline = self->timeline;
    const AVPacket *packet = self->source->packet;
    AVStream *stream = self->source->container->streams[packet->stream_index];
    const double tick = av_q2d(stream->time_base), pts = packet->pts == AV_NOPTS_VALUE ? NAN : packet->pts * tick;
    const double stated_dts = packet->dts == AV_NOPTS_VALUE ? pts : (double)packet->dts * tick;
    double duration = (double)packet->duration * tick;
    self->held = fmax(self->held, fmax(pts, stated_dts) + duration);

    if (stream->index == timeline->pictures) {
        const AVRational rate = SR_AVFORMAT(av_guess_frame_rate)(self->source->container, stream, NULL);
        duration = duration > 0 ? duration : rate.num > 0 && rate.den > 0 ? 1 / av_q2d(rate) : 0.04;
        const double dts = isnan(stated_dts) ? self->master.next : stated_dts;
        take_master(self, packet, pts, dts, duration);
        /* Its clock cannot restart, so its sound needs no more of the picture than where that begins. */
        if (!visit && self->master.latest > timeline->segments.items[0].start + INTERLEAVE &&
            sr_demuxer_is(self->source, "mov"))
            stream->discard = AVDISCARD_ALL;
        return visit ? visit(context, packet, timeline->segments.count - 1, pts, dts) : 0;
    }
    for (int i = 0; i < timeline->track_count; i++)
        if (stream->index == timeline->tracks[i].stream) {
            const double time = isnan(pts) ? self->tracks[i].next : pts;
            if (i == 0 && timeline->pictures < 0)
                take_master(self, packet, time, time, duration);
            take_sound(self, i, time, duration);
        }
    return 0;
}

/* Near a join, the file holds packets of both clocks. The right one puts the run nearest to the picture beside it. */
static size_t segment_of(const sr_timeline *self, const sr_sound_run *run, const sr_sound_run *previous)
{
    const sr_segment *segments = self->segments.items;
    const size_t own = run->segment;
    const double here = fabs(run->start - run->master_time);
    if (here < INTERLEAVE && (!previous || previous->segment < own))
        return own;
    const double after = own + 1 < self->segments.count
                             ? fabs(run->start - segments[own + 1].start + segments[own].end - run->master_time)
                             : INFINITY;
    const double before = own && previous && previous->segment < own
                              ? fabs(run->start - segments[own - 1].end + segments[own].start - run->master_time)
                              : INFINITY;
    return here <= fmin(before, after) ? own : after <= before ? own + 1 : own - 1;
}

static void lay_segments(const scan *self)
{
    sr_timeline *timeline = self->timeline;
    sr_segment *segments = timeline->segments.items;
    double end = 0;
    for (size_t i = 0; i < timeline->segments.count; i++) {
        if (segments[i].start > segments[i].end) /* nothing of it is shown */
            segments[i].start = segments[i].end = segments[i].first_dts;
        /* If the sound went on unbroken, so did the clock, and only the picture has a gap or an overlap. */
        const size_t runs = self->runs_by_then.items[i];
        const sr_sound_run *run = runs ? &timeline->tracks[0].runs.items[runs - 1] : NULL;
        const bool unbroken = run && run->segment < i && run->end > segments[i].start + JITTER &&
                              run->end > segments[run->segment].end + JITTER && run->end < segments[i].end + INTERLEAVE;
        segments[i].shift = unbroken ? segments[run->segment].shift : end - segments[i].start;
        end = segments[i].end + segments[i].shift;
        timeline->seconds = fmax(timeline->seconds, end);
    }
}

static void lay_runs(sr_timeline *self, const sr_sound_track *track)
{
    double limit = INFINITY;
    for (size_t i = track->runs.count; i-- > 0;) {
        sr_sound_run *run = &track->runs.items[i];
        if (i + 1 < track->runs.count && run[1].shift != self->segments.items[run->segment].shift &&
            run[1].segment > run->segment)
            limit = self->segments.items[run[1].segment].start + run[1].shift;
        run->shift = self->segments.items[run->segment].shift;
        run->limit = limit;
        if (i + 1 == track->runs.count)
            self->sound_seconds = fmax(self->sound_seconds, run->end + run->shift);
    }
}

static bool is_cut_short(const scan *self)
{
    enum { SLOPPY_HEADER_BYTES = 64 };
    const AVFormatContext *container = self->source->container;
    const int64_t size = SR_AVFORMAT(avio_size)(container->pb);
    if (self->ends_in_damage || self->source->declared_bytes > size + SLOPPY_HEADER_BYTES)
        return true;
    if (!sr_demuxer_is(self->source, "mov"))
        return container->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
               self->timeline->segments.count == 1 && (double)container->duration / AV_TIME_BASE > self->held + 0.25;
    for (unsigned i = 0; i < container->nb_streams; i++) {
        const int count = SR_AVFORMAT(avformat_index_get_entries_count)(container->streams[i]);
        const AVIndexEntry *last = SR_AVFORMAT(avformat_index_get_entry)(container->streams[i], count - 1);
        if (last && last->pos > size - last->size)
            return true;
    }
    return false;
}

/* A sound file's own figure allows for its encoder's delay and padding. */
static void prefer_stated_length(sr_timeline *self, const AVFormatContext *container)
{
    const AVStream *stream = container->streams[self->tracks[0].stream];
    const double stated = stream->duration > 0 ? (double)stream->duration * av_q2d(stream->time_base)
                                               : (double)container->duration / AV_TIME_BASE;
    if (container->duration_estimation_method != AVFMT_DURATION_FROM_BITRATE &&
        fabs(stated - self->sound_seconds) < JITTER)
        self->sound_seconds = stated;
}

static void finish(scan *self)
{
    sr_timeline *timeline = self->timeline;
    if (!timeline->segments.count)
        SR_PUSH(timeline->segments, (sr_segment){0});
    SR_PUSH(self->runs_by_then, 0);
    for (sr_sound_track *track = timeline->tracks; track < timeline->tracks + timeline->track_count; track++)
        for (sr_sound_run *run = track->runs.items; run && run < track->runs.items + track->runs.count; run++)
            run->segment = segment_of(timeline, run, run > track->runs.items ? run - 1 : NULL);
    lay_segments(self);
    for (int i = 0; i < timeline->track_count; i++)
        lay_runs(timeline, &timeline->tracks[i]);
    if (timeline->pictures < 0 && timeline->track_count)
        prefer_stated_length(timeline, self->source->container);
    timeline->cut_short = is_cut_short(self);
}

int sr_timeline_scan(sr_timeline *timeline, sr_demuxer *source, sr_packet_visitor *visit, void *context)
{
    choose_streams(timeline, source, visit != NULL);
    scan self = {timeline, source, source->container->iformat->flags & AVFMT_TS_DISCONT};
    int status = 0;
    while (status >= 0 && (status = sr_demuxer_read(source)) >= 0) {
        self.ends_in_damage = source->packet->flags & AV_PKT_FLAG_CORRUPT;
        status = take_packet(&self, visit, context);
    }
    if (status == AVERROR_EOF)
        finish(&self);
    free(self.runs_by_then.items);
    return status == AVERROR_EOF ? 0 : status;
}

const char *sr_timeline_warning(const sr_timeline *self, sr_arena *arena, const char *path)
{
    const double seconds = self->pictures >= 0 ? self->seconds : self->sound_seconds;
    return self->cut_short
               ? sr_arena_printf(arena, "\"%s\" is cut short; using the %.2f s that it holds", path, seconds)
               : NULL;
}

void sr_timeline_release(sr_timeline *self)
{
    free(self->segments.items);
    for (int i = 0; i < self->track_count; i++)
        free(self->tracks[i].runs.items);
    *self = (sr_timeline){0};
}
