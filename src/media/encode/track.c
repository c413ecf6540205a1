#include "media/encode/track.h"

#include "asset/av/libav.h"

int sr_track_allocate(sr_track *track, AVFormatContext *muxer, const char *encoder)
{
    const AVCodec *codec = SR_AVCODEC(avcodec_find_encoder_by_name)(encoder);
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    *track = (sr_track){muxer, NULL, SR_AVCODEC(avcodec_alloc_context3)(codec), av_frame_alloc(),
                        SR_AVCODEC(av_packet_alloc)()};
    return track->encoder && track->frame && track->packet ? 0 : AVERROR(ENOMEM);
}

int sr_track_open(sr_track *track, const char *options)
{
    AVCodecContext *encoder = track->encoder;
    encoder->flags |= AV_CODEC_FLAG_BITEXACT;
    if (track->muxer->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    AVDictionary *settings = NULL;
    int status = av_dict_parse_string(&settings, options, "=", ",", 0);
    if (status >= 0)
        status = SR_AVCODEC(avcodec_open2)(encoder, NULL, &settings);
    av_dict_free(&settings);
    if (status < 0)
        return status;

    track->stream = SR_AVFORMAT(avformat_new_stream)(track->muxer, NULL);
    if (!track->stream)
        return AVERROR(ENOMEM);
    track->stream->time_base = encoder->time_base;
    track->stream->avg_frame_rate = encoder->framerate;
    track->stream->sample_aspect_ratio = encoder->sample_aspect_ratio;
    if (encoder->frame_size)
        track->frame->nb_samples = encoder->frame_size;
    status = SR_AVCODEC(avcodec_parameters_from_context)(track->stream->codecpar, encoder);
    return status < 0 ? status : av_frame_get_buffer(track->frame, 0);
}

int sr_track_encode(sr_track *track, const AVFrame *frame)
{
    int status = SR_AVCODEC(avcodec_send_frame)(track->encoder, frame);
    while (status >= 0) {
        status = SR_AVCODEC(avcodec_receive_packet)(track->encoder, track->packet);
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF)
            return 0;
        if (status < 0)
            break;
        /* Without a duration, the last picture would take no time. */
        if (track->encoder->codec_type == AVMEDIA_TYPE_VIDEO)
            track->packet->duration = 1;
        /* x265 decodes two frames ahead, but in a clip of no more than two it leaves that lead uninitialised. */
        if (track->encoder->codec_id == AV_CODEC_ID_HEVC)
            track->packet->dts = track->packets - 2;
        track->packets++;
        track->packet->stream_index = track->stream->index;
        SR_AVCODEC(av_packet_rescale_ts)(track->packet, track->encoder->time_base, track->stream->time_base);
        status = SR_AVFORMAT(av_interleaved_write_frame)(track->muxer, track->packet);
    }
    return status;
}

void sr_track_release(sr_track *track)
{
    SR_AVCODEC(avcodec_free_context)(&track->encoder);
    av_frame_free(&track->frame);
    SR_AVCODEC(av_packet_free)(&track->packet);
}
