/* Any number of point lights as a few lamps that change smoothly and need no memory of the last frame.
 *
 * Lights hang in a binary tree by keys that never change, such as where they were born, so no light ever jumps to
 * another branch. A branch is one soft lamp. The forks that matter most are opened, and as one comes to matter its
 * two lamps slide apart from where the one was. */
#pragma once

#include "draw/light/lamp.h"
#include "draw/view/camera.h"

typedef struct sr_cluster sr_cluster;
struct sr_cluster {
    uint64_t key;
    sr_vec place, light;
    float spread;          /* the square of its radius */
    uint32_t order;        /* among equal keys */
    float parted, urgency; /* the most that any fork in it is worth opening: from 0 to 1, and against others */
    const sr_cluster *halves[2];
};

typedef SR_ARRAY(sr_cluster) sr_clusters;

/* Keeps near places near each other, and then tells lights apart by `name`. */
uint64_t sr_cluster_key(sr_vec place, uint32_t name);

/* Joins one or more clusters, whose weights are above 0, into a tree, which points into the array and adds to it. A
 * fork with under `least` weight to gain stays shut. */
sr_cluster sr_clusters_join(sr_clusters *clusters, float least, const sr_view *view);

/* Writes from 1 to `most` lamps, which is at most SR_MAX_FINE_LAMPS, and counts them. */
int sr_cluster_lamps(const sr_cluster *root, int most, sr_lamp *lamps);
