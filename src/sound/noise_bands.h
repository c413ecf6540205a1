/* Endless noise in octave bands. Reading it with a gain for each band stands in for filters, which have state. */
#pragma once

enum { SR_BANDS = 9, SR_BAND_PERIOD = 1 << 17, SR_BAND_RUN = 128 };

/* Each band has a mean square of 1, and repeats its first SR_BAND_RUN samples after its period. */
typedef struct {
    float samples[SR_BANDS][SR_BAND_PERIOD + SR_BAND_RUN];
} sr_noise_bands;

/* Release with free. */
sr_noise_bands *sr_noise_bands_new(void);

static inline float sr_band_hertz(int band)
{
    return (float)(45 << band);
}
