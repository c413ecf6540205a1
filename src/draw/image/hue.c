#include "draw/image/hue.h"

#include "base/vector.h"

/* Close to sRGB's curve, and unlike that it gives the same hue at any brightness. */
#define GAMMA 2.2f
/* More than a hue rounds by. */
#define END 1e-5f
/* Of a flame's lost brightness. All of it would wash the colour out. */
#define REGAINED 0.7f

/* How far a channel lies from the strongest toward the weakest. */
SR_INLINE float fall_at(float sextant)
{
    const float k = sextant - 6 * sr_floor(sextant * (1.0f / 6));
    return sr_clamp(sr_min(k, 4 - k), 0, 1);
}

/* One channel is the strongest and one the weakest, before and after, so only the middle one is encoded and decoded. */
SR_INLINE void turn_lanes(float turns, bool linear, float *restrict red, float *restrict green, float *restrict blue,
                          int lanes)
{
    for (int i = 0; i < lanes; i++) {
        const float r = sr_max(red[i], 0), g = sr_max(green[i], 0), b = sr_max(blue[i], 0);
        const float high = sr_max(r, g), low = sr_min(r, g), most = sr_max(high, b), least = sr_min(low, b);
        const float per_most = 1 / sr_max(most, 1e-20f), middle = sr_max(low, sr_min(high, b)) * per_most;
        const float bottom = linear ? sr_pow(least * per_most, 1 / GAMMA) : least * per_most;
        const float rise = ((linear ? sr_pow(middle, 1 / GAMMA) : middle) - bottom) / sr_max(1 - bottom, 1e-9f);
        const float base = sr_select(most == r, 0, sr_select(most == g, 2, 4)),
                    lean = sr_select(most == r, g - b, sr_select(most == g, b - r, r - g));
        const float sextant = base + copysignf(sr_clamp(rise, 0, 1), lean) + 6 * turns;
        const float falls[] = {fall_at(sextant + 5), fall_at(sextant + 3), fall_at(sextant + 1)};
        const float encoded = 1 - (1 - bottom) * (falls[0] + falls[1] + falls[2] - 1);
        const float between = most * (linear ? sr_pow(encoded, GAMMA) : encoded);
        red[i] = (red[i] - r) + sr_select(falls[0] < END, most, sr_select(falls[0] > 1 - END, least, between));
        green[i] = (green[i] - g) + sr_select(falls[1] < END, most, sr_select(falls[1] > 1 - END, least, between));
        blue[i] = (blue[i] - b) + sr_select(falls[2] < END, most, sr_select(falls[2] > 1 - END, least, between));
    }
}

/* What is below 0 stays as it is. */
SR_PUBLIC_KERNEL(sr_hue_turn_lanes, (sr_hue hue, float *const color[3], int lanes), (hue, color, lanes))
{
    if (hue.linear)
        turn_lanes(hue.turns, true, color[0], color[1], color[2], lanes);
    else
        turn_lanes(hue.turns, false, color[0], color[1], color[2], lanes);
}

sr_vec sr_hue_turn(sr_hue hue, sr_vec color)
{
    if (hue.turns == 0)
        return color;
    sr_lanes lanes[3];
    SR_SET_LANE(lanes, 0, color);
    sr_hue_turn_lanes(hue, SR_CHANNELS(lanes), 1);
    return SR_LANE(lanes, 0);
}

SR_PUBLIC_KERNEL(sr_hue_whiten_flame, (sr_hue hue, float *const flame[3], float *const onto[3], int lanes),
                 (hue, flame, onto, lanes))
{
    const sr_vec luminance = {0.2126f, 0.7152f, 0.0722f};
    _Alignas(64) sr_lanes turned[3];
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(turned, i, SR_LANE(flame, i));
    sr_hue_turn_lanes(hue, SR_CHANNELS(turned), lanes);
    for (int i = 0; i < lanes; i++) {
        const sr_vec own = SR_LANE(flame, i);
        const float most = sr_vec_extent(own), now = sr_dot(SR_LANE(turned, i), luminance);
        const float lost = sr_clamp((sr_dot(own, luminance) - now) / sr_max(most - now, 1e-9f), 0, 1);
        SR_SET_LANE(onto, i, sr_madd(SR_LANE(onto, i), sr_sub(sr_vec_splat(most), own), REGAINED * lost));
    }
}

SR_INLINE sr_rgba showing_at(const sr_rgba *run, const sr_rgba *behind, int i, bool mingled)
{
    if (!behind)
        return (sr_rgba){0};
    float share = mingled ? 1 : 1 - run[i][3];
    for (int c = 0; mingled && c < 3; c++)
        share = sr_min(share, (sr_max(run[i][c], 0) + 1e-9f) / (behind[i][c] + 1e-9f));
    return behind[i] * share;
}

SR_INLINE void negate(sr_lanes *color, int count)
{
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < count; i++)
            color[c][i] = -color[c][i];
}

SR_INLINE void turn_run(sr_hue hue, sr_rgba *restrict run, const sr_rgba *restrict behind, int count, bool mingled)
{
    _Alignas(64) sr_lanes color[3];
    uint32_t any = 0;
    for (int i = 0; i < count; i++) {
        const sr_rgba own = run[i] - showing_at(run, behind, i, mingled);
        SR_SET_LANE(color, i, (sr_vec){own[0], own[1], own[2]});
        any |= sr_bits(own[0]) | sr_bits(own[1]) | sr_bits(own[2]);
    }
    if (!any)
        return;
    sr_hue_turn_lanes(hue, SR_CHANNELS(color), count);
    if (any >> 31) /* an enlarged layer rings */ {
        negate(color, count);
        sr_hue_turn_lanes(hue, SR_CHANNELS(color), count);
        negate(color, count);
    }
    for (int i = 0; i < count; i++) {
        const sr_rgba showing = showing_at(run, behind, i, mingled);
        run[i] = (sr_rgba){showing[0] + color[0][i], showing[1] + color[1][i], showing[2] + color[2][i], run[i][3]};
    }
}

SR_PUBLIC_KERNEL(sr_hue_turn_layer, (sr_hue hue, const sr_layer *layer, const sr_layer *behind, bool mingled),
                 (hue, layer, behind, mingled))
{
    /* Short runs, since most of a tile is often empty. */
    enum { RUN = 16 };
    for (int y = layer->rect.y0; y < layer->rect.y1; y++)
        for (int x = layer->rect.x0; x < layer->rect.x1; x += RUN) {
            const int count = sr_min_int(RUN, layer->rect.x1 - x);
            if (behind)
                turn_run(hue, sr_layer_at(layer, x, y), sr_layer_at(behind, x, y), count, mingled);
            else
                turn_run(hue, sr_layer_at(layer, x, y), NULL, count, mingled);
        }
}
