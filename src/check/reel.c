#include "check/reel.h"

#include "base/file.h"
#include "media/sequence.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_PLAIN_PNG = 320 << 20 };

static bool is_image_name(const char *name)
{
    return name[0] != '.' && sr_path_has_extension(name, ".png .jpg .jpeg .tif .tiff .bmp .tga .webp .ppm .pgm");
}

static bool list_files(sr_arena *arena, sr_reel *reel, bool is_folder, sr_error *error)
{
    const char *inside =
        is_folder && reel->path[strlen(reel->path) - 1] != '/' ? sr_arena_printf(arena, "%s/", reel->path) : reel->path;
    struct dirent **entries = NULL;
    const int count = scandir(sr_path_beside(arena, inside, "."), &entries, NULL, versionsort);
    if (count < 0)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "cannot read \"%s\": %s", reel->path, strerror(errno));
    reel->files = sr_arena_alloc(arena, (size_t)count + 1, sizeof *reel->files);
    for (int i = 0; i < count; i++) {
        const char *file = sr_path_beside(arena, inside, entries[i]->d_name);
        if (is_folder ? is_image_name(entries[i]->d_name) : sr_sequence_includes(arena, reel->path, file))
            reel->files[reel->frames++] = file;
        free(entries[i]);
    }
    free(entries);
    return reel->frames ||
           sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   is_folder ? "the folder \"%s\" holds no images" : "no file matches \"%s\"", reel->path);
}

/* Reads into the frame's own room: fresh memory for each file would cost more than the reading. */
static bool parse_plain(const char *path, sr_reel_frame *frame, sr_error *error)
{
    FILE *file = sr_file_open(path, SR_NOWHERE, error);
    if (!file)
        return false;
    struct stat facts;
    frame->plain = sr_path_has_extension(path, ".png") && fstat(fileno(file), &facts) == 0 && facts.st_size > 0 &&
                   facts.st_size <= LARGEST_PLAIN_PNG;
    if (frame->plain) {
        SR_RESERVE(frame->room, (size_t)facts.st_size);
        const size_t size = fread(frame->room.items, 1, (size_t)facts.st_size, file);
        frame->plain = sr_plain_png_parse(&frame->png, (sr_bytes){frame->room.items, size});
    }
    fclose(file);
    return true;
}

bool sr_reel_open(sr_arena *arena, const char *path, sr_reel *reel, sr_error *error)
{
    *reel = (sr_reel){path};
    struct stat facts;
    const bool exists = stat(path, &facts) == 0;
    if (exists ? S_ISDIR(facts.st_mode) : sr_is_sequence(path))
        return list_files(arena, reel, exists, error);

    sr_reel_frame trial = {0};
    const bool read = parse_plain(path, &trial, error), plain = trial.plain;
    sr_reel_frame_release(&trial);
    if (!read)
        return false;
    if (plain) {
        reel->files = sr_arena_copy(arena, &path, sizeof path);
        reel->frames = 1;
        return true;
    }
    reel->movie = sr_footage_open(arena, path, SR_NOWHERE, error);
    if (reel->movie)
        reel->frames = sr_footage_describe(reel->movie)->frames;
    return reel->movie;
}

const char *sr_reel_file(const sr_reel *reel, int64_t number)
{
    return reel->files ? reel->files[number] : reel->path;
}

bool sr_reel_fetch(const sr_reel *reel, int64_t number, sr_reel_frame *frame, sr_error *error)
{
    frame->reel = reel;
    frame->number = number;
    if (reel->movie)
        return true;
    if (!parse_plain(reel->files[number], frame, error))
        return false;
    frame->width = frame->png.width;
    frame->height = frame->png.height;
    return true;
}

bool sr_reel_frames_are_twins(const sr_reel_frame *a, const sr_reel_frame *b)
{
    return a->plain && b->plain && a->width == b->width && a->height == b->height &&
           a->png.channels == b->png.channels && a->png.packed.count == b->png.packed.count &&
           memcmp(a->png.packed.items, b->png.packed.items, a->png.packed.count) == 0;
}

static uint8_t *make_room(sr_reel_frame *frame)
{
    SR_RESERVE(frame->room, (size_t)frame->width * frame->height * 4);
    frame->rgba = frame->room.items;
    return frame->room.items;
}

static bool read_footage(sr_footage *footage, int64_t number, sr_reel_frame *frame, sr_error *error)
{
    const sr_footage_facts *facts = sr_footage_describe(footage);
    frame->width = frame->picture.width = facts->width;
    frame->height = frame->picture.height = facts->height;
    if (!sr_footage_read(footage, number, &frame->picture, error))
        return false;
    frame->rgba = frame->picture.rgba;
    if (frame->picture.deep) {
        const uint16_t *deep = frame->picture.rgba;
        uint8_t *rgba = make_room(frame);
        for (size_t i = 0, count = (size_t)frame->width * frame->height * 4; i < count; i++)
            rgba[i] = (uint8_t)((deep[i] + 128) / 257);
    }
    return true;
}

bool sr_reel_decode(sr_reel_frame *frame, sr_error *error)
{
    if (frame->reel->movie)
        return read_footage(frame->reel->movie, frame->number, frame, error);
    if (frame->plain && sr_plain_png_decode(&frame->png, make_room(frame)))
        return true;
    free(frame->picture.rgba);
    frame->picture = (sr_picture){0};
    sr_arena *arena = sr_arena_new();
    sr_footage *still = sr_footage_open(arena, frame->reel->files[frame->number], SR_NOWHERE, error);
    const bool read = still && read_footage(still, 0, frame, error);
    sr_arena_free(&arena);
    return read;
}

void sr_reel_frame_release(sr_reel_frame *frame)
{
    sr_plain_png_release(&frame->png);
    free(frame->picture.rgba);
    free(frame->room.items);
    *frame = (sr_reel_frame){0};
}
