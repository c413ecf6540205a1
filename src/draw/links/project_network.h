/* From a network's lines to strips on the screen, and from its faces to sprites of the triangle figure. */
#pragma once

#include "draw/links/network.h"
#include "draw/project/projection.h"

/* Some of a network's lines, or some of its faces. */
typedef struct {
    const sr_network *network;
    sr_link_part part;
    size_t first, past;
} sr_network_slice;

void sr_project_network(const sr_projecting *job, sr_network_slice slice);
