#include "sim/world/object.h"

#include "base/hash.h"
#include "scene/key_values.h"

// clang-format off
#define KINDS(row)                                                                     \
    row(plane, "a level sheet, endless unless it has a size")                          \
    row(box, "a box; particles born inside it stay inside")                            \
    row(sphere, "a ball; particles born inside it stay inside")                        \
    row(polygon, "an upright shape, which may be concave or cross itself")             \
    row(terrain, "hills, from noise or from a height image")                           \
    row(rock, "a boulder, with flat faces and worn edges")                             \
    row(model, "the triangles of an OBJ, glTF, GLB, PLY or STL file")
// clang-format on

#define DECLARE(name, text)                 \
    extern const sr_key sr_##name##_keys[]; \
    extern const sr_object_kind sr_object_##name;
#define NUMBER(name, text) KIND_##name,
#define POINT_TO(name, text) &sr_object_##name,
#define KEY(name, text)                         \
    {#name,                                     \
     SR_RAW,                                    \
     offsetof(sr_object, written[KIND_##name]), \
     .keys = sr_##name##_keys,                  \
     .help = (text),                            \
     .describe = describe_kind},

KINDS(DECLARE)
enum { KINDS(NUMBER) KIND_COUNT, FIRST_KIND_KEY = 3 };
_Static_assert((int)KIND_COUNT == SR_OBJECT_KINDS, "an object has room for each kind's settings");
static const sr_object_kind *const kinds[] = {KINDS(POINT_TO)};

static void describe_kind(sr_key_values *values, const char *path, const sr_key *key, const void *target)
{
    const sr_object *object = target;
    const sr_scoped *from = (const sr_scoped *)((const char *)target + key->offset);
    if (!from->node)
        return;
    /* A rock takes its shape from its name. */
    sr_key_values_add(values, path, object->kind == &sr_object_rock ? sr_fold_text(1, object->name) : 1, NULL, true);
    sr_key_values_add_keys(values, path, key->keys, object->settings, *from);
}

const sr_key sr_object_keys[] = {
    {"position", SR_VECTOR, offsetof(sr_object, position), SR_OVER_TIME, .unit = "m", .preset = "[0, 0, 0]",
     .help = "where the object is; it may move with t"},
    {"rotation", SR_VECTOR, offsetof(sr_object, rotation), SR_OVER_TIME, .unit = "degrees", .preset = "[0, 0, 0]",
     .help = "turns it about x, then y, then z"},
    {"scale", SR_EXTENT, offsetof(sr_object, scale), SR_OVER_TIME, .preset = "1", .max = 1e6,
     .help = "stretches it along its own axes, before it is turned"},
    KINDS(KEY){0},
};

/* `floor: plane` means `floor: {plane: }`. */
static sr_scoped spelled_out(sr_scoped from)
{
    if (from.node->kind != SR_SCALAR || sr_node_is_empty(from.node))
        return from;
    sr_arena *arena = from.scope->arena;
    sr_node *map = sr_node_new(arena, SR_MAP, from.node->where);
    sr_node_add(arena, map, from.node->text, sr_node_scalar(arena, "", from.node->where))->key_where = from.node->where;
    return (sr_scoped){map, from.scope};
}

static int find_kind(const sr_object *object, sr_where where, sr_error *error)
{
    const sr_key *keys = sr_object_keys + FIRST_KIND_KEY;
    int found = -1;
    for (int i = 0; i < KIND_COUNT; i++) {
        if (object->written[i].node && found >= 0) {
            sr_error_set(error, SR_BAD_INPUT, object->written[i].node->where,
                         "object \"%s\" cannot be both \"%s\" and \"%s\"; keep one", object->name, keys[found].name,
                         keys[i].name);
            return -1;
        }
        found = object->written[i].node ? i : found;
    }
#define LIST(name, text) ", " #name
    if (found < 0)
        sr_error_set(error, SR_BAD_INPUT, where, "object \"%s\" needs one of: %s", object->name, &KINDS(LIST)[2]);
    return found;
}

bool sr_object_load(sr_object *object, const sr_key *more, sr_scoped from, sr_error *error)
{
    sr_arena *arena = from.scope->arena;
    object->name = from.node->key;
    const char *what = sr_arena_printf(arena, "object \"%s\"", object->name);
    if (!sr_bind_joined(sr_object_keys, more, object, spelled_out(from), what, "", error))
        return false;
    const int index = find_kind(object, from.node->key_where, error);
    if (index < 0)
        return false;
    const sr_key *key = &sr_object_keys[FIRST_KIND_KEY + index];
    object->kind = kinds[index];
    object->settings = sr_arena_alloc(arena, 1, object->kind->settings_size);
    object->moves = (object->position.reads | object->rotation.reads | object->scale.reads) & SR_READS(SR_IN_T);
    what = sr_arena_printf(arena, "\"%s\" of %s", key->name, what);
    if (!sr_bind(key->keys, object->settings, object->written[index], what, key->name, error) ||
        !object->kind->prepare(object, object->written[index], error))
        return false;
    if (object->mesh) {
        object->low = sr_vec_of(object->mesh->low);
        object->high = sr_vec_of(object->mesh->high);
    }
    return true;
}

sr_pose sr_object_pose(const sr_object *object, sr_instant now)
{
    now.key = sr_hash_text(~now.seed, object->name);
    sr_vec scale = sr_eval_at(&object->scale, now);
    /* [x, y] leaves the depth as it is. */
    if (object->scale.low[2] == 0 && object->scale.high[2] == 0)
        scale.z = 1;
    return (sr_pose){sr_eval_at(&object->position, now), scale,
                     sr_value_is(&object->rotation, 0) ? SR_NO_ROTATION
                                                       : sr_basis_from_degrees(sr_eval_at(&object->rotation, now))};
}

const sr_mesh *sr_object_mesh(const sr_object *object, sr_arena *arena)
{
    return object->mesh ? object->mesh : object->kind->mesh(object, arena);
}
