/* A glTF 2 camera, with the nodes that carry it. A zoom comes through KHR_animation_pointer. */
#include "asset/mesh/gltf.h"
#include "asset/track/readers.h"

#include <string.h>

enum { TRANSLATION, ROTATION, SCALE, PARTS };
static const char *const part_names[PARTS] = {"translation", "rotation", "scale"};

typedef struct {
    size_t index;
    bool is_matrix;
    sr_affine matrix;
    float rest[PARTS][4];
    sr_keyed keyed[PARTS];
} gltf_link;

typedef struct {
    sr_track_reader *reader;
    sr_gltf gltf;
    const json_t *nodes;
    size_t *parents;                   /* counting from 1 */
    gltf_link links[SR_MAX_RIG_DEPTH]; /* the camera first */
    int depth;
    size_t camera;
    float radians;
    sr_keyed zoom;
} gltf_rig;

static sr_affine pose_gltf(const void *context, double at, float *lens)
{
    const gltf_rig *rig = context;
    sr_affine placed = SR_IDENTITY;
    for (const gltf_link *link = rig->links; link < rig->links + rig->depth; link++) {
        float now[PARTS][4], length = 0;
        memcpy(now, link->rest, sizeof now);
        for (int part = 0; part < PARTS; part++)
            sr_keyed_at(&link->keyed[part], at, now[part]);
        for (int i = 0; i < 4; i++)
            length = hypotf(length, now[ROTATION][i]);
        for (int i = 0; i < 4; i++)
            now[ROTATION][i] /= length;
        placed = sr_affine_within(
            link->is_matrix ? link->matrix : sr_gltf_compose(now[TRANSLATION], now[ROTATION], now[SCALE]), placed);
    }
    float radians = rig->radians;
    sr_keyed_at(&rig->zoom, at, &radians);
    *lens = sr_lens_of_angle(radians * 180 / M_PI);
    return placed;
}

static void find_parents(gltf_rig *rig)
{
    rig->parents = sr_arena_alloc(rig->reader->arena, json_array_size(rig->nodes), sizeof *rig->parents);
    for (size_t i = 0; i < json_array_size(rig->nodes); i++) {
        const json_t *children = json_object_get(json_array_get(rig->nodes, i), "children");
        for (size_t k = 0; k < json_array_size(children); k++)
            if (sr_gltf_item(&rig->gltf, "nodes", json_array_get(children, k)))
                rig->parents[sr_gltf_index(json_array_get(children, k))] = i + 1;
    }
}

typedef bool channel_visitor(gltf_rig *rig, const json_t *animation, const json_t *channel, void *context);

static bool visit_channels(gltf_rig *rig, channel_visitor *visit, void *context)
{
    const json_t *animations = json_object_get(rig->gltf.root, "animations");
    for (size_t i = 0; i < json_array_size(animations); i++) {
        const json_t *animation = json_array_get(animations, i), *channels = json_object_get(animation, "channels");
        for (size_t k = 0; k < json_array_size(channels); k++)
            if (!visit(rig, animation, json_array_get(channels, k), context))
                return false;
    }
    return true;
}

static bool mark_moving(gltf_rig *rig, const json_t *animation, const json_t *channel, void *moving)
{
    (void)animation;
    const json_t *node = json_object_get(json_object_get(channel, "target"), "node");
    if (sr_gltf_item(&rig->gltf, "nodes", node))
        ((bool *)moving)[sr_gltf_index(node)] = true;
    return true;
}

static bool is_called(const json_t *object, const char *wanted)
{
    const char *name = json_string_value(json_object_get(object, "name"));
    return name && strcmp(name, wanted) == 0;
}

/* The one that is asked for, or the first that moves, or the first. It counts from 1, so 0 is none. */
static size_t choose_node(gltf_rig *rig)
{
    const char *wanted = rig->reader->hints.camera;
    bool *moving = sr_arena_alloc(rig->reader->arena, json_array_size(rig->nodes), sizeof *moving);
    visit_channels(rig, mark_moving, moving);
    size_t first = 0;
    for (size_t i = 0; i < json_array_size(rig->nodes); i++) {
        const json_t *node = json_array_get(rig->nodes, i);
        const json_t *camera = sr_gltf_item(&rig->gltf, "cameras", json_object_get(node, "camera"));
        if (!camera || (wanted && !is_called(node, wanted) && !is_called(camera, wanted)))
            continue;
        first = first ? first : i + 1;
        for (size_t link = i + 1, depth = 0; link && depth++ < SR_MAX_RIG_DEPTH; link = rig->parents[link - 1])
            if (moving[link - 1])
                return i + 1;
    }
    return first;
}

static bool read_links(gltf_rig *rig, size_t chosen)
{
    for (size_t next = chosen; next; next = rig->parents[next - 1]) {
        if (rig->depth == SR_MAX_RIG_DEPTH)
            return sr_track_refuse(rig->reader, "the camera's parents form a circle, or pass the limit of %d",
                                   SR_MAX_RIG_DEPTH - 1);
        const json_t *node = json_array_get(rig->nodes, next - 1);
        gltf_link *link = &rig->links[rig->depth++];
        float matrix[16] = {0};
        *link = (gltf_link){next - 1, sr_gltf_numbers(&rig->gltf, node, "matrix", matrix, 16),
                            .rest = {[ROTATION] = {0, 0, 0, 1}, [SCALE] = {1, 1, 1}}};
        link->matrix = sr_gltf_affine(matrix);
        for (int part = 0; part < PARTS; part++)
            sr_gltf_numbers(&rig->gltf, node, part_names[part], link->rest[part], part == ROTATION ? 4 : 3);
    }
    return true;
}

static bool read_sampler(gltf_rig *rig, const json_t *sampler, size_t width, sr_keyed *keyed)
{
    sr_gltf *gltf = &rig->gltf;
    const json_t *input = json_object_get(sampler, "input"), *output = json_object_get(sampler, "output");
    const char *named = json_string_value(json_object_get(sampler, "interpolation")), *way = named ? named : "";
    const size_t each = strcmp(way, "CUBICSPLINE") == 0 ? 3 : 1;
    const size_t count = sr_gltf_size(gltf, sr_gltf_item(gltf, "accessors", input), "count", 0);
    if (count > SR_MAX_TRACK_KEYS)
        return sr_track_note(rig->reader, &(sr_keyed){.count = count});
    const bool matched =
        count && sr_gltf_size(gltf, sr_gltf_item(gltf, "accessors", output), "count", 0) == each * count;
    const sr_accessor times = matched ? sr_gltf_accessor(gltf, input) : (sr_accessor){0};
    const sr_accessor values = times.width == 1 ? sr_gltf_accessor(gltf, output) : (sr_accessor){0};
    if (!sr_gltf_ok(gltf))
        return false;
    if (!times.numbers || !values.numbers || values.width != width)
        return sr_track_refuse(rig->reader, "an animation's times and values do not match");
    sr_arena *arena = rig->reader->arena;
    *keyed = (sr_keyed){sr_arena_alloc(arena, count, sizeof(double)),
                        sr_arena_copy(arena, values.numbers, values.count * width * sizeof(float)), count, (int)width,
                        each == 3                  ? SR_KEYS_CUBIC
                        : strcmp(way, "STEP") == 0 ? SR_KEYS_STEP
                                                   : SR_KEYS_LINEAR};
    for (size_t i = 0; i < count; i++)
        keyed->times[i] = times.numbers[i];
    return sr_track_note(rig->reader, keyed);
}

/* Of several animations of one property, the first counts. */
static bool read_channel(gltf_rig *rig, const json_t *animation, const json_t *channel, void *unused)
{
    (void)unused;
    const json_t *target = json_object_get(channel, "target"), *node = json_object_get(target, "node");
    const json_t *sampler =
        json_array_get(json_object_get(animation, "samplers"), sr_gltf_size(&rig->gltf, channel, "sampler", SIZE_MAX));
    const char *path = json_string_value(json_object_get(target, "path"));
    const char *pointer =
        json_string_value(json_object_get(sr_gltf_extension(target, "KHR_animation_pointer"), "pointer"));
    char own[64];
    snprintf(own, sizeof own, "/cameras/%zu/perspective/yfov", rig->camera);
    if (pointer && strcmp(pointer, own) == 0)
        return rig->zoom.count || read_sampler(rig, sampler, 1, &rig->zoom);
    for (gltf_link *link = rig->links; link < rig->links + rig->depth; link++)
        for (int part = 0; part < PARTS; part++) {
            snprintf(own, sizeof own, "/nodes/%zu/%s", link->index, part_names[part]);
            if (pointer ? strcmp(pointer, own) == 0
                        : node && path && json_number_value(node) == (double)link->index &&
                              strcmp(path, part_names[part]) == 0)
                return link->keyed[part].count ||
                       read_sampler(rig, sampler, part == ROTATION ? 4 : 3, &link->keyed[part]);
        }
    return true;
}

static bool read_rig(gltf_rig *rig)
{
    sr_track_reader *self = rig->reader;
    if (!rig->gltf.root)
        return sr_track_refuse(self, "cameras are read from glTF 2, and this is glTF 1");
    rig->nodes = json_object_get(rig->gltf.root, "nodes");
    find_parents(rig);
    const size_t chosen = choose_node(rig);
    if (!sr_gltf_ok(&rig->gltf))
        return false;
    if (!chosen)
        return self->hints.camera ? sr_track_refuse(self, "it has no camera called \"%.100s\"", self->hints.camera)
                                  : sr_track_refuse(self, "it has no camera; tick Cameras when you export it");
    const json_t *index = json_object_get(json_array_get(rig->nodes, chosen - 1), "camera");
    const json_t *lens = json_object_get(sr_gltf_item(&rig->gltf, "cameras", index), "perspective");
    rig->camera = sr_gltf_index(index);
    if (!sr_gltf_numbers(&rig->gltf, lens, "yfov", &rig->radians, 1))
        return sr_track_refuse(self, "its camera has no \"yfov\"; only a perspective camera can be followed");
    self->track.measure = SR_LENS_HEIGHTS;
    return read_links(rig, chosen) && visit_channels(rig, read_channel, NULL) && sr_gltf_ok(&rig->gltf) &&
           sr_track_bake(self, pose_gltf, rig);
}

bool sr_read_gltf_camera(sr_track_reader *self, sr_bytes bytes)
{
    sr_imported_model model = {self->arena, self->path, bytes};
    gltf_rig *rig = sr_arena_alloc(self->arena, 1, sizeof *rig);
    rig->reader = self;
    rig->gltf = (sr_gltf){&model, .for_camera = true};
    return (sr_gltf_open(&rig->gltf) && read_rig(rig)) || sr_track_refuse(self, "%.500s", model.error.message);
}
