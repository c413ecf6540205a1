/* The limits on particles that are drawn as models, which cost far more than any others. */

#include "draw/world/backdrop.h"

enum { MOST_MODELS = 2 * 1000 * 1000, MOST_TRIANGLES = 20 * 1000 * 1000 };

bool sr_models_check_count(const sr_draw_scene *scene, const sr_slice *slices, size_t count, sr_error *error)
{
    sr_sample sample;
    for (size_t i = 0, models = 0; i < count; i++) {
        const sr_emitter *emitter = slices[i].source->emitter;
        if (scene->looks[slices[i].source->rank]->figure == &sr_figure_model &&
            (models += (size_t)sr_slice_count_alive(&slices[i], &sample)) > MOST_MODELS)
            return sr_fail(error, SR_BAD_INPUT, emitter->where,
                           "emitter \"%s\" takes the scene past the limit of %d particles drawn as models at once",
                           emitter->name, MOST_MODELS);
    }
    return true;
}

bool sr_models_check_triangles(const sr_model_particles *models, sr_error *error)
{
    for (size_t i = 0, triangles = 0; i < models->count; i++) {
        const sr_prop *prop = models->items[i].prop;
        if ((triangles += prop->draw_mesh->mesh->triangle_count) > MOST_TRIANGLES)
            return sr_fail(error, SR_BAD_INPUT, prop->where,
                           "particles drawn as models pass the limit of %d triangles in a frame; use fewer, or a "
                           "simpler model",
                           MOST_TRIANGLES);
    }
    return true;
}
