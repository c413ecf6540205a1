#include "media/encode/sound_encoder.h"

#include "asset/av/libav.h"
#include "asset/av/sound.h"
#include "base/memory.h"

/* For an encoder that takes frames of any length. */
enum { PLAIN_FRAME_SAMPLES = 4096 };

static int open_as(sr_track *track, AVFormatContext *muxer, const char *name, const char *options,
                   enum AVSampleFormat format)
{
    sr_track_release(track);
    const int status = sr_track_allocate(track, muxer, name);
    if (status < 0)
        return status;
    track->frame->format = track->encoder->sample_fmt = format;
    track->frame->sample_rate = track->encoder->sample_rate = SR_SAMPLE_RATE;
    track->frame->ch_layout = track->encoder->ch_layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
    track->frame->nb_samples = PLAIN_FRAME_SAMPLES;
    track->encoder->time_base = (AVRational){1, SR_SAMPLE_RATE};
    return sr_track_open(track, options);
}

int sr_sound_encoder_open(sr_sound_encoder *sound, AVFormatContext *muxer, const char *encoder, const char *options)
{
    /* Tried in turn, since no way of asking an encoder what it takes works in every FFmpeg. */
    static const enum AVSampleFormat formats[] = {AV_SAMPLE_FMT_FLTP, AV_SAMPLE_FMT_FLT, AV_SAMPLE_FMT_S16,
                                                  AV_SAMPLE_FMT_S32};
    int status = AVERROR(EINVAL);
    for (size_t i = 0; i < SR_COUNT(formats) && status == AVERROR(EINVAL); i++)
        status = open_as(&sound->track, muxer, encoder, options, formats[i]);
    if (status < 0)
        return status;
    /* Matroska counts Opus's priming as time, and a reader takes it off again. Before FFmpeg 6 the muxer does not add
     * it, and makes room by starting the pictures 7 ms late. */
    if (LIBAVFORMAT_VERSION_MAJOR < 60 && sound->track.encoder->codec_id == AV_CODEC_ID_OPUS)
        sound->samples_encoded = sound->track.encoder->initial_padding;
    AVFrame *frame = sound->track.frame;
    status = SR_SWRESAMPLE(swr_alloc_set_opts2)(&sound->converter, &frame->ch_layout, frame->format, SR_SAMPLE_RATE,
                                                &frame->ch_layout, AV_SAMPLE_FMT_FLT, SR_SAMPLE_RATE, 0, NULL);
    return status < 0 ? status : SR_SWRESAMPLE(swr_init)(sound->converter);
}

/* Encodes frames for as long as so many samples are waiting. */
static int encode_waiting(sr_sound_encoder *sound, int least)
{
    AVFrame *frame = sound->track.frame;
    int status = 0;
    while (status >= 0 && SR_SWRESAMPLE(swr_get_out_samples)(sound->converter, 0) >= least) {
        status = av_frame_make_writable(frame);
        if (status >= 0)
            status = SR_SWRESAMPLE(swr_convert)(sound->converter, frame->data, frame->nb_samples, NULL, 0);
        if (status < 0)
            break;
        frame->nb_samples = status;
        frame->pts = sound->samples_encoded;
        sound->samples_encoded += frame->nb_samples;
        status = sr_track_encode(&sound->track, frame);
    }
    return status;
}

int sr_sound_encoder_write(sr_sound_encoder *sound, const float *stereo, size_t count)
{
    const uint8_t *input = (const uint8_t *)stereo;
    const int status = SR_SWRESAMPLE(swr_convert)(sound->converter, NULL, 0, &input, (int)count);
    return status < 0 ? status : encode_waiting(sound, sound->track.frame->nb_samples);
}

int sr_sound_encoder_finish(sr_sound_encoder *sound)
{
    const int status = encode_waiting(sound, 1);
    return status < 0 ? status : sr_track_encode(&sound->track, NULL);
}

void sr_sound_encoder_release(sr_sound_encoder *sound)
{
    sr_track_release(&sound->track);
    SR_SWRESAMPLE(swr_free)(&sound->converter);
}
