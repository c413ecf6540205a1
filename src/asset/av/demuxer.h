/* The packets of a sound or movie file, through libav, which is never given a name that it could follow. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <stdbool.h>
#include <stdio.h>

/* The frames so far of sound that has no container, such as MP3, and so no timestamps but their count. */
typedef struct {
    int64_t frames, bytes, end_position; /* of the whole frames */
    int64_t next_pts, shift;
} sr_frame_count;

/* Start as {0}, and do not move it while it is open. Functions that return an int return a libav status. */
typedef struct {
    FILE *file;
    int64_t position;       /* its own, so that several may read one file in turns */
    int64_t declared_bytes; /* the file's size as a RIFF or AIFF header gives it, or 0 */
    sr_frame_count counted;
    AVIOContext *input;
    AVFormatContext *container;
    AVPacket *packet;
    AVStream *stream; /* these three once a stream is chosen */
    AVCodecContext *codec;
    AVFrame *frame;
} sr_demuxer;

/* Reads `file`, which is borrowed, from its start. Playlists are refused. */
int sr_demuxer_open(sr_demuxer *self, FILE *file);
/* The index of the best stream of that type that can be decoded. */
int sr_demuxer_best(const sr_demuxer *self, enum AVMediaType type);
/* Opens a new decoder for a stream, and passes over the others from then on. */
int sr_demuxer_choose(sr_demuxer *self, int stream);
/* Puts the next packet in `packet`, going past damage. Fails with AVERROR_EOF, or if the file cannot be read. */
int sr_demuxer_read(sr_demuxer *self);
/* Also after a failure. Leaves it ready to be opened again. */
void sr_demuxer_close(sr_demuxer *self);

/* Whether the container is one of a list such as "mp3,aac". */
bool sr_demuxer_is(const sr_demuxer *self, const char *formats);
