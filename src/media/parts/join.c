#include "media/parts/join.h"

#include "asset/av/demuxer.h"
#include "asset/av/libav.h"
#include "base/file.h"
#include "base/out_of_memory.h"
#include "media/parts/part.h"
#include "media/sink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;
    sr_part part;
} join_input;

typedef struct {
    const sr_joining *joining;
    sr_arena *arena;
    join_input *inputs;
    sr_sink *sink;
    AVCodecParameters *coding; /* the first input's, which the output declares */
    int64_t frames_copied;
} joiner;

static int by_first_frame(const void *a, const void *b)
{
    const join_input *left = a, *right = b;
    const int order = FFDIFFSIGN(left->part.place.first, right->part.place.first);
    return order ? order : strcmp(left->path, right->path);
}

static bool check_same_render(const join_input *a, const join_input *b, sr_error *error)
{
    if (!sr_digest_equal(a->part.place.render, b->part.place.render))
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                       "\"%s\" and \"%s\" are parts of different renders: the scene, its files, the options or "
                       "sparkreel's version differ",
                       a->path, b->path);
    return a->part.place.matte == b->part.place.matte ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   "one of \"%s\" and \"%s\" is colour and the other a matte; join each kind by itself", a->path,
                   b->path);
}

static bool check_format(const join_input *each, const char *output, sr_error *error)
{

    return (sr_path_has_extension(output, each->part.extension) && sr_sink_is_joinable(output)) ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   "\"%s\" is a %s, and pictures are only copied, so \"%s\" must be one too", each->path,
                   each->part.extension, output);
}

static bool check_no_gap(int64_t end, int64_t next, int64_t total, sr_error *error)
{
    return next <= end ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   "there is a gap: frames %" PRId64 "-%" PRId64 " of %" PRId64 " are missing; give every shard", end,
                   next - 1, total);
}

static bool check_coverage(const joiner *self, sr_error *error)
{
    const int64_t total = self->inputs[0].part.place.total;
    int64_t end = self->joining->as_part ? self->inputs[0].part.place.first : 0;
    for (size_t i = 0; i < self->joining->part_count; i++) {
        const join_input *each = &self->inputs[i];
        const int64_t first = each->part.place.first;
        if (i && first < end)
            return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                           "\"%s\" and \"%s\" overlap: both hold frames %" PRId64 "-%" PRId64, each[-1].path,
                           each->path, first, FFMIN(end, first + each->part.frames) - 1);
        if (!check_no_gap(end, first, total, error))
            return false;
        end = first + each->part.frames;
    }
    return self->joining->as_part || check_no_gap(end, total, total, error);
}

static bool gather(joiner *self, sr_error *error)
{
    const sr_joining *joining = self->joining;
    for (size_t i = 0; i < joining->part_count; i++) {
        join_input *each = &self->inputs[i];
        each->path = joining->parts[i];
        if (!sr_part_read(each->path, &each->part, error) || !check_same_render(self->inputs, each, error) ||
            !check_format(each, joining->output, error))
            return false;
    }
    qsort(self->inputs, joining->part_count, sizeof *self->inputs, by_first_frame);
    return check_coverage(self, error);
}

static sr_provenance provenance_of(sr_arena *arena, const AVDictionary *metadata)
{
    sr_tag *tags = sr_arena_alloc(arena, (size_t)av_dict_count(metadata), sizeof *tags);
    size_t count = 0;
    for (const AVDictionaryEntry *tag = NULL; (tag = av_dict_get(metadata, "sparkreel_", tag, AV_DICT_IGNORE_SUFFIX));)
        tags[count++] = (sr_tag){sr_arena_text(arena, tag->key), sr_arena_text(arena, tag->value)};
    return (sr_provenance){tags, count};
}

static bool open_output(joiner *self, const sr_demuxer *demuxer, sr_error *error)
{
    const sr_part *first = &self->inputs[0].part, *last = &self->inputs[self->joining->part_count - 1].part;
    self->coding = SR_AVCODEC(avcodec_parameters_alloc)();
    if (!self->coding || SR_AVCODEC(avcodec_parameters_copy)(self->coding, demuxer->stream->codecpar) < 0)
        sr_out_of_memory();
    const AVDictionaryEntry *timecode = av_dict_get(demuxer->container->metadata, "timecode", NULL, 0);
    const sr_clip clip = {
        .width = self->coding->width,
        .height = self->coding->height,
        .fps_numerator = first->fps_numerator,
        .fps_denominator = first->fps_denominator,
        .frame_count = last->place.first + last->frames - first->place.first,
        .transparent = first->transparent,
        .crf = -1,
        .has_sound = first->samples > 0,
        .provenance = provenance_of(self->arena, demuxer->container->metadata),
        .part = self->joining->as_part ? first->place : (sr_part_place){.total = 0},
        .timecode = timecode ? timecode->value : NULL,
        .coding = self->coding,
    };
    self->sink = sr_sink_open_in(self->arena, self->joining->output, &clip, NULL, error);
    return self->sink != NULL;
}

static bool check_coding(const joiner *self, const join_input *each, const AVCodecParameters *coding, sr_error *error)
{
    const AVCodecParameters *first = self->coding;
    return (coding->codec_id == first->codec_id && coding->extradata_size == first->extradata_size &&
            (!first->extradata_size ||
             memcmp(coding->extradata, first->extradata, (size_t)first->extradata_size) == 0)) ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   "\"%s\" and \"%s\" were coded differently; render every shard with the same FFmpeg libraries",
                   self->inputs[0].path, each->path);
}

static bool refuse_unreadable(const join_input *each, sr_error *error)
{
    return sr_fail(error, SR_BAD_INPUT, (sr_where){each->path}, "this shard cannot be read; render it again");
}

static bool copy_sound(const joiner *self, const join_input *each, FILE *sound, int64_t samples, sr_error *error)
{
    enum { BLOCK = 2048 };
    float stereo[2 * BLOCK];
    for (; samples > 0; samples -= BLOCK) {
        const size_t count = (size_t)FFMIN(samples, BLOCK);
        if (fread(stereo, SR_PART_SAMPLE_BYTES, count, sound) != count)
            return refuse_unreadable(each, error);
        if (!sr_sink_write_sound(self->sink, stereo, count, error))
            return false;
    }
    return true;
}

/* Each picture is followed by its share of the sound, so that the muxer holds little back. */
static bool copy_frames(joiner *self, const join_input *each, sr_demuxer *demuxer, FILE *sound, sr_error *error)
{
    const sr_part *part = &each->part;
    const AVRational frame_time = {part->fps_denominator, part->fps_numerator};
    const int64_t offset = self->frames_copied;
    for (int64_t i = 0; i < part->frames; i++) {
        if (self->joining->stopped())
            return false;
        AVPacket *packet = demuxer->packet;
        if (sr_demuxer_read(demuxer) < 0 || packet->pts < 0)
            return refuse_unreadable(each, error);
        /* Counted afresh: a part of a frame or two reorders nothing, and its own times would step back at the seam. */
        packet->dts = self->frames_copied++ - self->coding->video_delay;
        packet->pts = self->coding->video_delay
                          ? offset + av_rescale_q(packet->pts, demuxer->stream->time_base, frame_time)
                          : packet->dts;
        const int64_t samples =
            av_rescale(part->samples, i + 1, part->frames) - av_rescale(part->samples, i, part->frames);
        if (!sr_sink_write(self->sink, &(sr_frame){.coded = packet}, error) ||
            !copy_sound(self, each, sound, samples, error))
            return false;
    }
    return true;
}

static bool copy_input(joiner *self, const join_input *each, sr_error *error)
{
    FILE *pictures = sr_file_open(each->path, SR_NOWHERE, error), *sound = sr_file_open(each->path, SR_NOWHERE, error);
    sr_demuxer demuxer = {0};
    bool done = pictures && sound && sr_part_verify(each->path, error);
    if (done && (fseeko(sound, each->part.sound_start, SEEK_SET) != 0 || sr_demuxer_open(&demuxer, pictures) < 0 ||
                 sr_demuxer_choose(&demuxer, AVMEDIA_TYPE_VIDEO) < 0))
        done = refuse_unreadable(each, error);
    done = done && (self->sink || open_output(self, &demuxer, error)) &&
           check_coding(self, each, demuxer.stream->codecpar, error) && copy_frames(self, each, &demuxer, sound, error);
    sr_demuxer_close(&demuxer);
    if (pictures)
        fclose(pictures);
    if (sound)
        fclose(sound);
    return done;
}

bool sr_join(sr_arena *arena, const sr_joining *joining, sr_error *error)
{
    if (!sr_libav_load(joining->output, SR_NOWHERE, error))
        return false;
    joiner self = {joining, arena, sr_arena_alloc(arena, joining->part_count, sizeof(join_input))};
    bool done = gather(&self, error);
    for (size_t i = 0; done && i < joining->part_count; i++)
        done = copy_input(&self, &self.inputs[i], error);
    done = done && sr_sink_finish(self.sink, error) && sr_sink_commit(self.sink, error);
    SR_AVCODEC(avcodec_parameters_free)(&self.coding);
    return done;
}
