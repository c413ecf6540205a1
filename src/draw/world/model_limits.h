/* The limits on particles that are drawn as models, which cost far more than any others. */
#pragma once

#include "draw/project/projection.h"

/* Before a frame is planned. */
bool sr_solids_check_count(const sr_scenery *scenery, const sr_slice *slices, size_t count, sr_error *error);
/* Once it is known which are large enough to be meshes. */
bool sr_solids_check_triangles(const sr_solids *solids, sr_error *error);
