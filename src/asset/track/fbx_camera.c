/* An FBX camera, with the models that carry it. Keys are joined by straight lines, as suits a baked move. */
#include "asset/track/fbx_tree.h"
#include "asset/track/readers.h"

#include <string.h>

#define TICKS_A_SECOND 46186158000.0
#define MILLIMETRES_AN_INCH 25.4f

enum { TRANSLATION, ROTATION, SCALING, PARTS, MOST_CAMERAS = 64, MOST_TAKES = 64 };
enum { ANGLES_BOTH_WAYS, ANGLE_ACROSS, ANGLE_DOWN }; /* ApertureMode */
enum { FIT_VERTICAL = 1 };                           /* GateFit */

/* A property of up to three numbers, each of which may have keys. */
typedef struct {
    float rest[3];
    sr_keyed keyed[3];
} fbx_property;

typedef struct {
    fbx_property parts[PARTS];
    const char *order;
    sr_basis before, after; /* the pre-rotation, and the inverse of the post-rotation */
    sr_vec turn_offset, turn_pivot, scale_offset, scale_pivot;
} fbx_link;

typedef struct {
    sr_track_reader *reader;
    const sr_fbx_record *objects, *connections;
    fbx_link links[SR_MAX_RIG_DEPTH]; /* the camera first */
    int depth;
    sr_basis upright; /* from the file's axes */
    fbx_property lens;
    float film; /* the side that the focal length is measured by, in mm; 0 if `lens` is an angle */
} fbx_rig;

/* ---- Posing ---- */

static sr_vec value_at(const fbx_property *property, double at)
{
    float parts[3];
    memcpy(parts, property->rest, sizeof parts);
    for (int i = 0; i < 3; i++)
        sr_keyed_at(&property->keyed[i], at, &parts[i]);
    return (sr_vec){parts[0], parts[1], parts[2]};
}

static sr_affine about(sr_basis basis, sr_vec pivot, sr_vec offset)
{
    return (sr_affine){basis, sr_add(offset, sr_sub(pivot, sr_rotate(basis, pivot)))};
}

static sr_affine pose_fbx(const void *context, double at, float *lens)
{
    const fbx_rig *rig = context;
    sr_affine placed = {{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}}; /* it looks along its +x */
    for (const fbx_link *link = rig->links; link < rig->links + rig->depth; link++) {
        const sr_vec scale = value_at(&link->parts[SCALING], at);
        const sr_basis stretch = {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}};
        const sr_basis own = sr_turn_in_order(link->order, value_at(&link->parts[ROTATION], at));
        const sr_basis turn = sr_basis_mul(link->before, sr_basis_mul(own, link->after));
        const sr_vec shift = sr_add(value_at(&link->parts[TRANSLATION], at), link->turn_offset);
        placed = sr_affine_within(about(turn, link->turn_pivot, shift),
                                  sr_affine_within(about(stretch, link->scale_pivot, link->scale_offset), placed));
    }
    const float stated = value_at(&rig->lens, at).x;
    if (rig->reader->track.measure != SR_LENS_UNKNOWN)
        *lens = rig->film > 0 ? stated / rig->film : sr_lens_of_angle(stated);
    return sr_affine_within((sr_affine){rig->upright}, placed);
}

/* ---- Records ---- */

enum { FIRST_NUMBER = 4 }; /* of a property, after its name, two types and flags */

static const sr_fbx_record *find_property(const sr_fbx_record *object, const char *name)
{
    const sr_fbx_record *each = sr_fbx_child(sr_fbx_child(object, "Properties70"), "P");
    while (each && !sr_fbx_is(sr_fbx_value_at(each, 0).bytes, name))
        each = each->next;
    return each;
}

static float number_in(const sr_fbx_record *object, const char *name, size_t part, float otherwise)
{
    const sr_fbx_value value = sr_fbx_value_at(find_property(object, name), FIRST_NUMBER + part);
    return value.type ? (float)value.number : otherwise;
}

static sr_vec vector_in(const sr_fbx_record *object, const char *name)
{
    return (sr_vec){number_in(object, name, 0, 0), number_in(object, name, 1, 0), number_in(object, name, 2, 0)};
}

static int64_t id_of(const sr_fbx_record *object)
{
    return sr_fbx_value_at(object, 0).whole;
}

static const sr_fbx_record *find_object(const fbx_rig *rig, const char *kind, int64_t id)
{
    const sr_fbx_record *each = rig->objects->child;
    while (each && !(id_of(each) == id && sr_fbx_is(each->name, kind)))
        each = each->next;
    return each;
}

/* The next object of a kind that is plugged into `object`, or into one of its properties; or, going `up`, that it is
 * plugged into. `cursor` is the connection to go on from. */
static const sr_fbx_record *follow_next(const fbx_rig *rig, const sr_fbx_record **cursor, const sr_fbx_record *object,
                                        const char *property, const char *kind, bool up)
{
    enum { MOST_TRIES = 256 };
    for (int tries = 0; object && *cursor && tries < MOST_TRIES;) {
        const sr_fbx_record *each = *cursor;
        *cursor = each->next;
        if (sr_fbx_value_at(each, up ? 1 : 2).whole != id_of(object) ||
            (property ? !sr_fbx_is(sr_fbx_value_at(each, 3).bytes, property) : each->count > 3))
            continue;
        const sr_fbx_record *found = find_object(rig, kind, sr_fbx_value_at(each, up ? 2 : 1).whole);
        if (found)
            return found;
        tries++;
    }
    return NULL;
}

static const sr_fbx_record *follow(const fbx_rig *rig, const sr_fbx_record *object, const char *property,
                                   const char *kind, bool up)
{
    const sr_fbx_record *cursor = rig->connections->child;
    return follow_next(rig, &cursor, object, property, kind, up);
}

static bool read_curve(fbx_rig *rig, const sr_fbx_record *curve, sr_keyed *keyed)
{
    sr_arena *arena = rig->reader->arena;
    size_t count = 0, value_count = 0;
    double *times = sr_fbx_array(arena, sr_fbx_child(curve, "KeyTime"), SR_MAX_TRACK_KEYS, &count);
    if (count > SR_MAX_TRACK_KEYS)
        return sr_track_note(rig->reader, &(sr_keyed){.count = count});
    const double *values = sr_fbx_array(arena, sr_fbx_child(curve, "KeyValueFloat"), count, &value_count);
    if (!times || !values || value_count != count)
        return sr_track_refuse(rig->reader, "an animation's times and values are damaged, or do not match");
    *keyed = (sr_keyed){times, sr_arena_alloc(arena, count, sizeof(float)), count, 1};
    for (size_t i = 0; i < count; i++) {
        times[i] /= TICKS_A_SECOND;
        keyed->values[i] = (float)values[i];
    }
    return sr_track_note(rig->reader, keyed);
}

static bool is_animated(const fbx_rig *rig, const sr_fbx_record *object, const char *name)
{
    return follow(rig, object, name, "AnimationCurveNode", false) != NULL;
}

/* Blender writes a take for every pairing of an object and an action. The true one is called "Rig|RigAction". */
static bool is_own_take(const fbx_rig *rig, const sr_fbx_record *animation)
{
    const sr_fbx_record *layer = follow(rig, animation, NULL, "AnimationLayer", true);
    const sr_bytes name = sr_fbx_value_at(follow(rig, layer, NULL, "AnimationStack", true), 1).bytes;
    const uint8_t *bar = name.size ? memchr(name.data, '|', name.size) : NULL;
    const size_t length = bar ? (size_t)(bar - name.data) : 0;
    return length && 2 * length < name.size && memcmp(name.data, bar + 1, length) == 0;
}

static const sr_fbx_record *animation_of(const fbx_rig *rig, const sr_fbx_record *object, const char *name)
{
    const sr_fbx_record *cursor = rig->connections->child, *first = NULL, *each = NULL;
    for (int takes = 0;
         takes < MOST_TAKES && (each = follow_next(rig, &cursor, object, name, "AnimationCurveNode", false)); takes++) {
        if (is_own_take(rig, each))
            return each;
        first = first ? first : each;
    }
    return first;
}

static bool read_property(fbx_rig *rig, const sr_fbx_record *object, const char *name, size_t width, float otherwise,
                          fbx_property *property)
{
    const sr_fbx_record *animation = animation_of(rig, object, name);
    for (size_t i = 0; i < width; i++) {
        char plug[32];
        snprintf(plug, sizeof plug, "d|%s", width == 1 ? name : (const char *[]){"X", "Y", "Z"}[i]);
        property->rest[i] = number_in(animation, plug, 0, number_in(object, name, i, otherwise));
        const sr_fbx_record *curve = follow(rig, animation, plug, "AnimationCurve", false);
        if (curve && !read_curve(rig, curve, &property->keyed[i]))
            return false;
    }
    return true;
}

/* ---- The rig ---- */

static const char *const part_names[PARTS] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};

static const sr_fbx_record *parent_of(const fbx_rig *rig, const sr_fbx_record *model)
{
    return follow(rig, model, NULL, "Model", true);
}

static bool read_link(fbx_rig *rig, const sr_fbx_record *model, fbx_link *link)
{
    static const char *const orders[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    const bool active = number_in(model, "RotationActive", 0, 0) != 0;
    const float order = active ? number_in(model, "RotationOrder", 0, 0) : 0;
    *link = (fbx_link){.order = orders[order > 0 && order < 6 ? (int)order : 0],
                       .before = sr_turn_in_order(active ? "xyz" : "", vector_in(model, "PreRotation")),
                       .after = sr_turn_in_order(active ? "zyx" : "", sr_scale(vector_in(model, "PostRotation"), -1)),
                       .turn_offset = vector_in(model, "RotationOffset"),
                       .turn_pivot = vector_in(model, "RotationPivot"),
                       .scale_offset = vector_in(model, "ScalingOffset"),
                       .scale_pivot = vector_in(model, "ScalingPivot")};
    if (follow(rig, model, "LookAtProperty", "Model", false))
        return sr_track_refuse(rig->reader, "its camera aims at a target; bake it to a free camera");
    for (int part = 0; part < PARTS; part++)
        if (!read_property(rig, model, part_names[part], 3, part == SCALING, &link->parts[part]))
            return false;
    /* A baked angle may wrap round from one frame to the next. */
    for (sr_keyed *angle = link->parts[ROTATION].keyed; angle < link->parts[ROTATION].keyed + 3; angle++)
        if (angle->count > 1 && (angle->times[angle->count - 1] - angle->times[0]) * 10 < (double)angle->count)
            angle->way = SR_KEYS_ANGLES;
    return true;
}

static bool read_lens(fbx_rig *rig, const sr_fbx_record *camera)
{
    sr_camera_track *track = &rig->reader->track;
    const float mode = number_in(camera, "ApertureMode", 0, ANGLE_DOWN);
    const char *angle = mode == ANGLES_BOTH_WAYS ? "FieldOfViewX" : "FieldOfView";
    if (is_animated(rig, camera, "FocalLength") ||
        (find_property(camera, "FocalLength") && !is_animated(rig, camera, angle))) {
        const float width = number_in(camera, "FilmWidth", 0, 0.816f),
                    height = number_in(camera, "FilmHeight", 0, 0.612f);
        const bool vertical = number_in(camera, "GateFit", 0, 0) == FIT_VERTICAL;
        track->measure = vertical ? SR_LENS_HEIGHTS : width >= height ? SR_LENS_LONGER_SIDES : SR_LENS_WIDTHS;
        rig->film = (vertical ? height : width) * MILLIMETRES_AN_INCH;
        return rig->film > 0 ? read_property(rig, camera, "FocalLength", 1, 0, &rig->lens)
                             : sr_track_refuse(rig->reader, "its camera's film has no size");
    }
    if (find_property(camera, angle) || is_animated(rig, camera, angle))
        track->measure = mode == ANGLE_DOWN ? SR_LENS_HEIGHTS : SR_LENS_WIDTHS;
    return read_property(rig, camera, angle, 1, 0, &rig->lens);
}

static sr_vec axis_in(const sr_fbx_record *settings, const char *name, const char *sign, float otherwise)
{
    const float axis = number_in(settings, name, 0, otherwise);
    return sr_scale((sr_vec){axis == 0, axis == 1, axis == 2}, number_in(settings, sign, 0, 1) < 0 ? -1 : 1);
}

static bool read_settings(fbx_rig *rig, const sr_fbx_record *settings)
{
    /* By TimeMode, whose last is a rate of the file's own. */
    const double rates[] = {0,  120, 100,  60,         50,
                            48, 30,  30,   30 / 1.001, 30 / 1.001,
                            25, 24,  1000, 24 / 1.001, number_in(settings, "CustomFrameRate", 0, 0)};
    const float mode = number_in(settings, "TimeMode", 0, 0);
    sr_camera_track *track = &rig->reader->track;
    const size_t modes = SR_COUNT(rates);
    const double fps = mode > 0 && mode < (float)modes ? rates[(int)mode] : 0;
    track->fps = fps >= 0.001 && fps <= 10000 ? fps : 0;
    track->unit = number_in(settings, "UnitScaleFactor", 0, 1) / 100;
    const sr_vec x = axis_in(settings, "CoordAxis", "CoordAxisSign", 0),
                 y = axis_in(settings, "UpAxis", "UpAxisSign", 1),
                 z = axis_in(settings, "FrontAxis", "FrontAxisSign", 2);
    rig->upright = (sr_basis){{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
    return (track->unit > 1e-9f && track->unit < 1e9f) || sr_track_refuse(rig->reader, "its unit of length is damaged");
}

/* A name is "Model::NAME" in text, and NAME, a NUL and more in binary. */
static bool is_called(const sr_fbx_record *model, const char *wanted)
{
    sr_bytes name = sr_fbx_value_at(model, 1).bytes;
    const size_t prefix = strlen("Model::");
    if (name.size > prefix && memcmp(name.data, "Model::", prefix) == 0)
        name = (sr_bytes){name.data + prefix, name.size - prefix};
    return name.size && sr_fbx_is((sr_bytes){name.data, strnlen((const char *)name.data, name.size)}, wanted);
}

/* The one that is asked for, or the first that moves, or the first. */
static const sr_fbx_record *choose_camera(const fbx_rig *rig)
{
    const char *wanted = rig->reader->hints.camera;
    const sr_fbx_record *first = NULL;
    int cameras = 0;
    for (const sr_fbx_record *each = rig->objects->child; each && cameras < MOST_CAMERAS; each = each->next) {
        if (!sr_fbx_is(each->name, "Model") || !sr_fbx_is(sr_fbx_value_at(each, 2).bytes, "Camera") ||
            (wanted && !is_called(each, wanted)))
            continue;
        first = cameras++ ? first : each;
        int depth = 0;
        for (const sr_fbx_record *link = each; link && depth++ < SR_MAX_RIG_DEPTH; link = parent_of(rig, link))
            if (is_animated(rig, link, part_names[TRANSLATION]) || is_animated(rig, link, part_names[ROTATION]))
                return each;
    }
    return first;
}

bool sr_read_fbx_camera(sr_track_reader *self, sr_bytes bytes)
{
    const char *fault = NULL;
    const sr_fbx_record *top = sr_fbx_parse(self->arena, bytes, &fault);
    if (!top)
        return sr_track_refuse(self, "%s", fault);
    const sr_fbx_value version = sr_fbx_value_at(sr_fbx_child(sr_fbx_find(top, "FBXHeaderExtension"), "FBXVersion"), 0);
    if (version.type && version.number < 7000)
        return sr_track_refuse(self, "it is older than FBX 7; export it as FBX 2011 or later");
    fbx_rig *rig = sr_arena_alloc(self->arena, 1, sizeof *rig);
    rig->reader = self;
    rig->objects = sr_fbx_find(top, "Objects");
    rig->connections = sr_fbx_find(top, "Connections");
    if (!rig->objects || !rig->connections)
        return sr_track_refuse(self, "it is damaged or cut short");
    const sr_fbx_record *camera = choose_camera(rig);
    if (!camera)
        return self->hints.camera ? sr_track_refuse(self, "it has no camera called \"%.100s\"", self->hints.camera)
                                  : sr_track_refuse(self, "it has no camera");
    for (const sr_fbx_record *model = camera; model; model = parent_of(rig, model)) {
        if (rig->depth == SR_MAX_RIG_DEPTH)
            return sr_track_refuse(self, "the camera's parents form a circle, or pass the limit of %d",
                                   SR_MAX_RIG_DEPTH - 1);
        if (!read_link(rig, model, &rig->links[rig->depth++]))
            return false;
    }
    return read_settings(rig, sr_fbx_find(top, "GlobalSettings")) &&
           read_lens(rig, follow(rig, camera, NULL, "NodeAttribute", false)) && sr_track_bake(self, pose_fbx, rig);
}
