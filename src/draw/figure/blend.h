/* How a particle's fragment meets what is behind it. */
#pragma once

#include "scene/keys.h"

typedef enum {
    SR_BLEND_ADD,    /* in any order, and so at any mix of scales */
    SR_BLEND_OVER,   /* in order, but a layer of them can be composited over the rest afterwards */
    SR_BLEND_DIRECT, /* needs the picture so far */
} sr_blend_class;

/* The fragment is (texel.rgb * texel.a^texture_power, texel.a) * (color * alpha^color_power, alpha). Folding a source
 * factor into those powers leaves adding and covering with one GL state, in which adding is an alpha of 0. */
typedef struct {
    sr_blend_class class;
    int texture_power, color_power;
    unsigned source, destination; /* GL factors */
    bool covers;                  /* hides what is behind, and so counts toward the output's alpha */
    unsigned written[2];          /* the GL factors that the scene asked for */
} sr_blend;

enum { SR_PREMULTIPLY_BOTH, SR_PREMULTIPLY_TEXTURE, SR_PREMULTIPLY_COLOR, SR_PREMULTIPLY_NONE };
extern const char *const sr_premultiply_words[], *const sr_blend_words[];

/* The same fragments, laid over one another. */
sr_blend sr_blend_as_over(sr_blend blend);

/* `from` is a word or a pair of factors; with no node, `otherwise` is the word. A `premultiply` below 0 is
 * replaced by its default. */
bool sr_blend_read(sr_blend *blend, sr_scoped from, const char *otherwise, int *premultiply, sr_error *error);
