#include "asset/av/timeline.h"

#include "asset/av/libav.h"

#include <stdlib.h>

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
    double held; /* the latest end of any packet */
    bool ends_in_damage;
} scan;

static void choose_streams(sr_timeline *self, const sr_demuxer *source, bool with_cover_art)
{
    self->pictures = sr_demuxer_best(source, AVMEDIA_TYPE_VIDEO);
    if (self->pictures >= 0 && !with_cover_art &&
        source->container->streams[self->pictures]->disposition & AV_DISPOSITION_ATTACHED_PIC)
        self->pictures = AVERROR_STREAM_NOT_FOUND;
    sr_track_pan pans[SR_MAX_SOUND_TRACKS];
    self->track_count = sr_sound_tracks_choose(source, pans);
    for (int i = 0; i < self->track_count; i++)
        self->tracks[i].pan = pans[i];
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
    if (!timeline->segments.count || restarts(self, packet, pts, dts))
        SR_PUSH(timeline->segments, (sr_segment){INFINITY, -INFINITY, dts, !isnan(pts)});
    advance(&self->master, pts, dts, duration);
    if (packet->flags & AV_PKT_FLAG_DISCARD) /* trimmed away by an edit list */
        return;
    sr_segment *segment = &timeline->segments.items[timeline->segments.count - 1];
    const double shown = segment->starts_with_pts ? pts : NAN;
    segment->start = segment->starts_with_pts ? fmin(segment->start, shown) : segment->first_dts;
    segment->end = fmax(segment->end, (isnan(shown) ? dts - segment->first_dts + segment->start : shown) + duration);
    if (!segment->runs_by_then && segment->end - segment->start > INTERLEAVE)
        segment->runs_by_then = timeline->tracks[0].runs.count;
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
        if (stream->index == timeline->tracks[i].pan.stream) {
            const double time = isnan(pts) ? self->tracks[i].next : pts;
            if (i == 0 && timeline->pictures < 0)
                take_master(self, packet, time, time, duration);
            take_sound(self, i, time, duration);
        }
    return 0;
}

/* Near a join, the file holds packets of both clocks. The right one puts the run nearest to the picture beside it. */
static size_t segment_of(const sr_timeline *self, const sr_sound_run *runs, size_t index)
{
    const sr_sound_run *run = &runs[index];
    const bool entering = !index || runs[index - 1].segment < run->segment;
    const sr_segment *segments = self->segments.items;
    const size_t own = run->segment;
    const double here = fabs(run->start - run->master_time);
    if (here < INTERLEAVE && entering)
        return own;
    const double after = own + 1 < self->segments.count
                             ? fabs(run->start - segments[own + 1].start + segments[own].end - run->master_time)
                             : INFINITY;
    const double before = own && index && entering
                              ? fabs(run->start - segments[own - 1].end + segments[own].start - run->master_time)
                              : INFINITY;
    return here <= fmin(before, after) ? own : after <= before ? own + 1 : own - 1;
}

static void lay_segments(sr_timeline *timeline)
{
    sr_segment *segments = timeline->segments.items;
    double end = 0;
    for (size_t i = 0; i < timeline->segments.count; i++) {
        if (segments[i].start > segments[i].end) /* nothing of it is shown */
            segments[i].start = segments[i].end = segments[i].first_dts;
        /* If the sound went on unbroken, so did the clock, and only the picture has a gap or an overlap. */
        const size_t runs = segments[i].runs_by_then;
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
    const AVStream *stream = container->streams[self->tracks[0].pan.stream];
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
    for (sr_sound_track *track = timeline->tracks; track < timeline->tracks + timeline->track_count; track++)
        for (size_t i = 0; i < track->runs.count; i++)
            track->runs.items[i].segment = segment_of(timeline, track->runs.items, i);
    lay_segments(timeline);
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
