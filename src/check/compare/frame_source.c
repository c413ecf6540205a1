#include "check/compare/frame_source.h"

#include "asset/av/demuxer.h"
#include "asset/av/libav.h"
#include "base/file.h"
#include "base/sequence.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_PNG = 320 << 20, LARGEST_EXR = 2000 << 20 };

static bool is_image_name(const char *name)
{
    return name[0] != '.' && sr_path_has_extension(name, ".png .exr .jpg .jpeg .tif .tiff .bmp .tga .webp .ppm .pgm");
}

static bool list_files(sr_arena *arena, sr_frame_source *source, bool is_folder, sr_error *error)
{
    const char *inside = is_folder && source->path[strlen(source->path) - 1] != '/'
                             ? sr_arena_printf(arena, "%s/", source->path)
                             : source->path;
    struct dirent **entries = NULL;
    const int count = scandir(sr_path_beside(arena, inside, "."), &entries, NULL, versionsort);
    if (count < 0)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "cannot read \"%s\": %s", source->path, strerror(errno));
    source->files = sr_arena_alloc(arena, (size_t)count + 1, sizeof *source->files);
    size_t others = 0;
    const char *other = NULL;
    for (int i = 0; i < count; i++) {
        const char *file = sr_path_beside(arena, inside, entries[i]->d_name);
        if (is_folder ? is_image_name(entries[i]->d_name) : sr_sequence_number(arena, source->path, file) >= 0)
            source->files[source->frames++] = file;
        else if (is_folder && entries[i]->d_name[0] != '.' && others++ == 0)
            other = file;
        free(entries[i]);
    }
    free(entries);
    if (other)
        SR_PUSH(source->unread,
                others > 1 ? sr_arena_printf(arena, "%s and %zu more beside it", other, others - 1) : other);
    return source->frames ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   is_folder ? "the folder \"%s\" holds no images" : "no file matches \"%s\"", source->path);
}

/* Reads into the frame's own room: fresh memory for each file would cost more than the reading. */
static bool read_if_ours(const char *path, sr_source_frame *frame, sr_error *error)
{
    FILE *file = sr_file_open(path, SR_NOWHERE, error);
    if (!file)
        return false;
    uint8_t start[8];
    const bool exr = sr_exr_recognised((sr_bytes){start, fread(start, 1, sizeof start, file)});
    struct stat facts;

    frame->file = (sr_bytes){0};
    if ((exr || sr_path_has_extension(path, ".png")) && fstat(fileno(file), &facts) == 0 && facts.st_size > 0 &&
        facts.st_size <= (exr ? LARGEST_EXR : LARGEST_PNG) && fseek(file, 0, SEEK_SET) == 0) {
        SR_RESERVE(frame->room, (size_t)facts.st_size);
        frame->file = (sr_bytes){frame->room.items, fread(frame->room.items, 1, (size_t)facts.st_size, file)};
    }
    fclose(file);
    return true;
}

/* Whether showing it as sRGB frames may lose some of what it holds. */
static bool is_converted(const AVCodecParameters *video)
{
    return video->color_trc == AVCOL_TRC_SMPTE2084 || video->color_trc == AVCOL_TRC_ARIB_STD_B67 ||
           video->color_primaries >= AVCOL_PRI_BT2020;
}

/* Returns whether it has sound and no pictures. */
static bool survey_streams(sr_arena *arena, const sr_demuxer *demuxer, sr_frame_source *source)
{
    const AVFormatContext *container = demuxer->container;
    unsigned pictures = 0, sounds = 0, others = 0;
    bool converted = false, mixed = false;
    for (unsigned i = 0; i < container->nb_streams; i++) {
        const AVCodecParameters *stream = container->streams[i]->codecpar;
        if (stream->codec_type == AVMEDIA_TYPE_AUDIO) {
            mixed |= sounds++ || stream->ch_layout.nb_channels > 2 || stream->sample_rate > SR_SAMPLE_RATE;
        } else if (stream->codec_type == AVMEDIA_TYPE_VIDEO &&
                   !(container->streams[i]->disposition & AV_DISPOSITION_ATTACHED_PIC) && !pictures++) {
            converted = is_converted(stream);
        } else {
            others += stream->codec_type == AVMEDIA_TYPE_VIDEO || stream->codec_type == AVMEDIA_TYPE_SUBTITLE;
        }
    }
    if (converted)
        SR_PUSH(source->unread, sr_arena_printf(arena, "what %s holds beyond the range of sRGB", source->path));
    if (mixed)
        SR_PUSH(source->unread, sr_arena_printf(arena, "what %s holds beyond one 48 kHz stereo mix", source->path));
    if (others)
        SR_PUSH(source->unread, sr_arena_printf(arena, "%u more stream%s of pictures or subtitles in %s", others,
                                                others > 1 ? "s" : "", source->path));
    source->may_hold_sound = !sr_demuxer_is(demuxer, "gif,apng,jpeg_pipe,ivf,yuv4mpegpipe,mpegvideo");
    return sounds && !pictures;
}

static bool open_file(sr_arena *arena, sr_frame_source *source, sr_error *error)
{
    sr_source_frame probe = {0};
    const bool read = read_if_ours(source->path, &probe, error),
               ours = sr_exr_recognised(probe.file) || sr_png_frame_verify(&probe.png, probe.file);
    sr_source_frame_release(&probe);
    if (ours) {
        source->files = sr_arena_copy(arena, &source->path, sizeof source->path);
        source->frames = 1;
        return true;
    }
    FILE *file =
        read && sr_libav_load(source->path, SR_NOWHERE, error) ? sr_file_open(source->path, SR_NOWHERE, error) : NULL;
    if (!file)
        return false;
    sr_demuxer demuxer = {0};
    const bool only_sound = sr_demuxer_open(&demuxer, file) >= 0 && survey_streams(arena, &demuxer, source);
    sr_demuxer_close(&demuxer);
    fclose(file);
    const char *damage = NULL;
    if (only_sound) {
        if (!(source->sound = sr_sound_stream_open(arena, source->path, NULL, SR_NOWHERE, error)))
            return false;
        damage = sr_sound_stream_warning(source->sound);
    } else {
        if (!(source->movie = sr_footage_open(arena, source->path, SR_NOWHERE, error)))
            return false;
        const sr_footage_facts *facts = sr_footage_describe(source->movie);
        source->frames = facts->frames;
        damage = facts->warning;
        if (facts->has_sound && !(source->sound = sr_footage_open_sound(source->movie, arena, error)))
            return false;
    }
    if (damage)
        SR_PUSH(source->unread, sr_arena_printf(arena, "what could not be read: %s", damage));
    return true;
}

bool sr_frame_source_open(sr_arena *arena, const char *path, sr_frame_source *source, sr_error *error)
{
    *source = (sr_frame_source){path};
    struct stat facts;
    const bool exists = stat(path, &facts) == 0;
    const bool ok = (exists ? S_ISDIR(facts.st_mode) : sr_is_sequence(path)) ? list_files(arena, source, exists, error)
                                                                             : open_file(arena, source, error);
    sr_arena_adopt(arena, (void *)source->unread.items, free);
    return ok;
}

const char *sr_frame_source_file(const sr_frame_source *source, int64_t number)
{
    return source->files ? source->files[number] : source->path;
}

bool sr_source_frame_fetch(const sr_frame_source *source, int64_t number, sr_source_frame *frame, sr_error *error)
{
    frame->source = source;
    frame->number = number;
    frame->unread = NULL;
    return source->movie || read_if_ours(source->files[number], frame, error);
}

bool sr_source_frames_share_bytes(sr_source_frame *a, sr_source_frame *b)
{
    if (!a->file.size || a->file.size != b->file.size || memcmp(a->file.data, b->file.data, a->file.size) != 0 ||
        !sr_png_frame_verify(&a->png, a->file))
        return false;
    a->width = b->width = a->png.width;
    a->height = b->height = a->png.height;
    return true;
}

static bool set_pixels(sr_source_frame *frame, int width, int height, const void *rgba, sr_channel_type type)
{
    frame->width = width;
    frame->height = height;
    frame->rgba = rgba;
    frame->type = type;
    return true;
}

static bool read_footage(sr_footage *footage, int64_t number, sr_source_frame *frame, sr_error *error)
{
    const sr_footage_facts *facts = sr_footage_describe(footage);
    sr_picture *picture = &frame->picture;
    picture->width = facts->width;
    picture->height = facts->height;
    picture->keeps_fields = true;
    return sr_footage_read(footage, number, picture, error) &&
           set_pixels(frame, facts->width, facts->height, picture->rgba,
                      picture->deep ? SR_CHANNELS_16 : SR_CHANNELS_8);
}

static bool read_exr(sr_source_frame *frame, sr_error *error)
{
    sr_exr *exr = &frame->exr;
    if (!sr_exr_decode(exr, frame->file, frame->source->files[frame->number], error))
        return false;
    frame->unread = exr->unread[0] ? exr->unread : NULL;
    return set_pixels(frame, exr->width, exr->height, exr->rgba.items, SR_CHANNELS_FLOAT);
}

bool sr_source_frame_decode(sr_source_frame *frame, sr_error *error)
{
    if (frame->source->movie)
        return read_footage(frame->source->movie, frame->number, frame, error);
    if (sr_exr_recognised(frame->file))
        return read_exr(frame, error);
    if (sr_png_frame_decode(&frame->png, frame->file))
        return set_pixels(frame, frame->png.width, frame->png.height, frame->png.rgba.items, SR_CHANNELS_8);
    free(frame->picture.rgba);
    frame->picture = (sr_picture){0};
    sr_arena *arena = sr_arena_new();
    sr_footage *still = sr_footage_open(arena, frame->source->files[frame->number], SR_NOWHERE, error);
    const bool read = still && read_footage(still, 0, frame, error);
    if (read && (sr_footage_describe(still)->frames > 1 || sr_footage_describe(still)->has_sound))
        frame->unread = "all but the first picture";
    sr_arena_free(&arena);
    return read;
}

void sr_source_frame_release(sr_source_frame *frame)
{
    sr_png_frame_release(&frame->png);
    free(frame->picture.rgba);
    free(frame->exr.rgba.items);
    free(frame->room.items);
    *frame = (sr_source_frame){0};
}
