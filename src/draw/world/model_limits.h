/* The limits on particles that are drawn as models, which cost far more than any others. */
#pragma once

#include "draw/project/projection.h"

/* Before a frame is planned. */
bool sr_models_check_count(const sr_draw_scene *scene, const sr_slice *slices, size_t count, sr_error *error);
/* Once it is known which are large enough to be meshes. */
bool sr_models_check_triangles(const sr_model_particles *models, sr_error *error);
