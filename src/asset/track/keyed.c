#include "asset/track/keyed.h"

/* The last key that is not after `at`, or the first. */
static size_t find_key(const sr_keyed *keyed, double at)
{
    size_t low = 0;
    for (size_t high = keyed->count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(keyed->times[middle] <= at ? &low : &high) = middle;
    }
    return low;
}

static void slerp(const float *from, const float *to, double share, float *value)
{
    double cosine = 0;
    for (int i = 0; i < 4; i++)
        cosine += (double)from[i] * to[i];
    const double angle = acos(fmin(fabs(cosine), 1));
    const double first = angle > 1e-4 ? sin((1 - share) * angle) / sin(angle) : 1 - share;
    const double second = copysign(angle > 1e-4 ? sin(share * angle) / sin(angle) : share, cosine);
    for (int i = 0; i < 4; i++)
        value[i] = (float)(first * from[i] + second * to[i]);
}

static void hermite(const float *from, const float *to, size_t width, double span, double s, float *value)
{
    const double eased = s * s * (3 - 2 * s);
    for (size_t i = 0; i < width; i++)
        value[i] = (float)((1 - eased) * from[width + i] + eased * to[width + i] +
                           span * s * (1 - s) * ((1 - s) * from[2 * width + i] - s * to[i]));
}

void sr_keyed_at(const sr_keyed *keyed, double at, float *value)
{
    if (!keyed->count)
        return;
    const sr_keyed_way way = keyed->way;
    const size_t key = find_key(keyed, way == SR_KEYS_STEP ? at + 1.5 * SR_STEP_LEAD : at);
    const size_t next = key + 1 < keyed->count && way != SR_KEYS_STEP ? key + 1 : key;
    const size_t width = (size_t)keyed->width, stride = way == SR_KEYS_CUBIC ? 3 * width : width;
    const float *from = keyed->values + key * stride, *to = keyed->values + next * stride;
    const double span = keyed->times[next] - keyed->times[key];
    const double share = span > 0 ? fmax(at - keyed->times[key], 0) / span : 0;
    if (way == SR_KEYS_CUBIC)
        hermite(from, to, width, span, share, value);
    else if (width == 4)
        slerp(from, to, share, value);
    else
        for (size_t i = 0; i < width; i++) {
            const double change = (double)to[i] - from[i];
            value[i] = (float)(from[i] + share * (way == SR_KEYS_ANGLES ? remainder(change, 360) : change));
        }
}

sr_vec sr_keyed_vector(const sr_keyed *keyed, double at, sr_vec otherwise)
{
    float parts[4] = {otherwise.x, otherwise.y, otherwise.z};
    sr_keyed_at(keyed, at, parts);
    return (sr_vec){parts[0], parts[1], parts[2]};
}
