#include "sim/shape/moving_picture.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Frames are scaled down to share MOST_PIXELS. */
enum { MOST_PIXELS = 24 << 20, MOST_PIXELS_A_FRAME = 1920 * 1080, MOST_FRAMES = 4000 };

/* What a codec leaves in the black around a matte would outweigh a small subject. */
#define CODING_NOISE 0.02

struct sr_emitting_frame {
    sr_weight_map map;
    uint8_t *rgba; /* NULL if it emits nothing */
};

static bool is_image_file(const char *path)
{
    uint8_t start[32];
    FILE *file = sr_file_open(path, SR_NOWHERE, &(sr_error){0});
    if (!file)
        return false;
    const size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return sr_image_recognised((sr_bytes){start, size});
}

bool sr_moving_picture_open(sr_scoped file, bool always, sr_footage **footage, sr_error *error)
{
    const sr_node *node = file.node;
    sr_arena *arena = file.scope->arena;
    *footage = NULL;
    if (node->kind != SR_SCALAR || node->embedded.data || strncmp(node->text, "data:", strlen("data:")) == 0)
        return true;
    const char *path = sr_node_path(arena, node);
    if (!always && (is_image_file(path) || sr_path_has_extension(path, ".svg")))
        return true;
    const bool meant =
        always || sr_path_has_extension(path, ".mov .mp4 .m4v .mkv .webm .avi .mxf") || strpbrk(node->text, "%#");
    *footage = sr_footage_open(arena, path, node->where, meant ? error : &(sr_error){0});
    return *footage || !meant;
}

/* The nearest. */
static int64_t frame_at(const sr_footage *footage, double fps, double seconds)
{
    const sr_footage_facts *facts = sr_footage_describe(footage);
    seconds = fmin(fmax(seconds, 0), 1e9);
    if (facts->seconds > 0)
        return sr_footage_frame_at(footage, seconds + 0.49 * facts->fps_denominator / facts->fps_numerator);
    return (int64_t)fmin(seconds * fps + 0.49, (double)facts->frames - 1);
}

typedef struct {
    const sr_picture *picture;
    sr_pixel_measure by;
    double threshold;
} weighing;

static int weigh(const void *context, int x, int y)
{
    const weighing *self = context;
    uint16_t pixel[4];
    for (size_t channel = 0; channel < 4; channel++)
        pixel[channel] =
            (uint16_t)sr_picture_value(self->picture, (size_t)y * (size_t)self->picture->width + (size_t)x, channel);
    return sr_pixel_emission(pixel, self->by, self->threshold);
}

static uint8_t *keep_colors(sr_arena *arena, const sr_picture *colors, const sr_picture *own)
{
    const size_t count = (size_t)own->width * (size_t)own->height;
    uint8_t *rgba = sr_arena_alloc(arena, count, 4);
    for (size_t i = 0; i < 4 * count; i++)
        rgba[i] = (uint8_t)((sr_picture_value(i % 4 == 3 ? own : colors, i / 4, i % 4) + 128) / 257);
    return rgba;
}

static double seconds_of(const sr_moving_picture *self, int64_t number)
{
    const sr_footage_facts *facts = sr_footage_describe(self->footage);
    return (double)number / (facts->seconds > 0 ? (double)facts->fps_numerator / facts->fps_denominator : self->fps);
}

static bool read_frames(sr_moving_picture *self, sr_footage *footage, sr_footage *colors, sr_weight_map map, int *by,
                        double threshold, const sr_scope *scope, sr_error *error)
{
    sr_picture own = {map.columns, map.rows}, colored = own;
    bool ok = true;
    for (int64_t i = 0; ok && i < self->count; i++) {
        const int64_t number = self->first + i;
        ok = sr_footage_read(footage, number, &own, error) &&
             (!colors ||
              sr_footage_read(colors, frame_at(colors, self->fps, seconds_of(self, number)), &colored, error));
        if (ok && *by == SR_BY_AUTO)
            *by = sr_picture_is_opaque(&own) ? SR_BY_BRIGHTNESS : SR_BY_ALPHA;
        struct sr_emitting_frame *frame = &self->frames[i];
        frame->map = map;
        if (ok && sr_weight_map_build(&frame->map, weigh, &(weighing){&own, *by, fmax(threshold, CODING_NOISE)}, scope))
            frame->rgba = keep_colors(scope->arena, colors ? &colored : &own, &own);
    }
    free(own.rgba);
    free(colored.rgba);
    return ok;
}

bool sr_moving_picture_load(sr_moving_picture *self, sr_footage *footage, const sr_weight_map *keys, int *by,
                            double threshold, sr_scoped file, sr_error *error)
{
    const sr_footage_facts *facts = sr_footage_describe(footage);
    sr_arena *arena = file.scope->arena;
    self->footage = footage;
    const sr_value *time = &self->time;
    const float latest = !time->width ? INFINITY : time->program ? time->high[0] : time->low[0];
    self->first = frame_at(footage, self->fps, time->low[0]);
    self->count = frame_at(footage, self->fps, latest) - self->first + 1;
    if (self->count > MOST_FRAMES)
        return sr_fail(error, SR_BAD_INPUT, file.node->where,
                       "births would come from %" PRId64 " frames of \"%s\", past the limit of %d; "
                       "narrow them, as in time: clamp(t, 2, 8)",
                       self->count, facts->path, MOST_FRAMES);
    if (facts->warning)
        sr_store_warn(file.scope->store, facts->warning);
    const sr_node *named = self->colors.node;
    if (named && (named->kind != SR_SCALAR || !named->text[0]))
        return sr_fail(error, SR_BAD_INPUT, named->where, "\"colors\" takes the name of a movie or an image");
    sr_footage *colors = named ? sr_footage_open(arena, sr_node_path(arena, named), named->where, error) : NULL;
    if (named && !colors)
        return false;

    const double room = fmin((double)MOST_PIXELS / (double)self->count, MOST_PIXELS_A_FRAME),
                 scale = fmin(sqrt(room / facts->width / facts->height), 1);
    sr_weight_map map = *keys;
    map.columns = sr_max_int((int)lround(facts->width * scale), 1);
    map.rows = sr_max_int((int)lround((double)facts->height * map.columns / facts->width), 1);
    map.pitch =
        file.scope->pixels ? (float)facts->width / (float)map.columns : 2 / (float)sr_max_int(map.columns, map.rows);
    self->frames = sr_arena_alloc(arena, (size_t)self->count, sizeof *self->frames);
    return read_frames(self, footage, colors, map, by, threshold, file.scope, error);
}

bool sr_moving_picture_emits(const sr_moving_picture *self)
{
    for (int64_t i = 0; i < self->count; i++)
        if (self->frames[i].rgba)
            return true;
    return false;
}

/* Places the whole block on one frame, and keeps the result for the lanes that are born from it. */
static void place_on(const struct sr_emitting_frame *frame, const struct sr_emitting_frame **chosen,
                     const sr_block *block, sr_shape_points *points)
{
    sr_shape_points all = {0};
    uint32_t pixels[SR_BLOCK] = {0};
    memcpy(all.random, points->random, sizeof all.random);
    if (frame->rgba)
        sr_weight_map_place(&frame->map, block, &all, pixels);
    for (int i = 0; i < block->lanes; i++) {
        if (chosen[i] != frame)
            continue;
        chosen[i] = NULL;
        SR_SET_LANE(points->position, i, SR_LANE(all.position, i));
        SR_SET_LANE(points->outward, i, SR_LANE(all.outward, i));
        points->barren[i] = !frame->rgba;
        for (size_t channel = 0; frame->rgba && channel < 4; channel++)
            points->color[channel][i] = (float)frame->rgba[(size_t)pixels[i] * 4 + channel] / 255;
    }
    points->any_barren |= !frame->rgba;
}

void sr_moving_picture_place(const sr_moving_picture *self, const sr_block *block, sr_shape_points *points)
{
    _Alignas(64) sr_lanes seconds;
    const struct sr_emitting_frame *chosen[SR_BLOCK];
    if (self->time.width)
        sr_eval(&self->time, block, &seconds);
    for (int i = 0; !self->time.width && i < block->lanes; i++)
        seconds[i] = (float)sr_clip_time(block->clip, block->input[SR_IN_T][i]);
    for (int i = 0; i < block->lanes; i++) {
        const int64_t index = frame_at(self->footage, self->fps, seconds[i]) - self->first;
        chosen[i] = &self->frames[index < 0 ? 0 : index < self->count ? index : self->count - 1];
    }
    for (int i = 0; i < block->lanes; i++)
        if (chosen[i])
            place_on(chosen[i], chosen, block, points);
}
