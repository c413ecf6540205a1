#include "draw/levels.h"

#include "draw/defocus.h"

/* The RMS error allowed over a mark at full strength: 50 dB. */
#define TOLERANCE 0.003f
#define DRAFT_TOLERANCE 0.02f

/* Step n is for marks whose brightest channel is under 2^(n - FAINTEST). */
enum { FAINTEST = 9 };

void sr_needs_work_out(sr_needs *needs, const sr_look *look, sr_quality quality)
{
    needs->look = look;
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
    const float longer = sr_max(sr_plane_length(mark->across), sr_plane_length(mark->down));
    float coarseness = 2 * fabsf(sr_plane_cross(mark->across, mark->down)) / longer / needs->pixels[step];
    if (mark->defocus > 0)
        coarseness = sr_max(coarseness, sr_mark_blur(mark, needs->look).edge / 2.5f);
    return sr_min_int(sr_max_int(exponent_of(coarseness), 0), SR_LEVELS - 1);
}

int sr_marks_level(const sr_marks *marks, const sr_needs *needs)
{
    double area[SR_LEVELS] = {0}, total = 0;
    for (size_t i = 0; i < marks->count; i++) {
        const double covered = fabsf(sr_plane_cross(marks->items[i].across, marks->items[i].down)) +
                               marks->items[i].defocus * marks->items[i].defocus;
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
