/* One clock for a file's picture and sound, in seconds from its first frame, found by reading every packet once.
 *
 * Recordings that were joined end to end, or an encoder that restarted, make a file of several segments, each on a
 * clock of its own. They are laid end to end by the picture, or by the first sound track if there is no picture. */
#pragma once

#include "asset/av/sound_tracks.h"
#include "base/memory.h"

typedef struct {
    double start, end; /* on its own clock */
    double first_dts;
    bool starts_with_pts;
    double shift;        /* from its own clock to the timeline */
    size_t runs_by_then; /* how many runs the first sound track had once this was well under way; else 0 */
} sr_segment;

/* Packets of a sound track that follow on from one another. */
typedef struct {
    int64_t first_packet;
    double start, end; /* on its segment's clock */
    size_t segment;
    double master_time; /* where the leading stream was when it began */
    double shift;
    double limit; /* on the timeline: where the sound of a later segment takes over */
} sr_sound_run;

typedef struct {
    sr_track_pan pan;
    SR_ARRAY(sr_sound_run) runs;
} sr_sound_track;

/* Start as {0}. */
typedef struct sr_timeline {
    int pictures; /* the stream's index, or negative */
    SR_ARRAY(sr_segment) segments;
    sr_sound_track tracks[SR_MAX_SOUND_TRACKS]; /* those that are to be heard together */
    int track_count;
    double seconds, sound_seconds;
    bool cut_short;
} sr_timeline;

/* Is shown each packet of the picture, with its times in seconds on the segment's clock. A missing `pts` is NAN. */
typedef int sr_packet_visitor(void *context, const AVPacket *packet, size_t segment, double pts, double dts);

/* Uses up a demuxer that is open and has chosen no stream. `visit` may be NULL, which leaves out cover art. Returns a
 * libav status. */
int sr_timeline_scan(sr_timeline *timeline, sr_demuxer *source, sr_packet_visitor *visit, void *context);
/* What to tell the user of a file that is cut short, or NULL. */
const char *sr_timeline_warning(const sr_timeline *self, sr_arena *arena, const char *path);
void sr_timeline_release(sr_timeline *self);
