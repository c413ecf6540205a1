#include "asset/music/analysis.h"

bool sr_band_check(sr_band band, sr_where where, sr_error *error)
{
    return (band.low >= 0 && band.high > band.low && band.high > SR_LOWEST_HERTZ && band.low < SR_HIGHEST_HERTZ) ||
           sr_fail(error, SR_BAD_INPUT, where,
                   "%g to %g is no band; give a lower and a higher frequency in hertz, such as 60 and 250", band.low,
                   band.high);
}

size_t sr_beats_until(sr_beats beats, double seconds)
{
    size_t low = 0, high = beats.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (beats.items[middle].seconds <= seconds)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
