#include "draw/project/levels.h"

#include "draw/project/defocus.h"

/* The RMS error allowed over marks at full strength, in the worst channel: 48 dB. In linear light, the encoding
 * magnifies small errors against a dark background. */
#define DISPLAY_TOLERANCE 0.004f
#define LINEAR_TOLERANCE 0.0015f
#define DRAFT_LENIENCE 6.0f
/* A mark's own level is rounded to the finer side, in size and in strength, so on average it errs far less than it may.
 */
#define ROUNDING_SLACK 1.5f

/* Step n is for marks whose brightest channel is under 2^(n - FAINTEST). */
enum { FAINTEST = 9 };

void sr_needs_work_out(sr_needs *needs, const sr_look *look, sr_quality quality, bool among_objects)
{
    needs->look = look;
    /* An object that stands in a laid figure cuts it along a sharp line. */
    needs->cut = among_objects && look->facing.width && look->soft == 0;
    const float tolerance = needs->tolerance = (look->linear ? LINEAR_TOLERANCE : DISPLAY_TOLERANCE) *
                                               (quality == SR_DRAFT ? DRAFT_LENIENCE : 1) *
                                               (among_objects ? 1 : 1 + look->slack_in_the_open);
    /* Faint marks come in crowds, whose errors add up, so they get only the square root of their due. */
    for (int step = 0; step < SR_STRENGTH_STEPS; step++)
        needs->pixels[step] =
            sr_profile_needs(&look->profile, ROUNDING_SLACK * tolerance / sr_exp2((float)(step - FAINTEST) / 2));
}

static int exponent_of(float positive)
{
    return (int)(sr_bits(positive) >> 23) - 127;
}

static int level_of(float coarseness)
{
    return sr_min_int(sr_max_int(exponent_of(coarseness), 0), SR_LEVELS - 1);
}

static float peak_of(const sr_mark *mark)
{
    return fabsf(sr_max(sr_max(mark->color[0], mark->color[1]), sr_max(mark->color[2], mark->color[3])));
}

/* The narrower way across, as it would be if all of a warped figure were as small as its far side. */
static float width_of(const sr_mark *mark)
{
    sr_plane across = mark->across, down = mark->down;
    if (sr_is_warped(&mark->warp)) {
        const float far = 1 + sr_plane_length(mark->warp.slant);
        across = sr_plane_scale(across, 1 / (mark->warp.half.x * far * far));
        down = sr_plane_scale(down, 1 / (mark->warp.half.y * far * far));
    }
    return 2 * fabsf(sr_plane_cross(across, down)) /
           sr_max(sr_max(sr_plane_length(across), sr_plane_length(down)), 1e-18f);
}

static float blur_coarseness(const sr_mark *mark, const sr_needs *needs)
{
    return mark->defocus > 0 ? sr_mark_blur(mark, needs->look).edge / 2.5f : 0;
}

int sr_mark_level(const sr_mark *mark, const sr_needs *needs)
{
    const int step = sr_min_int(sr_max_int(exponent_of(peak_of(mark) * 1.99f) + FAINTEST, 0), SR_STRENGTH_STEPS - 1);
    return level_of(sr_max(needs->cut ? 0 : width_of(mark) / needs->pixels[step], blur_coarseness(mark, needs)));
}

/* Under marks that cover, earlier errors fade as new ones come: however deep the pile, its squared error stays near
 * that of one mark times half its strength. The mean over all marks must be within the tolerance, so that a few small
 * newborn puffs do not drag a whole cloud to full size. */
int sr_marks_level(const sr_marks *marks, const sr_needs *needs)
{
    double squared[SR_LEVELS] = {0}, total = 0;
    for (const sr_mark *mark = marks->items; mark < marks->items + marks->count; mark++) {
        const float covered = fabsf(sr_plane_cross(mark->across, mark->down)) + mark->defocus * mark->defocus;
        const float peak = peak_of(mark), weight = covered * peak * sr_max(peak, 0.5f), width = width_of(mark);
        for (int level = level_of(blur_coarseness(mark, needs)) + 1; level < SR_LEVELS; level++) {
            const float error = needs->cut ? 1 : sr_profile_error(&needs->look->profile, width / (float)(1 << level));
            squared[level] += weight * error * error;
        }
        total += covered;
    }
    int level = 0;
    while (level + 1 < SR_LEVELS && squared[level + 1] <= total * needs->tolerance * needs->tolerance)
        level++;
    return level;
}
