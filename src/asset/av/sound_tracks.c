#include "asset/av/sound_tracks.h"

#include "asset/av/libav.h"

#include <string.h>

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
static void pan_tracks(sr_track_pan *tracks, int count, const AVFormatContext *container)
{
    const uint64_t front = AV_CH_LAYOUT_STEREO | AV_CH_LAYOUT_STEREO_DOWNMIX;
    const uint64_t left = AV_CH_FRONT_LEFT | AV_CH_STEREO_LEFT | AV_CH_SIDE_LEFT | AV_CH_BACK_LEFT;
    const uint64_t right = AV_CH_FRONT_RIGHT | AV_CH_STEREO_RIGHT | AV_CH_SIDE_RIGHT | AV_CH_BACK_RIGHT;
    bool named = false;
    for (int i = 0; i < count; i++)
        named |= (speaker_of(container->streams[tracks[i].stream]) & (left | right)) != 0;
    for (int i = 0; i < count; i++) {
        sr_track_pan *track = &tracks[i];
        const uint64_t speaker = speaker_of(container->streams[track->stream]);
        if (named && count > 1) {
            const float gain = speaker & front ? 1 : (float)M_SQRT1_2;
            track->left = speaker & right ? 0 : gain;
            track->right = speaker & left ? 0 : gain;
        } else {
            track->left = i % 2 == 0;
            track->right = i % 2 == 1 || i == count - 1;
        }
    }
}

int sr_sound_tracks_choose(const sr_demuxer *source, sr_track_pan tracks[SR_MAX_SOUND_TRACKS])
{
    const AVFormatContext *container = source->container;
    const int best = sr_demuxer_best(source, AVMEDIA_TYPE_AUDIO);
    int count = 0;
    for (int i = 0; best >= 0 && i < (int)container->nb_streams && count < SR_MAX_SOUND_TRACKS; i++)
        if (i == best || is_companion(container->streams[best], container->streams[i]))
            tracks[count++].stream = i;
    pan_tracks(tracks, count, container);
    return count;
}
