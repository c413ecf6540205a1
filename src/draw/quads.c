#include "draw/quads.h"

/* The RMS error allowed over a mark at full strength: 50 dB. */
#define TOLERANCE 0.003f
#define DRAFT_TOLERANCE 0.02f

/* Step n is for marks whose brightest channel is under 2^(n - FAINTEST). */
enum { FAINTEST = 9 };

void sr_needs_work_out(sr_needs *needs, const sr_look *look, sr_quality quality)
{
    /* In linear light, the encoding magnifies small errors against a dark background. */
    const float tolerance = (quality == SR_DRAFT ? DRAFT_TOLERANCE : TOLERANCE) / (look->linear ? 3.0f : 1.0f);
    /* Faint marks come in crowds, whose errors add up, so they get only the square root of their due. */
    for (int step = 0; step < SR_STRENGTH_STEPS; step++)
        needs->pixels[step] = sr_profile_needs(&look->profile, tolerance / sr_exp2((float)(step - FAINTEST) / 2));
}

static int exponent_of(float positive)
{
    return (int)(sr_bits(positive) >> 23) - 127;
}

int sr_mark_level(const sr_mark *mark, const sr_needs *needs)
{
    const float peak = sr_max(sr_max(mark->color[0], mark->color[1]), sr_max(mark->color[2], mark->color[3]));
    const int step = sr_min_int(sr_max_int(exponent_of(fabsf(peak) * 1.99f) + FAINTEST, 0), SR_STRENGTH_STEPS - 1);
    return sr_min_int(sr_max_int(exponent_of(sr_min(mark->width, mark->height) / needs->pixels[step]), 0),
                      SR_LEVELS - 1);
}

int sr_marks_level(const sr_marks *marks, const sr_needs *needs)
{
    double area[SR_LEVELS] = {0}, total = 0;
    for (size_t i = 0; i < marks->count; i++) {
        const double covered = (double)marks->items[i].width * marks->items[i].height;
        area[sr_mark_level(&marks->items[i], needs)] += covered;
        total += covered;
    }
    /* A few small newborn puffs must not drag a whole cloud to full size. Each level too coarse makes a mark's
     * squared error some 16 times what is tolerated; the mean must stay within it. */
    int level = 0;
    for (double excess = 16 * area[0]; level + 1 < SR_LEVELS && excess <= total; level++)
        excess = 16 * (excess + area[level + 1]);
    return level;
}

sr_rect sr_level_rect(sr_grid frame, int level)
{
    const int margin = level ? SR_LAYER_MARGIN : 0;
    return (sr_rect){-margin, -margin, ((frame.width - 1) >> level) + 1 + margin,
                     ((frame.height - 1) >> level) + 1 + margin};
}

/* A reduced layer holds only what is smooth at its scale, so there a finer mip level adds no aliasing and avoids
 * blurring twice. */
static float choose_mip(const sr_texture *texture, float width, float height, int level)
{
    const float texels = sr_max((float)texture->mips[0].width / width, (float)texture->mips[0].height / height);
    return sr_max(sr_log2(texels) - (level ? 2.0f : 0.5f), 0);
}

void sr_quads_add(sr_quads *quads, const sr_mark *mark, const sr_look *look, int level)
{
    /* A mark that could fall between pixel centres is widened and dimmed instead, and keeps its light. */
    const float shrink = 1 / (float)(1 << level),
                narrowest = look->sharp_rim ? 1 : 0.4f / sqrtf(sr_max(look->profile.variance, 0.01f));
    const float width = sr_max(mark->width * shrink, narrowest), height = sr_max(mark->height * shrink, narrowest);
    const sr_rgba color = mark->color * (mark->width * shrink / width) * (mark->height * shrink / height);
    const float rim = look->sharp_rim ? 0.5f : 0, half_width = width / 2 + rim, half_height = height / 2 + rim;
    const float mip = look->texture ? choose_mip(look->texture, width, height, level) : 0;
    const bool turned = mark->turns != 0 && isfinite(mark->turns);
    const float cosine = turned ? sr_cos_turns(mark->turns) : 1, sine = turned ? sr_sin_turns(mark->turns) : 0;
    const float x = mark->x * shrink, y = mark->y * shrink;

    sr_vertex *vertex = SR_RESERVE(quads->vertices, quads->vertices.count + 4) + quads->vertices.count;
    quads->vertices.count += 4;
    for (int corner = 0; corner < 4; corner++) {
        const float across = corner & 1 ? half_width : -half_width, down = corner & 2 ? half_height : -half_height;
        vertex[corner] = (sr_vertex){x + across * cosine - down * sine,
                                     y + across * sine + down * cosine,
                                     {2 * across / width, 2 * down / height},
                                     {color[0], color[1], color[2], color[3]},
                                     {width / 2, height / 2},
                                     mip};
    }
    const float reach_x = half_width * fabsf(cosine) + half_height * fabsf(sine) + 1;
    const float reach_y = half_width * fabsf(sine) + half_height * fabsf(cosine) + 1;
    quads->bounds = sr_rect_join(quads->bounds, (sr_rect){sr_to_int(x - reach_x), sr_to_int(y - reach_y),
                                                          sr_to_int(x + reach_x), sr_to_int(y + reach_y)});
}
