/* One stream of a sound or movie file, through libav, which is never given a name that it could follow. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <stdio.h>

/* Start as {0}. Functions that return an int return a libav status. */
typedef struct {
    AVIOContext *input;
    AVFormatContext *container;
    AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame;
} sr_demuxer;

/* Reads `file`, which is borrowed, from its start. Playlists are refused. */
int sr_demuxer_open(sr_demuxer *self, FILE *file);
/* Opens a decoder for the best stream of that type, and passes over the others. */
int sr_demuxer_choose(sr_demuxer *self, enum AVMediaType type);
/* Puts the stream's next packet in `packet`. */
int sr_demuxer_read(sr_demuxer *self);
/* Also after a failure. Leaves it ready to be opened again. */
void sr_demuxer_close(sr_demuxer *self);
