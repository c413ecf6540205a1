#pragma once

#include "draw/project/projection.h"

/* The last step in colouring a block: fog or, in a pass, that pass's values. */
void sr_projection_finish(const sr_projecting *job, const sr_sample *sample, sr_projection *projection);
