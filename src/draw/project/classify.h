/* Chooses the cheapest way to draw each particle that still does it justice: as a kind of splat, or through GL. */
#pragma once

#include "draw/project/projection.h"

/* The side, in pixels, of the largest square that is worth less than GL's setting up of it. */
enum { SR_LARGEST_SPLAT = 36 };

/* Hands on each of the first `count` particles that is shown. */
void sr_classify(const sr_projecting *job, const sr_sample *sample, const sr_projection *projection, int count);

void sr_coarse_depth_add(sr_coarse_depth *depth, sr_grid frame, const sr_sprites *sprites);
