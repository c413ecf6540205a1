/* One stream of a movie, with its encoder. These functions return a libav status. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

typedef struct {
    AVFormatContext *muxer; /* borrowed */
    AVStream *stream;
    AVCodecContext *encoder;
    AVFrame *frame;
    AVPacket *packet;
    int64_t packets; /* written so far */
} sr_track;

/* The caller then describes `encoder` and `frame`, and opens the track. */
int sr_track_allocate(sr_track *track, AVFormatContext *muxer, const char *encoder);
/* Adds the stream to the muxer and gives `frame` its buffer. Options are written key=value,key=value. */
int sr_track_open(sr_track *track, const char *options);
/* A NULL frame drains the encoder. */
int sr_track_encode(sr_track *track, const AVFrame *frame);
void sr_track_release(sr_track *track);
