#include "asset/av/movie_index.h"

#include "asset/av/libav.h"
#include "base/maths.h"

#include <stdlib.h>

/* A frame as the file lists it. */
typedef struct {
    double pts, dts;
    int32_t segment, packet;
    bool key, has_second_field; /* which is in the next packet */
} listed_frame;

typedef struct {
    sr_movie_index *index;
    const sr_demuxer *source;
    SR_ARRAY(listed_frame) entries;
    AVCodecParserContext *parser; /* these two only for H.264 that may be in fields */
    AVCodecContext *parsed;
    enum AVPictureStructure lone_field; /* the last packet's, if it has no partner yet */
    bool last_is_damaged;
} index_builder;

static int start_parser(index_builder *self, const AVCodecParameters *stream)
{
    if (stream->codec_id != AV_CODEC_ID_H264 || stream->field_order == AV_FIELD_PROGRESSIVE)
        return 0;
    self->parser = SR_AVCODEC(av_parser_init)(AV_CODEC_ID_H264);
    self->parsed = SR_AVCODEC(avcodec_alloc_context3)(NULL);
    if (!self->parser || !self->parsed)
        return AVERROR(ENOMEM);
    self->parser->flags |= PARSER_FLAG_COMPLETE_FRAMES;
    return SR_AVCODEC(avcodec_parameters_to_context)(self->parsed, stream);
}

/* H.264 may put each field in a packet of its own. A packet that holds both counts as its first, so never pairs up. */
static bool is_second_field(index_builder *self, const AVPacket *packet)
{
    if (!self->parser)
        return false;
    SR_AVCODEC(av_parser_parse2)
    (self->parser, self->parsed, &(uint8_t *){0}, &(int){0}, packet->data, packet->size, AV_NOPTS_VALUE, AV_NOPTS_VALUE,
     -1);
    const enum AVPictureStructure own = self->parser->picture_structure;
    const bool field = own == AV_PICTURE_STRUCTURE_TOP_FIELD || own == AV_PICTURE_STRUCTURE_BOTTOM_FIELD;
    const bool second = field && self->lone_field && self->lone_field != own &&
                        (!(packet->flags & AV_PKT_FLAG_KEY) || self->entries.items[self->entries.count - 1].key);
    self->lone_field = field && !second ? own : AV_PICTURE_STRUCTURE_UNKNOWN;
    return second;
}

/* WebM keeps alpha as a second VP8 or VP9 stream beside the picture, with keyframes of its own. */
static bool alpha_is_key(const AVPacket *packet, enum AVCodecID codec)
{
    enum { ID_BYTES = 8, ALPHA_ID = 1 };
    size_t size = 0;
    const uint8_t *added = SR_AVCODEC(av_packet_get_side_data)(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &size);
    if (size <= ID_BYTES || added[ID_BYTES - 1] != ALPHA_ID)
        return true;
    const uint8_t head = added[ID_BYTES];
    if (codec == AV_CODEC_ID_VP8)
        return !(head & 1);
    /* After VP9's marker and profile, the third of which has one more bit: show_existing_frame and frame_type. */
    return !(head & ((head & 0x30) == 0x30 ? 0x06 : 0x0c));
}

static int list_packet(void *context, const AVPacket *packet, size_t segment, double pts, double dts)
{
    index_builder *self = context;
    sr_movie_index *index = self->index;
    const AVCodecParameters *stream = self->source->container->streams[packet->stream_index]->codecpar;
    const int32_t own = (int32_t)index->numbers.count;
    const int status = own ? 0 : start_parser(self, stream);
    if (status < 0)
        return status;
    if (self->entries.count >= SR_MAX_MOVIE_FRAMES || own >= 2 * SR_MAX_MOVIE_FRAMES)
        return AVERROR(ERANGE);
    SR_PUSH(index->numbers, -1);
    if (packet->flags & AV_PKT_FLAG_DISCARD)
        return 0;
    index->damaged |= self->last_is_damaged;
    self->last_is_damaged = packet->flags & AV_PKT_FLAG_CORRUPT;
    if (is_second_field(self, packet)) {
        self->entries.items[self->entries.count - 1].has_second_field = true;
        return 0;
    }
    const bool key = packet->flags & AV_PKT_FLAG_KEY;
    if (key && !self->last_is_damaged && alpha_is_key(packet, stream->codec_id))
        SR_PUSH(index->keys, (sr_keyframe){own, 0, packet->pts, packet->dts, packet->pos});
    SR_PUSH(self->entries, (listed_frame){pts, dts, (int32_t)segment, own, key});
    return 0;
}

static int compare_seconds(const void *first, const void *second)
{
    return SR_COMPARE(*(const double *)first, *(const double *)second);
}

/* Entries begin with their pts. */
static int compare_entries(const void *first, const void *second)
{
    const int order = compare_seconds(first, second);
    return order ? order : ((const listed_frame *)first)->packet - ((const listed_frame *)second)->packet;
}

static void set_number(sr_movie_index *self, const listed_frame *frame, size_t number)
{
    for (int field = 0; field <= frame->has_second_field; field++)
        self->numbers.items[frame->packet + field] = (int32_t)number;
}

static void number_by_pts(sr_movie_index *self, listed_frame *entries, size_t count)
{
    qsort(entries, count, sizeof *entries, compare_entries);
    self->in_order = true;
    for (size_t i = 0; i < count; i++) {
        SR_PUSH(self->times, entries[i].pts);
        set_number(self, &entries[i], i);
        self->in_order &= !i || entries[i].packet > entries[i - 1].packet;
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->keys.count; i++) {
        sr_keyframe key = self->keys.items[i];
        key.number = self->numbers.items[key.packet];
        if (key.number >= 0 && (!kept || key.number > self->keys.items[kept - 1].number))
            self->keys.items[kept++] = key;
    }
    self->keys.count = kept;
}

/* Frames are shown at the pace at which they are decoded, so the dts tell the times, though not whose they are. A
 * keyframe follows all that were decoded before it, which puts the count right after a loss. */
static void number_by_dts(sr_movie_index *self, const listed_frame *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        SR_PUSH(self->times, entries[i].dts);
    qsort(self->times.items, count, sizeof *self->times.items, compare_seconds);
    for (size_t i = 0; i < count; i++)
        set_number(self, &entries[i],
                   !isnan(entries[i].pts) ? sr_movie_index_frame_at(self, entries[i].pts + 1e-3)
                   : entries[i].key       ? i
                                          : 0);
}

/* Where frames come unevenly or as fields, libav's guess is a rate that fits them all, such as 600. */
static AVRational usual_rate(const sr_movie_index *self, AVRational guess, double tick)
{
    const size_t count = self->times.count - 1;
    if (!count)
        return guess;
    double *steps = sr_alloc(count, sizeof *steps), sum = 0, usual = 0;
    for (size_t i = 0; i < count; i++)
        steps[i] = self->times.items[i + 1] - self->times.items[i];
    qsort(steps, count, sizeof *steps, compare_seconds);
    const double median = steps[count / 2];
    /* Film that is pulled down to video takes two fields and three in turn. */
    for (size_t i = 0; i < count; i++)
        if (steps[i] >= 0.6 * median && steps[i] <= 1.6 * median) {
            sum += steps[i];
            usual++;
        }
    free(steps);
    const double rounding = median >= 2.5 * tick ? tick / median : 0;
    if (median < 1e-6 || fabs(1 / (median * av_q2d(guess)) - 1) <= 0.03 + rounding)
        return guess;
    const double rate = usual / sum, whole = round(rate);
    if (fmod(whole, 6) == 0 && whole >= 24 && fabs(rate * 1.001 / whole - 1) < 0.0004)
        return (AVRational){(int)whole * 1000, 1001};
    return SR_AVUTIL(av_d2q)(rate > 5 ? whole : rate, 100000);
}

static void number_frames(sr_movie_index *self, const sr_demuxer *source, listed_frame *entries, size_t count)
{
    for (listed_frame *frame = entries; frame < entries + count; frame++) {
        const sr_segment *segment = &self->timeline.segments.items[frame->segment];
        frame->pts = segment->starts_with_pts ? frame->pts + segment->shift : NAN;
        frame->dts += segment->start - segment->first_dts + segment->shift;
        self->counted |= isnan(frame->pts);
    }
    if (self->counted)
        number_by_dts(self, entries, count);
    else
        number_by_pts(self, entries, count);
    AVStream *stream = source->container->streams[self->timeline.pictures];
    const AVRational guess = SR_AVFORMAT(av_guess_frame_rate)(source->container, stream, NULL);
    self->rate =
        usual_rate(self, guess.num > 0 && guess.den > 0 ? guess : (AVRational){25, 1}, av_q2d(stream->time_base));
    self->seconds = self->times.items[count - 1] + 1 / av_q2d(self->rate);
    if (!self->timeline.cut_short) /* the last frame may stay longer than the rest */
        self->seconds = fmax(self->seconds, self->timeline.seconds);
    self->timeline.seconds = self->seconds;
}

int sr_movie_index_build(sr_movie_index *self, sr_demuxer *source)
{
    index_builder list = {self, source};
    int status = sr_demuxer_best(source, AVMEDIA_TYPE_VIDEO);
    if (status >= 0)
        status = sr_timeline_scan(&self->timeline, source, list_packet, &list);
    if (status >= 0 && !list.entries.count)
        status = AVERROR_STREAM_NOT_FOUND;
    /* Half a frame would be decoded as a smear. */
    if (status >= 0)
        number_frames(self, source, list.entries.items,
                      list.entries.count - (list.last_is_damaged && list.entries.count > 1));
    SR_AVCODEC(av_parser_close)(list.parser);
    SR_AVCODEC(avcodec_free_context)(&list.parsed);
    free(list.entries.items);
    return status;
}

size_t sr_movie_index_frame_at(const sr_movie_index *self, double seconds)
{
    size_t low = 0;
    for (size_t past = self->times.count; past - low > 1;) {
        const size_t middle = (low + past) / 2;
        *(self->times.items[middle] <= seconds ? &low : &past) = middle;
    }
    return low;
}

void sr_movie_index_release(sr_movie_index *self)
{
    sr_timeline_release(&self->timeline);
    free(self->times.items);
    free(self->numbers.items);
    free(self->keys.items);
}
