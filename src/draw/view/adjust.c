#include "draw/view/adjust.h"

#include "sim/clock.h"

#define FIELD(name) offsetof(sr_adjust, name)

/* A scale of 0 is a fair keyframe, but no lens. */
#define LEAST_SCALE 1e-4f

static const char *const place_units[] = {[SR_PLACE_IN_SHARES] = "shares", [SR_PLACE_IN_PIXELS] = "pixels", NULL};

const sr_key sr_adjust_keys[] = {
    {"place", SR_VECTOR, FIELD(place), SR_OVER_TIME, .min = -1e5, .max = 1e5,
     .help = "where the effect's middle, or its `anchor`, goes: [x, y] from the frame's top left. It can follow a 2D "
             "track"},
    {"units", SR_CHOICE, FIELD(units), .choices = place_units, .preset = "shares",
     .help = "what `place` is in: `shares` of the frame, or `pixels` of the footage, or else of the scene's own size"},
    {"anchor", SR_VECTOR, FIELD(anchor), SR_OVER_TIME, .preset = "[0.5, 0.5]", .min = -100, .max = 100,
     .help = "the point of the effect that `place` moves and `scale` holds still, in shares of its unadjusted frame"},
    {"scale", SR_NUMBER, FIELD(scale), SR_OVER_TIME, .preset = "1", .max = 100, .help = "how large it is drawn"},
    {"hue", SR_NUMBER, FIELD(hue), SR_OVER_TIME, .unit = "degrees", .preset = "0",
     .help = "turns its colours round the wheel: 120 makes red green. The background and the sky keep theirs"},
    {"speed", SR_NUMBER, FIELD(speed), SR_OVER_TIME, .preset = "1", .max = 1000,
     .help = "how fast it plays. The clip's length follows, unless an option or footage sets that"},
    {"start", SR_REAL, FIELD(start), .unit = "s", .preset = "0", .min = -SR_MAX_SECONDS, .max = SR_MAX_SECONDS,
     .help = "when in the clip it begins; below 0, it is under way. The clip's length follows, as for `speed`"},
    {0},
};

static sr_vec at_time(const sr_adjust *adjust, const sr_value *value, double seconds)
{
    return sr_eval_at(value, (sr_instant){seconds, adjust->seed, adjust->seed});
}

/* Where the middle of the unadjusted frame goes, in shares; z is the scale. */
static sr_vec lens_at(const sr_adjust *adjust, double seconds)
{
    const float scale = sr_max(at_time(adjust, &adjust->scale, seconds).x, LEAST_SCALE);
    const sr_vec anchor = at_time(adjust, &adjust->anchor, seconds);
    const sr_vec place = adjust->place.width
                             ? sr_add(adjust->origin, sr_mul(at_time(adjust, &adjust->place, seconds), adjust->unit))
                             : anchor;
    const sr_vec lens = {place.x + (0.5f - anchor.x) * scale, place.y + (0.5f - anchor.y) * scale, scale},
                 trim = adjust->trim;
    return trim.z > 0 ? (sr_vec){trim.x + (lens.x - 0.5f) * trim.z, trim.y + (lens.y - 0.5f) * trim.z, scale * trim.z}
                      : lens;
}

static sr_view through(sr_vec lens, sr_view view)
{
    view.centre_x = 2 * view.half_width * lens.x + (view.centre_x - view.half_width) * lens.z;
    view.centre_y = 2 * view.half_height * lens.y + (view.centre_y - view.half_height) * lens.z;
    view.focal *= lens.z;
    view.pixel *= lens.z;
    view.zoom *= lens.z;
    return view;
}

sr_view sr_adjust_view(const sr_adjust *adjust, double clip_seconds, sr_view view)
{
    return through(lens_at(adjust, clip_seconds), view);
}

sr_view sr_adjust_later(const sr_adjust *adjust, double clip_seconds, double shutter, sr_view later)
{
    const sr_vec now = lens_at(adjust, clip_seconds), midway = lens_at(adjust, clip_seconds + shutter / 2),
                 then = lens_at(adjust, clip_seconds + shutter);
    const float first = sr_length(sr_sub(midway, now)), second = sr_length(sr_sub(then, midway));
    return through(fmaxf(first, second) > 10 * fminf(first, second) ? now : then, later);
}

float sr_adjust_hue(const sr_adjust *adjust, double clip_seconds)
{
    const float turns = at_time(adjust, &adjust->hue, clip_seconds).x / 360;
    return isfinite(turns) ? turns - floorf(turns) : 0;
}
