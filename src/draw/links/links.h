/* An emitter's `links` key: lines between near particles, and faces where three lines meet. */
#pragma once

#include "draw/figure/look.h"

enum { SR_MOST_LINKS = 32 /* of one particle */, SR_MOST_LINK_SETS = 8 /* of one emitter */ };

/* In the order in which they are drawn. The particles come after both. */
typedef enum { SR_LINK_FACES, SR_LINK_LINES, SR_LINK_PARTS } sr_link_part;

typedef struct sr_links {
    sr_value distance, width, color, alpha, intensity, faces;
    int64_t most;
    double fade, ease;
    sr_scoped blend_source;

    sr_look looks[SR_LINK_PARTS]; /* worked out by sr_links_prepare */
} sr_links;

extern const sr_key sr_links_keys[];

/* Finishes the links that were bound into a look, once that is prepared. */
bool sr_links_prepare(sr_look *particles, sr_error *error);
