/* A look's `texture`, and which of its pictures each particle shows. */
#include "asset/image/svg.h"
#include "draw/figure/look_keys.h"

#include "draw/project/projection.h"

const sr_key sr_flipbook_keys[] = {
    {"columns", SR_INTEGER, offsetof(sr_flipbook, columns), .preset = "1", .min = 1, .max = SR_MAX_CELLS,
     .help = "the frames across the image"},
    {"rows", SR_INTEGER, offsetof(sr_flipbook, rows), .preset = "1", .min = 1, .max = SR_MAX_CELLS,
     .help = "the frames down it; they are read in rows from the top left"},
    {"frames", SR_INTEGER, offsetof(sr_flipbook, frames), .min = 1, .max = SR_MAX_CELLS,
     .help = "how many are used, if not all"},
    {"fps", SR_NUMBER, offsetof(sr_flipbook, fps), SR_WHEN_DRAWN, .unit = "1/s",
     .help = "frames a second of age; by default they play once over the particle's life"},
    {"random_start", SR_FLAG, offsetof(sr_flipbook, random_start), .preset = "false",
     .help = "each particle starts at a frame of its own"},
    {"loop", SR_FLAG, offsetof(sr_flipbook, loop),
     .help = "the first frame follows the last, which otherwise holds; by default so with `fps` or `random_start`"},
    {"blend", SR_FLAG, offsetof(sr_flipbook, blend), .preset = "true", .help = "each frame dissolves into the next"},
    {0},
};

/* A particle's instance attributes are two cells. The share of the second rides on the first one's x, as its fraction.
 */
#define MOST_SHARE 0.998f

static const char one_frame[] =
    SR_ATLAS_GLSL "vec4 figure() {\n"
                  "    mean = mean_in(attributes0);\n"
                  "    return picture_in(attributes0) * (HARD_EDGED ? within_square() : 1);\n"
                  "}";

static const char two_frames[] =
    SR_ATLAS_GLSL "vec4 figure() {\n"
                  "    mean = mix(mean_in(attributes0), mean_in(attributes1), fract(attributes0.x));\n"
                  "    return mix(picture_in(attributes0), picture_in(attributes1), fract(attributes0.x)) * "
                  "(HARD_EDGED ? within_square() : 1);\n"
                  "}";

/* Binds `{pick: [0, 1, ...]}` as the frame, with whatever else stands beside the files' `pick`. */
static bool pick_frame(sr_look *look, sr_scoped choice, const sr_node *files, sr_error *error)
{
    sr_arena *arena = choice.scope->arena;
    sr_node *map = sr_node_new(arena, SR_MAP, choice.node->where), *numbers = sr_node_new(arena, SR_LIST, files->where);
    for (size_t i = 0; i < files->count; i++)
        sr_node_add(arena, numbers, NULL, sr_node_scalar(arena, sr_arena_printf(arena, "%zu", i), files->where));
    for (size_t i = 0; i < choice.node->count; i++) {
        sr_node *entry = choice.node->items[i];
        sr_node_add(arena, map, entry->key, entry == sr_node_get(choice.node, "pick") ? numbers : entry);
    }
    const sr_key key = {"texture", SR_NUMBER, .when = SR_WHEN_DRAWN};
    return sr_bind_key(&key, &look->frame, (sr_scoped){map, choice.scope}, "\"draw\"", "draw.texture", error);
}

/* A list of SVGs shares the pixels of two, or its atlas would take gigabytes. */
static bool load_image(const sr_image **image, sr_scoped file, size_t count, sr_error *error)
{
    if (!sr_resolve(&file, error))
        return false;
    sr_arena *arena = file.scope->arena;
    if (count <= 2 || !file.node || file.node->embedded.data || !sr_path_has_extension(file.node->text, ".svg .svgz"))
        return sr_bind_key(&(sr_key){"texture", SR_IMAGE}, (void *)image, file, "\"draw\"", "", error);
    const char *path = sr_node_path(arena, file.node);
    const sr_where where = file.node->where;
    sr_bytes bytes;
    return sr_file_examine(path, &(struct stat){0}, where, error) &&
           sr_file_read(arena, path, SR_MAX_SVG_BYTES, where, &bytes, error) &&
           (*image = sr_svg_draw(arena, bytes, (sr_svg_size){.one_of = (int)(count + 1) / 2}, path, where, error));
}

static bool load_images(sr_pictures *pictures, sr_scoped files, sr_error *error)
{
    const bool listed = files.node->kind == SR_LIST;
    const size_t count = listed ? files.node->count : 1;
    if (count < 1 || count > SR_MAX_CELLS)
        return sr_fail(error, SR_BAD_INPUT, files.node->where, "\"texture\" takes from 1 to %d files, not %zu",
                       SR_MAX_CELLS, count);
    pictures->image_count = (int)count;
    pictures->images = (const sr_image **)sr_arena_alloc(files.scope->arena, count, sizeof(const sr_image *));
    for (size_t i = 0; i < count; i++) {
        const sr_scoped file = {listed ? files.node->items[i] : files.node, files.scope};
        if (!load_image(&pictures->images[i], file, count, error))
            return false;
    }
    return true;
}

static bool cut_grid(sr_flipbook *self, sr_where where, sr_error *error)
{
    sr_pictures *pictures = &self->pictures;
    const long long all = self->columns * self->rows * pictures->image_count, used = self->frames ? self->frames : all;
    if (used > all)
        return sr_fail(error, SR_BAD_INPUT, where, "the flipbook asks for %lld frames, but has only %lld", used, all);
    if (used > SR_MAX_CELLS)
        return sr_fail(error, SR_BAD_INPUT, where, "the flipbook has %lld frames; the limit is %d", used, SR_MAX_CELLS);
    pictures->columns = (int)self->columns;
    pictures->rows = (int)self->rows;
    pictures->count = (int)used;
    for (int i = 0; i < pictures->image_count; i++) {
        const sr_image *image = pictures->images[i];
        if (image->width < pictures->columns || image->height < pictures->rows)
            return sr_fail(error, SR_BAD_INPUT, where, "an image of %dx%d pixels cannot hold %d columns and %d rows",
                           image->width, image->height, pictures->columns, pictures->rows);
    }
    return true;
}

static bool read_book(sr_look *look, sr_scoped book, sr_error *error)
{
    sr_flipbook *self = &look->flipbook;
    if (self->fps.width && look->frame.width)
        return sr_fail(error, SR_BAD_INPUT, self->fps.where, "\"fps\" and \"frame\" both choose the frame; keep one");
    if (!sr_node_get(book.node, "loop"))
        self->loop = self->fps.width || self->random_start;
    return cut_grid(self, book.node->where, error);
}

bool sr_flipbook_read(sr_look *look, sr_scoped draw, sr_error *error)
{
    sr_flipbook *self = &look->flipbook;
    const sr_scoped source = look->texture_source;
    sr_scoped book = {sr_node_get(draw.node, "flipbook"), draw.scope};
    if (!sr_resolve(&book, error))
        return false;
    if (!source.node)
        return !(book.node || look->frame.width) ||
               sr_fail(error, SR_BAD_INPUT, draw.node->where, "\"%s\" needs \"texture\", the name of an image file",
                       book.node ? "flipbook" : "frame");
    const sr_node *picked = sr_node_get(source.node, "pick");
    sr_scoped files = {picked ? picked : source.node, source.scope};
    if (!sr_resolve(&files, error) || !load_images(&self->pictures, files, error))
        return false;
    self->keeps_aspect = !sr_node_get(draw.node, "aspect");
    if (picked && (book.node || look->frame.width))
        return sr_fail(error, SR_BAD_INPUT, source.node->where,
                       "\"pick\" and \"%s\" both choose the picture; give \"texture\" a plain list",
                       book.node ? "flipbook" : "frame");
    if (book.node)
        return read_book(look, book, error);
    self->blend = false;
    self->loop = true;
    self->random_start = !picked && !look->frame.width;
    self->fps.width = self->random_start; /* a frame rate of 0 holds each on its first */
    return cut_grid(self, source.node->where, error) && (!picked || pick_frame(look, source, files.node, error));
}

static sr_rgba mean_in(const sr_atlas *atlas, const float *cell)
{
    return sr_atlas_mean(atlas, (sr_atlas_cell){(int)cell[0], (int)cell[1], (int)cell[2], (int)cell[3]});
}

static sr_rgba mean_of(const sr_look *look, const float attributes[SR_INSTANCE_ATTRIBUTES])
{
    const sr_atlas *atlas = look->flipbook.atlas;
    const sr_rgba first = mean_in(atlas, attributes);
    if (!look->flipbook.blend)
        return first;
    return first + (mean_in(atlas, attributes + 4) - first) * (attributes[0] - sr_floor(attributes[0]));
}

void sr_flipbook_equip(sr_look *look, sr_figure *figure)
{
    figure->shader = look->flipbook.blend ? two_frames : one_frame;
    figure->attribute_count = look->flipbook.blend ? 8 : 4;
    figure->mean_of = mean_of;
    sr_atlas_set_uniforms(look->flipbook.atlas, look->uniforms);
}

/* From 0 up to the count of frames. Over a life, every frame gets an equal time, but a dissolve ends on the last. */
SR_KERNEL(find_frames, (const sr_look *look, const sr_sample *sample, sr_lanes *restrict frames),
          (look, sample, frames))
{
    const sr_flipbook *self = &look->flipbook;
    const int lanes = sample->block.lanes, loop = self->loop;
    const float count = (float)self->atlas->count, span = self->blend && !loop ? count - 1 : count;
    const float *life = sample->block.input[SR_IN_LIFE], starts = self->random_start ? count : 0;
    const sr_lane_uint *key = (const sr_lane_uint *)sample->block.input[SR_IN_KEY];
    float *frame = *frames;
    if (look->frame.width) {
        sr_eval(&look->frame, &sample->block, frames);
    } else if (self->fps.width) {
        sr_eval(&self->fps, &sample->block, frames);
        for (int i = 0; i < lanes; i++)
            frame[i] *= sample->age[i];
    } else {
        for (int i = 0; i < lanes; i++)
            frame[i] = span * sample->age[i] / life[i];
    }
    /* Without the nudge, rounding would show a frame twice when the flipbook has the scene's own rate. */
    for (int i = 0; i < lanes; i++) {
        const float place = frame[i] + sr_floor(starts * sr_random(key[i], 0xa4093822U)) + 0.001f;
        frame[i] = loop ? sr_clamp(place - count * sr_floor(place / count), 0, count - 0.0005f)
                        : sr_clamp(place, 0, count - 1);
    }
}

static void put_cell(sr_lanes *attributes, int i, sr_atlas_cell cell)
{
    attributes[0][i] = (float)cell.x;
    attributes[1][i] = (float)cell.y;
    attributes[2][i] = (float)cell.width;
    attributes[3][i] = (float)cell.height;
}

void sr_flipbook_turn(const sr_look *look, const sr_slice *slice, const sr_sample *sample, sr_projection *out)
{
    const sr_flipbook *self = &look->flipbook;
    const sr_atlas *atlas = self->atlas;
    const bool keeps_aspect = self->keeps_aspect && slice->source->emitter->size.width == 1;
    sr_lanes frames;
    find_frames(look, sample, &frames);
    for (int i = 0; i < sample->block.lanes; i++) {
        const int frame = (int)frames[i];
        const sr_atlas_cell first = atlas->cells[frame],
                            second = atlas->cells[frame + 1 < atlas->count ? frame + 1 : 0];
        const float share = self->blend ? sr_clamp(frames[i] - (float)frame - 0.002f, 0, MOST_SHARE) : 0;
        out->picture[i] = (float)frame + share;
        put_cell(out->attributes, i, first);
        put_cell(out->attributes + 4, i, second);
        out->attributes[0][i] += share;
        if (!keeps_aspect)
            continue;
        const float aspect = sr_lerp(out->attributes[3][i] / out->attributes[2][i],
                                     out->attributes[7][i] / out->attributes[6][i], share);
        out->down[0][i] *= aspect;
        out->down[1][i] *= aspect;
    }
}
