#include "asset/av/demuxer.h"

#include "asset/av/libav.h"
#include "base/out_of_memory.h"

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

enum { READ_BYTES = 64 * 1024, MOST_PIXELS = 17 << 22 /* the largest frame, with its padding */ };

/* None of these is a playlist. */
static const char demuxers[] = "wav,w64,aiff,caf,au,flac,mp3,aac,ac3,eac3,ogg,mov,matroska,asf,wv,ape,"
                               "avi,mpegts,mpeg,mpegvideo,mxf,flv,nut,ivf,yuv4mpegpipe,gif,apng";

static size_t read_at(const sr_demuxer *self, int64_t position, void *buffer, size_t size)
{
    return fseeko(self->file, position, SEEK_SET) == 0 ? fread(buffer, 1, size, self->file) : 0;
}

static int read_file(void *demuxer, uint8_t *buffer, int size)
{
    sr_demuxer *self = demuxer;
    const size_t got = read_at(self, self->position, buffer, (size_t)size);
    self->position += (int64_t)got;
    return got ? (int)got : ferror(self->file) ? AVERROR(EIO) : AVERROR_EOF;
}

static int64_t seek_file(void *demuxer, int64_t offset, int whence)
{
    sr_demuxer *self = demuxer;
    if (whence & AVSEEK_SIZE)
        return fseeko(self->file, 0, SEEK_END) == 0 ? ftello(self->file) : AVERROR(EIO);
    return (whence & ~AVSEEK_FORCE) == SEEK_SET && offset >= 0 ? self->position = offset : AVERROR(EINVAL);
}

static void read_header(sr_demuxer *self)
{
    /* A program that writes to a pipe cannot know the size, and puts about the largest. */
    enum { UNKNOWN_SIZE = 0x7f000000 };
    uint8_t head[12] = {0};
    read_at(self, 0, head, sizeof head);
    const bool riff = memcmp(head, "RIFF", 4) == 0, wav = riff && memcmp(head + 8, "WAVE", 4) == 0;
    const bool aiff = memcmp(head, "FORM", 4) == 0 && memcmp(head + 8, "AIF", 3) == 0;
    const int64_t size = riff ? AV_RL32(head + 4) : aiff ? AV_RB32(head + 4) : 0;
    self->declared_bytes = size < UNKNOWN_SIZE ? size : 0;
    /* Left to guess, FFmpeg 9 takes a steady tone in uncompressed sound for the repeating headers of MPEG-TS. */
    if (wav || aiff)
        self->container->iformat = SR_AVFORMAT(av_find_input_format)(wav ? "wav" : "aiff");
}

static int refuse_other_files(AVFormatContext *demuxer, AVIOContext **input, const char *url, int flags,
                              AVDictionary **options)
{
    (void)demuxer, (void)input, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

int sr_demuxer_open(sr_demuxer *self, FILE *file)
{
    *self = (sr_demuxer){file};
    uint8_t *buffer = SR_AVUTIL(av_malloc)(READ_BYTES);
    self->input =
        buffer ? SR_AVFORMAT(avio_alloc_context)(buffer, READ_BYTES, 0, self, read_file, NULL, seek_file) : NULL;
    if (!self->input) {
        SR_AVUTIL(av_free)(buffer);
        return AVERROR(ENOMEM);
    }
    self->container = SR_AVFORMAT(avformat_alloc_context)();
    self->packet = SR_AVCODEC(av_packet_alloc)();
    if (!self->container || !self->packet)
        return AVERROR(ENOMEM);
    read_header(self);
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

int sr_demuxer_best(const sr_demuxer *self, enum AVMediaType type)
{
    return SR_AVFORMAT(av_find_best_stream)(self->container, type, -1, -1, &(const AVCodec *){0}, 0);
}

/* What damage leaves undecoded would otherwise show whichever frame last used the memory. */
static int get_blank_buffer(AVCodecContext *codec, AVFrame *frame, int flags)
{
    const int status = SR_AVCODEC(avcodec_default_get_buffer2)(codec, frame, flags);
    for (int i = 0; status >= 0 && i < AV_NUM_DATA_POINTERS && frame->buf[i]; i++)
        memset(frame->buf[i]->data, 0, frame->buf[i]->size);
    return status;
}

int sr_demuxer_choose(sr_demuxer *self, int stream)
{
    if (stream >= (int)self->container->nb_streams)
        return AVERROR_STREAM_NOT_FOUND;
    self->stream = self->container->streams[stream];
    for (unsigned i = 0; i < self->container->nb_streams; i++)
        if ((int)i != stream)
            self->container->streams[i]->discard = AVDISCARD_ALL;
    const enum AVCodecID id = self->stream->codecpar->codec_id;
    const AVCodec *codec = SR_AVCODEC(avcodec_find_decoder)(id);
    if (!codec)
        return AVERROR_DECODER_NOT_FOUND;
    SR_AVCODEC(avcodec_free_context)(&self->codec);
    self->codec = SR_AVCODEC(avcodec_alloc_context3)(keeping_alpha(self->stream, codec));
    self->frame = self->frame ? self->frame : SR_AVUTIL(av_frame_alloc)();
    if (!self->codec || !self->frame)
        return AVERROR(ENOMEM);
    self->codec->flags |= AV_CODEC_FLAG_BITEXACT;
    self->codec->max_pixels = MOST_PIXELS;
    self->codec->pkt_timebase = self->stream->time_base;
    if (codec->type == AVMEDIA_TYPE_VIDEO)
        self->codec->get_buffer2 = get_blank_buffer;
    /* These have checksums to be trusted, and would otherwise fill a damaged frame with a buzz. */
    if (id == AV_CODEC_ID_AC3 || id == AV_CODEC_ID_EAC3 || id == AV_CODEC_ID_FLAC)
        self->codec->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    const int status = SR_AVCODEC(avcodec_parameters_to_context)(self->codec, self->stream->codecpar);
    return status < 0 ? status : SR_AVCODEC(avcodec_open2)(self->codec, NULL, NULL);
}

bool sr_demuxer_is(const sr_demuxer *self, const char *formats)
{
    return SR_AVUTIL(av_match_list)(self->container->iformat->name, formats, ',') > 0;
}

/* Parsers hand over the bytes that make no frame along with a frame beside them. */
static bool is_whole_frame(const sr_demuxer *self, const AVPacket *packet)
{
    const sr_frame_count *count = &self->counted;
    if (packet->size < 6)
        return false;
    if (sr_demuxer_is(self, "mp3"))
        return AV_RB16(packet->data) >= 0xffe0;
    if (sr_demuxer_is(self, "aac"))
        return AV_RB16(packet->data) >= 0xfff0 && (int)(AV_RB24(packet->data + 3) >> 5 & 0x1fff) == packet->size;
    return AV_RB16(packet->data) == 0x0b77 && (!count->frames || packet->size < 2 * count->bytes / count->frames);
}

/* Files that were joined have their tags between them. */
static bool is_tag_at(const sr_demuxer *self, int64_t position)
{
    char start[4] = {0};
    return read_at(self, position, start, 3) == 3 && SR_AVUTIL(av_match_name)(start, "ID3,TAG,APE,LYR");
}

/* The AAC demuxer skips what is no frame, and leaves those bytes out of its positions. Negative if it is not found. */
static int64_t find_frame(const sr_demuxer *self, const AVPacket *packet)
{
    enum { MOST_SKIPPED = 16 << 20 };
    uint8_t chunk[4096];
    const size_t length = (size_t)FFMIN(packet->size, 32);
    const int64_t first = self->counted.end_position;
    for (int64_t at = first; at < first + MOST_SKIPPED; at += (int64_t)(sizeof chunk - length)) {
        const size_t got = read_at(self, at, chunk, sizeof chunk);
        const uint8_t *found = memmem(chunk, got, packet->data, length);
        if (found || got < sizeof chunk)
            return found ? at + (found - chunk) : -1;
    }
    return -1;
}

/* Bytes that are no frames took as long as the frames that would fit in them. */
static void count_lost_frames(sr_demuxer *self, AVPacket *packet)
{
    sr_frame_count *count = &self->counted;
    if (packet->pts == AV_NOPTS_VALUE || packet->pos < 0)
        return;
    bool whole = is_whole_frame(self, packet);
    if (whole && sr_demuxer_is(self, "aac"))
        whole = (packet->pos = find_frame(self, packet)) >= 0;
    if (whole && count->frames && packet->pos > count->end_position && !is_tag_at(self, count->end_position)) {
        const double lost = (double)(packet->pos - count->end_position) * (double)count->frames / (double)count->bytes;
        count->shift = FFMAX(count->next_pts + llrint(lost) * packet->duration - packet->pts, count->shift);
    }
    packet->pts = packet->dts = packet->pts + count->shift;
    if (whole)
        *count = (sr_frame_count){count->frames + 1, count->bytes + packet->size, packet->pos + packet->size,
                                  packet->pts + packet->duration, count->shift};
}

int sr_demuxer_read(sr_demuxer *self)
{
    AVPacket *packet = self->packet;
    for (int64_t failed_at = -1;;) {
        SR_AVCODEC(av_packet_unref)(packet);
        const int status = SR_AVFORMAT(av_read_frame)(self->container, packet);
        if (status < 0) {
            const int64_t at = SR_AVFORMAT(avio_seek)(self->input, 0, SEEK_CUR);
            if (self->input->error < 0)
                return self->input->error;
            /* A damaged length gives this answer too. */
            if (status == AVERROR(ENOMEM) && !sr_memory_available(SR_LARGE_LIBRARY_BYTES))
                return status;
            if (status == AVERROR_EOF || at <= failed_at)
                return AVERROR_EOF;
            failed_at = at;
        } else if (packet->size && (!self->stream || packet->stream_index == self->stream->index)) {
            if (packet->stream_index == 0 && sr_demuxer_is(self, "mp3,aac,ac3,eac3"))
                count_lost_frames(self, packet);
            return 0;
        }
    }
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
