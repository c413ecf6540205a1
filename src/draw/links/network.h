/* The lines and faces between particles at one moment. They follow from that moment alone, and their strengths are
 * continuous in every particle's place and age. */
#pragma once

#include "base/pool.h"
#include "draw/links/links.h"
#include "draw/view/scene.h"

/* A living particle, with the values that its links give it. */
typedef struct {
    sr_vec position, velocity, color;
    float width, alpha, intensity, faces;
} sr_network_node;

typedef struct {
    uint32_t nodes[3]; /* rising; a line has two */
    float strength;    /* above 0, up to 1 */
} sr_network_element;

typedef struct sr_network {
    const sr_links *links;
    size_t rank;                     /* of its emitter */
    SR_ARRAY(sr_network_node) nodes; /* in the order of the slices */
    SR_ARRAY(sr_network_element) parts[SR_LINK_PARTS];
} sr_network;

/* By rank. Start as {0}; it keeps its memory from frame to frame. */
typedef struct sr_networks {
    SR_ARRAY(sr_network) all;
    size_t count; /* in use */
} sr_networks;

void sr_networks_find(sr_networks *networks, const sr_draw_scene *scene, const sr_slice *slices, size_t slice_count,
                      sr_pool *pool);
void sr_networks_release(sr_networks *networks);
