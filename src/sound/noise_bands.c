#include "sound/noise_bands.h"

#include "asset/av/sound.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"

enum { SETTLING = 8192, STAGES = 2 };

/* Two band-pass filters in a row. They are primed with the end of the period, so that it joins its own start. */
static void fill(float *samples, int band)
{
    const float turns = sr_band_hertz(band) / SR_SAMPLE_RATE;
    const double width = sr_sin_turns(turns) / 1.8, feedback = 2.0 * sr_cos_turns(turns) / (1 + width);
    const double damping = (1 - width) / (1 + width);
    double state[STAGES][2] = {0}, energy = 0;
    for (int i = -SETTLING; i < SR_BAND_PERIOD; i++) {
        double value = sr_random(sr_mix((uint32_t)i % SR_BAND_PERIOD), sr_hash(0, (uint32_t)band)) - 0.5;
        for (int stage = 0; stage < STAGES; stage++) {
            const double inner = value + feedback * state[stage][0] - damping * state[stage][1];
            value = inner - state[stage][1];
            state[stage][1] = state[stage][0];
            state[stage][0] = inner;
        }
        if (i >= 0) {
            samples[i] = (float)value;
            energy += value * value;
        }
    }
    const float scale = (float)sqrt(SR_BAND_PERIOD / energy);
    for (int i = 0; i < SR_BAND_PERIOD + SR_BAND_RUN; i++)
        samples[i] = i < SR_BAND_PERIOD ? samples[i] * scale : samples[i - SR_BAND_PERIOD];
}

sr_noise_bands *sr_noise_bands_new(void)
{
    sr_noise_bands *bands = sr_alloc(1, sizeof *bands);
    for (int band = 0; band < SR_BANDS; band++)
        fill(bands->samples[band], band);
    return bands;
}
