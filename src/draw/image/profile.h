/* What the shortcuts need to know of a particle's picture: how much light it holds, how wide, and how detailed. */
#pragma once

enum { SR_DETAIL_STEPS = 24, SR_PROFILE_LINES = 24 };

typedef struct {
    float mean[4];  /* over its square */
    float variance; /* of its light along one axis, in widths squared */
    /* The RMS error of drawing it 4 * 2^(step / 3) pixels wide and scaling that up. Never rises. */
    float error[SR_DETAIL_STEPS];
} sr_profile;

/* For a white figure that is computed. The error is that of drawing it 8 pixels wide, or 0 if it has a sharp rim. */
void sr_profile_describe(sr_profile *profile, float mean, float variance, float error_at_8);

/* For premultiplied RGBA. Detail is measured along `lines` rows and as many columns. */
void sr_profile_measure(sr_profile *profile, const float *rgba, int width, int height, int lines);

/* The fewest pixels across that keep the error within `tolerance`; infinite if none do. */
float sr_profile_min_size(const sr_profile *profile, float tolerance);

/* The RMS error of drawing it so many pixels across and scaling that up. */
float sr_profile_error(const sr_profile *profile, float pixels);
