#include "draw/figure/blend.h"

#include <GL/glcorearb.h>
#include <string.h>

const char *const sr_premultiply_words[] = {"both", "texture", "color", "none", NULL};
const char *const sr_blend_words[] = {"add", "alpha", "multiply", "screen", NULL};
static const unsigned word_factors[][2] = {{GL_ONE, GL_ONE},
                                           {GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
                                           {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA},
                                           {GL_ONE, GL_ONE_MINUS_SRC_COLOR}};

static const char *const factor_words[] = {"zero",
                                           "one",
                                           "src_color",
                                           "one_minus_src_color",
                                           "src_alpha",
                                           "one_minus_src_alpha",
                                           "dst_alpha",
                                           "one_minus_dst_alpha",
                                           "dst_color",
                                           "one_minus_dst_color",
                                           "src_alpha_saturate",
                                           NULL};
/* Game engines draw on an opaque screen, so the destination's alpha counts as 1 whatever our background is. */
static const unsigned factors[] = {
    GL_ZERO, GL_ONE,  GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
    GL_ONE,  GL_ZERO, GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR, GL_ZERO};

static bool choose(const char *const *words, sr_scoped from, int *choice, sr_error *error)
{
    const sr_key key = {"blend", SR_CHOICE, .choices = words};
    return sr_bind_key(&key, choice, from, NULL, "", error);
}

static bool read_factors(sr_blend *blend, sr_scoped from, const char *otherwise, sr_error *error)
{
    int choice[2] = {0};
    if (from.node && from.node->kind == SR_LIST) {
        if (from.node->count != 2)
            return sr_fail(error, SR_BAD_INPUT, from.node->where,
                           "\"blend\" takes a word or two factors, as in [src_alpha, one]");
        for (int i = 0; i < 2; i++)
            if (!choose(factor_words, (sr_scoped){from.node->items[i], from.scope}, &choice[i], error))
                return false;
        *blend = (sr_blend){.source = factors[choice[0]], .destination = factors[choice[1]]};
        return true;
    }
    while (strcmp(sr_blend_words[choice[0]], otherwise) != 0)
        choice[0]++;
    if (!choose(sr_blend_words, from, &choice[0], error))
        return false;
    *blend = (sr_blend){.source = word_factors[choice[0]][0], .destination = word_factors[choice[0]][1]};
    return true;
}

sr_blend sr_blend_as_over(sr_blend blend)
{
    return (sr_blend){SR_BLEND_OVER, blend.texture_power, blend.color_power, GL_ONE, GL_ONE_MINUS_SRC_ALPHA, true};
}

bool sr_blend_read(sr_blend *blend, sr_scoped from, const char *otherwise, int *premultiply, sr_error *error)
{
    if (!read_factors(blend, from, otherwise, error))
        return false;
    blend->written[0] = blend->source;
    blend->written[1] = blend->destination;
    const bool by_alpha = blend->source == GL_SRC_ALPHA, foldable = by_alpha || blend->source == GL_ONE;
    /* A bare pair with src_alpha is written for straight colour, as everywhere in OpenGL. */
    if (*premultiply < 0)
        *premultiply = by_alpha ? SR_PREMULTIPLY_NONE : SR_PREMULTIPLY_BOTH;
    blend->texture_power = (*premultiply == SR_PREMULTIPLY_BOTH || *premultiply == SR_PREMULTIPLY_TEXTURE) + by_alpha;
    blend->color_power = (*premultiply == SR_PREMULTIPLY_BOTH || *premultiply == SR_PREMULTIPLY_COLOR) + by_alpha;
    blend->covers = blend->destination == GL_ONE_MINUS_SRC_ALPHA;
    if (by_alpha)
        blend->source = GL_ONE;

    /* Colour that can outrun its alpha piles up, and then it matters that an engine clamps after every particle. */
    const bool bounded = blend->texture_power > 0 && blend->color_power > 0;
    blend->class = foldable && blend->destination == GL_ONE ? SR_BLEND_ADD
                   : foldable && blend->covers && bounded   ? SR_BLEND_OVER
                                                            : SR_BLEND_DIRECT;
    if (blend->class == SR_BLEND_ADD)
        blend->destination = GL_ONE_MINUS_SRC_ALPHA;
    return true;
}
