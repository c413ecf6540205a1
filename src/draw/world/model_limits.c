#include "draw/world/model_limits.h"

#include "draw/world/backdrop.h"

enum { MOST_MODELS = 2 * 1000 * 1000, MOST_TRIANGLES = 20 * 1000 * 1000 };

bool sr_solids_check_count(const sr_scenery *scenery, const sr_slice *slices, size_t count, sr_error *error)
{
    sr_sample sample;
    for (size_t i = 0, models = 0; i < count; i++) {
        const sr_emitter *emitter = slices[i].source->emitter;
        if (scenery->looks[emitter->rank]->figure == &sr_figure_model &&
            (models += (size_t)sr_slice_census(&slices[i], &sample)) > MOST_MODELS)
            return sr_fail(error, SR_BAD_INPUT, emitter->where,
                           "emitter \"%s\" takes the scene past the limit of %d particles drawn as models at once",
                           emitter->name, MOST_MODELS);
    }
    return true;
}

bool sr_solids_check_triangles(const sr_solids *solids, sr_error *error)
{
    for (size_t i = 0, triangles = 0; i < solids->count; i++) {
        const sr_prop *prop = solids->items[i].prop;
        if ((triangles += prop->body->mesh->triangle_count) > MOST_TRIANGLES)
            return sr_fail(error, SR_BAD_INPUT, prop->where,
                           "particles drawn as models pass the limit of %d triangles in a frame; use fewer, or a "
                           "simpler model",
                           MOST_TRIANGLES);
    }
    return true;
}
