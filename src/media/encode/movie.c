#include "media/encode/movie.h"

#include "asset/av/libav.h"
#include "base/file.h"
#include "media/encode/alpha_bleed.h"
#include "media/encode/planes.h"
#include "media/encode/sound_encoder.h"
#include "media/encode/timecode.h"
#include "media/output.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <string.h>
#include <sys/stat.h>

/* An encoder's bytes depend on how many threads it has, so the number never follows the machine. */
enum { ENCODER_THREADS = 8 };

typedef struct {
    sr_output *output;
    sr_pool *pool;
    bool bleeds_alpha;
    sr_alpha_bleed *bleed; /* NULL unless it is needed */
    AVFormatContext *muxer;
    sr_track pictures;
    sr_sound_encoder sound;
    int64_t frames_written;
    sr_part part;           /* its total is 0 unless this movie is one */
    sr_output *plain_sound; /* a part's samples wait here, in a file that never gets a name */
} movie;

/* Static functions here return a libav status, which this turns into ours. */
static bool succeeded(const movie *self, int status, sr_error *error)
{
    if (status < 0)
        sr_output_fail(self->output, av_err2str(status), error);
    return status >= 0;
}

static int open_pictures(movie *self, const sr_movie_format *format, const sr_clip *clip)
{
    const int status = sr_track_allocate(&self->pictures, self->muxer, format->encoder);
    if (status < 0)
        return status;
    /* Some encoders take their tags from the context and others from each picture. */
    AVCodecContext *encoder = self->pictures.encoder;
    AVFrame *picture = self->pictures.frame;
    picture->width = encoder->width = clip->width;
    picture->height = encoder->height = clip->height;
    picture->format = encoder->pix_fmt = format->pixels;
    picture->sample_aspect_ratio = encoder->sample_aspect_ratio = (AVRational){1, 1};
    const bool rgb = av_pix_fmt_desc_get(format->pixels)->flags & AV_PIX_FMT_FLAG_RGB;
    picture->colorspace = encoder->colorspace = rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT709;
    picture->color_primaries = encoder->color_primaries = AVCOL_PRI_BT709;
    picture->color_trc = encoder->color_trc = rgb ? AVCOL_TRC_IEC61966_2_1 : AVCOL_TRC_BT709;
    picture->color_range = encoder->color_range = rgb ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    picture->chroma_location = encoder->chroma_sample_location = format->chroma_location;

    encoder->framerate = (AVRational){clip->fps_numerator, clip->fps_denominator};
    encoder->time_base = av_inv_q(encoder->framerate);
    encoder->codec_tag = format->codec_tag;
    encoder->thread_count = ENCODER_THREADS;
    return sr_track_open(&self->pictures, format->encoder_options);
}

static int open_copied_pictures(movie *self, const sr_clip *clip)
{
    AVStream *stream = self->pictures.stream = SR_AVFORMAT(avformat_new_stream)(self->muxer, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    stream->avg_frame_rate = (AVRational){clip->fps_numerator, clip->fps_denominator};
    stream->time_base = av_inv_q(stream->avg_frame_rate);
    stream->sample_aspect_ratio = (AVRational){1, 1};
    const int status = SR_AVCODEC(avcodec_parameters_copy)(stream->codecpar, clip->coding);
    stream->codecpar->sample_aspect_ratio = stream->sample_aspect_ratio;
    /* VP9's alpha travels beside the pictures, so a reader reports none. */
    if (clip->transparent && clip->coding->codec_id == AV_CODEC_ID_VP9)
        stream->codecpar->format = AV_PIX_FMT_YUVA420P;
    return status;
}

static int copy_picture(const movie *self, AVPacket *packet)
{
    const AVStream *stream = self->pictures.stream;
    packet->duration = 1;
    packet->stream_index = stream->index;
    SR_AVCODEC(av_packet_rescale_ts)
    (packet, (AVRational){self->part.fps_denominator, self->part.fps_numerator}, stream->time_base);
    return SR_AVFORMAT(av_interleaved_write_frame)(self->muxer, packet);
}

static bool start_part(sr_arena *arena, movie *self, const char *path, const sr_clip *clip, sr_error *error)
{
    self->part =
        (sr_part){clip->part, clip->frame_count, clip->fps_numerator, clip->fps_denominator, clip->transparent};
    av_strlcpy(self->part.extension, sr_path_extension(path), sizeof self->part.extension);
    for (char *letter = self->part.extension; *letter; letter++)
        *letter = (char)av_tolower(*letter);
    if (!clip->part.total || !clip->has_sound)
        return true;
    self->plain_sound = sr_output_open(arena, path, error);
    return self->plain_sound != NULL;
}

static bool seal_part(const movie *self, sr_error *error)
{
    const char *sound = self->plain_sound ? sr_output_working_path(self->plain_sound) : NULL;
    return !self->part.place.total || sr_part_seal(sr_output_working_path(self->output), &self->part, sound) ||
           sr_output_fail(self->output, strerror(errno), error);
}

static int record_provenance(AVFormatContext *muxer, const sr_provenance *provenance)
{
    /* WAV has a fixed set of keys. */
    if (muxer->oformat->video_codec == AV_CODEC_ID_NONE)
        return av_dict_set(&muxer->metadata, "comment", provenance->comment, 0);
    /* So have MP4 and MOV without this flag, which other muxers ignore. */
    av_opt_set(muxer, "movflags", "+use_metadata_tags", AV_OPT_SEARCH_CHILDREN);
    int status = 0;
    for (size_t i = 0; i < provenance->tag_count && status >= 0; i++)
        status = av_dict_set(&muxer->metadata, provenance->tags[i].key, provenance->tags[i].value, 0);
    return status;
}

static int write_header(movie *self, const sr_movie_format *format)
{
    self->muxer->flags |= AVFMT_FLAG_BITEXACT;
    AVDictionary *options = NULL;
    int status = av_dict_parse_string(&options, format->muxer_options, "=", ",", 0);
    if (status >= 0)
        status = SR_AVFORMAT(avio_open)(&self->muxer->pb, self->muxer->url, AVIO_FLAG_WRITE);
    if (status >= 0)
        status = SR_AVFORMAT(avformat_write_header)(self->muxer, &options);
    av_dict_free(&options);
    return status;
}

static int begin(sr_arena *arena, movie *self, const sr_movie_format *format, const sr_clip *clip)
{
    const char *url = sr_arena_printf(arena, "file:%s", sr_output_working_path(self->output));
    int status = SR_AVFORMAT(avformat_alloc_output_context2)(&self->muxer, NULL, format->muxer, url);
    if (status >= 0)
        status = record_provenance(self->muxer, &clip->provenance);
    if (status >= 0 && format->encoder)
        status = av_dict_set(&self->muxer->metadata, "timecode", sr_timecode_start(arena, clip), 0);
    if (status >= 0 && format->encoder)
        status = clip->coding ? open_copied_pictures(self, clip) : open_pictures(self, format, clip);
    if (status >= 0 && format->sound_encoder && !self->plain_sound && (clip->has_sound || !format->encoder))
        status = sr_sound_encoder_open(&self->sound, self->muxer, format->sound_encoder, format->sound_options);
    return status < 0 ? status : write_header(self, format);
}

bool sr_movie_check_not_pipe(const char *path, const char *name, sr_error *error)
{
    struct stat file;
    return stat(path, &file) != 0 || !S_ISFIFO(file.st_mode) ||
           sr_fail(error, SR_BAD_INPUT, (sr_where){path},
                   "%s cannot be written to a pipe; name an ordinary file, or use -o - for raw frames", name);
}

static void release(void *state)
{
    movie *self = state;
    sr_track_release(&self->pictures);
    sr_sound_encoder_release(&self->sound);
    if (self->muxer)
        SR_AVFORMAT(avio_closep)(&self->muxer->pb);
    SR_AVFORMAT(avformat_free_context)(self->muxer);
}

void *sr_movie_open(sr_arena *arena, const char *path, const sr_movie_format *format, const sr_clip *clip,
                    sr_pool *pool, sr_error *error)
{
    if (!sr_libav_load(path, SR_NOWHERE, error))
        return NULL;
    if (format->encoder && !clip->coding && !SR_AVCODEC(avcodec_find_encoder_by_name)(format->encoder))
        return sr_fail_null(error, SR_SYSTEM_FAILURE, (sr_where){path},
                            "this needs %s, which this system's FFmpeg was built without", format->encoder);
    movie *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (movie){.output = sr_output_open(arena, path, error), .pool = pool, .bleeds_alpha = format->bleeds_alpha};
    self->bleed = format->bleeds_alpha ? sr_alpha_bleed_new(arena, clip, pool) : NULL;
    sr_arena_adopt(arena, self, release);
    const bool opened = self->output && start_part(arena, self, path, clip, error) &&
                        succeeded(self, begin(arena, self, format, clip), error);
    return opened ? self : NULL;
}

bool sr_movie_write(void *state, const sr_frame *frame, sr_error *error)
{
    movie *self = state;
    if (frame->coded)
        return succeeded(self, copy_picture(self, frame->coded), error);
    AVFrame *picture = self->pictures.frame;
    if (!succeeded(self, av_frame_make_writable(picture), error))
        return false;
    sr_planes_fill(sr_alpha_bleed_apply(self->bleed, frame).rgba, picture, self->pool);
    const bool clear = self->bleeds_alpha && sr_is_clear(frame->rgba, (size_t)picture->width * picture->height);
    picture->pict_type = frame->unpredicted || clear ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
    picture->pts = self->frames_written++;
    return succeeded(self, sr_track_encode(&self->pictures, picture), error);
}

bool sr_movie_write_sound(void *state, const float *stereo, size_t count, sr_error *error)
{
    movie *self = state;
    self->part.samples += (int64_t)count;
    if (self->plain_sound)
        return sr_output_write(self->plain_sound, (sr_bytes){(const uint8_t *)stereo, count * SR_PART_SAMPLE_BYTES},
                               error);
    return succeeded(self, sr_sound_encoder_write(&self->sound, stereo, count), error);
}

bool sr_movie_finish(void *state, sr_error *error)
{
    movie *self = state;
    return (!self->pictures.encoder || succeeded(self, sr_track_encode(&self->pictures, NULL), error)) &&
           (!self->sound.track.encoder || succeeded(self, sr_sound_encoder_finish(&self->sound), error)) &&
           succeeded(self, SR_AVFORMAT(av_write_trailer)(self->muxer), error) &&
           succeeded(self, SR_AVFORMAT(avio_closep)(&self->muxer->pb), error) && seal_part(self, error) &&
           sr_output_finish(self->output, error);
}

bool sr_movie_commit(void *state, sr_error *error)
{
    const movie *self = state;
    return sr_output_commit(self->output, error);
}
