#include "asset/demuxer.h"

#include "asset/libav.h"

#include <stdbool.h>
#include <string.h>

enum { READ_BYTES = 64 * 1024, MOST_PIXELS = 17 << 22 /* the largest frame, with its padding */ };

/* None of these is a playlist. */
static const char demuxers[] = "wav,w64,aiff,caf,au,flac,mp3,aac,ac3,eac3,ogg,mov,matroska,asf,wv,ape,"
                               "avi,mpegts,mpeg,mpegvideo,mxf,flv,nut,ivf,yuv4mpegpipe,gif,apng,jpeg_pipe";

static int read_file(void *file, uint8_t *buffer, int size)
{
    const size_t got = fread(buffer, 1, (size_t)size, file);
    return got ? (int)got : ferror(file) ? AVERROR(EIO) : AVERROR_EOF;
}

static int64_t seek_file(void *file, int64_t offset, int whence)
{
    if (whence & AVSEEK_SIZE) /* libav then finds the size by seeking */
        return AVERROR(ENOSYS);
    return fseeko(file, offset, whence & ~AVSEEK_FORCE) == 0 ? ftello(file) : AVERROR(EINVAL);
}

/* Left to guess, FFmpeg 9 takes a steady tone in uncompressed sound for the repeating headers of MPEG-TS. */
static const AVInputFormat *declared_format(FILE *file)
{
    char head[12] = {0};
    const bool whole = fread(head, sizeof head, 1, file) == 1;
    if (fseeko(file, 0, SEEK_SET) != 0 || !whole)
        return NULL;
    const bool wav = memcmp(head, "RIFF", 4) == 0 && memcmp(head + 8, "WAVE", 4) == 0;
    const bool aiff = memcmp(head, "FORM", 4) == 0 && memcmp(head + 8, "AIF", 3) == 0;
    return wav || aiff ? SR_AVFORMAT(av_find_input_format)(wav ? "wav" : "aiff") : NULL;
}

static int refuse_other_files(AVFormatContext *demuxer, AVIOContext **input, const char *url, int flags,
                              AVDictionary **options)
{
    (void)demuxer, (void)input, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

int sr_demuxer_open(sr_demuxer *self, FILE *file)
{
    if (fseeko(file, 0, SEEK_SET) != 0)
        return AVERROR(EIO);
    uint8_t *buffer = SR_AVUTIL(av_malloc)(READ_BYTES);
    self->input =
        buffer ? SR_AVFORMAT(avio_alloc_context)(buffer, READ_BYTES, 0, file, read_file, NULL, seek_file) : NULL;
    if (!self->input) {
        SR_AVUTIL(av_free)(buffer);
        return AVERROR(ENOMEM);
    }
    self->container = SR_AVFORMAT(avformat_alloc_context)();
    if (!self->container)
        return AVERROR(ENOMEM);
    self->container->iformat = declared_format(file);
    self->container->pb = self->input;
    self->container->io_open = refuse_other_files;
    AVDictionary *options = NULL;
    int status = SR_AVUTIL(av_dict_set)(&options, "format_whitelist", demuxers, 0);
    if (status >= 0)
        status = SR_AVUTIL(av_dict_set)(&options, "protocol_whitelist", "none", 0);
    if (status >= 0)
        status = SR_AVFORMAT(avformat_open_input)(&self->container, "", NULL, &options);
    SR_AVUTIL(av_dict_free)(&options);
    return status < 0 ? status : SR_AVFORMAT(avformat_find_stream_info)(self->container, NULL);
}

/* libav's own VP8 and VP9 decoders drop alpha. */
static const AVCodec *keeping_alpha(const AVStream *stream, const AVCodec *usual)
{
    const AVDictionaryEntry *mode = SR_AVUTIL(av_dict_get)(stream->metadata, "alpha_mode", NULL, 0);
    const char *name = usual->id == AV_CODEC_ID_VP9 ? "libvpx-vp9" : usual->id == AV_CODEC_ID_VP8 ? "libvpx" : NULL;
    const AVCodec *other =
        name && mode && mode->value[0] == '1' ? SR_AVCODEC(avcodec_find_decoder_by_name)(name) : NULL;
    return other ? other : usual;
}

int sr_demuxer_choose(sr_demuxer *self, enum AVMediaType type)
{
    const AVCodec *codec = NULL;
    const int index = SR_AVFORMAT(av_find_best_stream)(self->container, type, -1, -1, &codec, 0);
    if (index < 0)
        return index;
    self->stream = self->container->streams[index];
    for (unsigned i = 0; i < self->container->nb_streams; i++)
        if ((int)i != index)
            self->container->streams[i]->discard = AVDISCARD_ALL;
    codec = keeping_alpha(self->stream, codec);
    self->codec = SR_AVCODEC(avcodec_alloc_context3)(codec);
    self->packet = SR_AVCODEC(av_packet_alloc)();
    self->frame = SR_AVUTIL(av_frame_alloc)();
    if (!self->codec || !self->packet || !self->frame)
        return AVERROR(ENOMEM);
    self->codec->flags |= AV_CODEC_FLAG_BITEXACT;
    self->codec->max_pixels = MOST_PIXELS;
    self->codec->pkt_timebase = self->stream->time_base;
    const int status = SR_AVCODEC(avcodec_parameters_to_context)(self->codec, self->stream->codecpar);
    return status < 0 ? status : SR_AVCODEC(avcodec_open2)(self->codec, NULL, NULL);
}

int sr_demuxer_read(sr_demuxer *self)
{
    int status = 0;
    do {
        SR_AVCODEC(av_packet_unref)(self->packet);
        status = SR_AVFORMAT(av_read_frame)(self->container, self->packet);
    } while (status >= 0 && (self->packet->stream_index != self->stream->index || !self->packet->size));
    return status;
}

void sr_demuxer_close(sr_demuxer *self)
{
    SR_AVUTIL(av_frame_free)(&self->frame);
    SR_AVCODEC(av_packet_free)(&self->packet);
    SR_AVCODEC(avcodec_free_context)(&self->codec);
    SR_AVFORMAT(avformat_close_input)(&self->container);
    if (self->input)
        SR_AVUTIL(av_freep)((void *)&self->input->buffer);
    SR_AVFORMAT(avio_context_free)(&self->input);
    self->stream = NULL;
}
