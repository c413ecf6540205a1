#include "edit/worker/handles.h"

#include "edit/worker/cue_origins.h"
#include "edit/worker/numbers.h"
#include "sim/gas/gas.h"

/* A cue has a handle from a little before it fires until it is over, unless the scene has only a few. */
enum { FEW_INSTANCES = 64, MOST_CUE_HANDLES = 500 };
static const double LEAD_SECONDS = 0.5;

/* From which a lens of 40 degrees sees a height of 1. */
static const float USUAL_DISTANCE = 1.3737f;

json_t *sr_view_json(const sr_scene *scene, double clip_seconds)
{
    sr_view view = sr_scene_view(scene, clip_seconds);
    const sr_camera camera = sr_camera_pinned(&scene->draw_scene.camera, clip_seconds);
    float distance = view.focus;
    if (camera.kind == SR_VIEW_FIT || camera.kind == SR_VIEW_PIXELS) {
        /* Such a camera stands at what it looks at, which leaves nothing to orbit about. */
        distance = USUAL_DISTANCE * (float)scene->facts.height / view.focal;
        view.eye = sr_madd(view.eye, view.axes.z, -distance);
    } else if (camera.focus.width) {
        const sr_instant now = sr_camera_instant(&camera, sr_scene_time(scene, clip_seconds));
        distance = sr_length(sr_sub(sr_eval_at(&camera.look_at, now), view.eye));
    }
    return sr_json_pack(
        "{so so so so sb so s[oo] so so}", "eye", sr_vector_json(view.eye), "right", sr_vector_json(view.axes.x),
        "down", sr_vector_json(view.axes.y), "ahead", sr_vector_json(view.axes.z), "perspective", view.perspective,
        "focal", sr_float_json(view.focal), "centre", sr_float_json(view.centre_x), sr_float_json(view.centre_y),
        "lookAt", sr_vector_json(sr_madd(view.eye, view.axes.z, distance)), "zoom", sr_float_json(view.zoom));
}

static json_t *key_json(const char *key)
{
    return key ? sr_json_pack("[s]", key) : json_null();
}

static json_t *add_handle(json_t *list, const char *section, json_t *member, const char *moves, const char *turns,
                          sr_vec position)
{
    json_t *handle = sr_json_pack("{s[so] so so so}", "item", section, member, "moves", key_json(moves), "turns",
                                  key_json(turns), "position", sr_vector_json(position));
    sr_json_add(list, NULL, handle);
    return handle;
}

static void add_direction(json_t *handle, sr_vec direction)
{
    sr_json_add(handle, "direction",
                sr_vector_json(sr_length(direction) > 0 ? sr_normalize(direction) : (sr_vec){0, 1, 0}));
}

/* A value that differs from one particle to the next is taken at the middle of its range. */
static sr_vec typical(const sr_value *value, sr_instant now)
{
    const sr_vec middle = sr_scale(sr_add(sr_vec_of(value->low), sr_vec_of(value->high)), 0.5f);
    return value->reads & SR_READS(SR_IN_T) || !isfinite(middle.x + middle.y + middle.z) ? sr_eval_at(value, now)
                                                                                         : middle;
}

static void add_emitter(json_t *list, const sr_emitter *emitter, sr_instant now)
{
    /* Its particles start from their parents'. */
    if (emitter->spawned && !emitter->bursts.count && !sr_emitter_has_rate(emitter))
        return;
    const bool headed = emitter->heading.width, rotated = !sr_value_is(&emitter->rotation, 0);
    const char *turns = rotated ? "rotation" : headed ? "heading" : emitter->aimed ? "direction" : "rotation";
    const sr_vec own =
        headed ? sr_on_sphere(0, typical(&emitter->heading, now).x / 360) : typical(&emitter->direction, now);
    add_direction(
        add_handle(list, "emitters", sr_json_text(emitter->name), "position", turns, typical(&emitter->position, now)),
        sr_rotate(sr_basis_from_degrees(typical(&emitter->rotation, now)), own));
}

/* A sun is nowhere, so its handle stands at the origin. */
static void add_light(json_t *list, const sr_light *light, const char *name, sr_instant now)
{
    now.key = sr_hash_text(now.seed, name);
    if (light->point.width)
        add_handle(list, "lights", sr_json_text(name), "point", NULL, sr_eval_at(&light->point, now));
    else if (light->sun.width)
        add_direction(add_handle(list, "lights", sr_json_text(name), NULL, "sun", (sr_vec){0}),
                      sr_eval_at(&light->sun, now));
}

static bool is_under_way(const sr_scene *scene, size_t first, double seconds)
{
    const sr_effect_instance *instances = scene->instances.items;
    if (sr_instance_begin(&instances[first]) > seconds + LEAD_SECONDS)
        return false;
    for (size_t i = first; i < scene->instances.count && (i == first || !sr_own_cue(scene, &instances[i])); i++)
        if (sr_instance_end(&instances[i]) >= seconds)
            return true;
    return false;
}

static void add_cues(json_t *list, const sr_scene *scene, const int *indices, double seconds)
{
    const bool few = scene->top->cue_count <= FEW_INSTANCES;
    const size_t most = json_array_size(list) + MOST_CUE_HANDLES;
    int last = -1;
    for (size_t i = 0; i < scene->instances.count && json_array_size(list) < most; i++) {
        const sr_effect_instance *instance = &scene->instances.items[i];
        const sr_cue *cue = sr_own_cue(scene, instance);
        const int index = cue ? indices[cue - scene->top->cues] : -1;
        /* The rows of a sheet that the scene names are not in its text. */
        if (index < 0 || index == last || strcmp(cue->where.file, scene->top->origin.file.path) != 0 ||
            !(few || is_under_way(scene, i, seconds)))
            continue;
        last = index;
        add_direction(add_handle(list, "cues", sr_json_count(index), "position", "rotation", instance->position),
                      sr_instance_vector(instance, (sr_vec){0, sr_document_of(instance)->scope.pixels ? -1 : 1, 0}));
    }
}

json_t *sr_handles_json(const sr_scene *scene, const int *cue_indices, double clip_seconds)
{
    json_t *list = sr_json_pack("[]");
    const sr_document *top = scene->top;
    const sr_effect *effect = &top->effect;
    const double seconds = sr_scene_time(scene, clip_seconds);
    const sr_instant now = sr_instance_instant(scene->instances.items, seconds, 0);
    for (size_t i = 0; i < effect->emitter_count; i++)
        add_emitter(list, effect->emitters[i], now);
    for (size_t i = 0; i < effect->object_count; i++)
        add_handle(list, "objects", sr_json_text(effect->objects[i]->name), "position", "rotation",
                   sr_object_pose(effect->objects[i], now).position);
    for (size_t i = 0; i < top->lights.count; i++)
        add_light(list, (const sr_light *)top->lights.items + i, top->lights.sources[i].node->key, now);
    for (size_t i = 0; i < effect->gas_count; i++) {
        const sr_gas *gas = effect->gases[i];
        sr_json_add(add_handle(list, "gases", sr_json_text(gas->name), "position", NULL, sr_vec_of(gas->position.low)),
                    "box", sr_vector_json(sr_vec_of(gas->box.low)));
    }
    add_cues(list, scene, cue_indices, seconds);
    return list;
}
