#include "draw/view/camera.h"

#include "value/noise.h"

static const char *const kinds[] = {[SR_VIEW_FIT] = "fit",
                                    [SR_VIEW_PERSPECTIVE] = "perspective",
                                    [SR_VIEW_ORTHOGRAPHIC] = "orthographic",
                                    [SR_VIEW_PIXELS] = "pixels",
                                    NULL};

const sr_key sr_framing_keys[] = {
    {"size", SR_PAIR, offsetof(sr_framing, size), SR_OVER_TIME, .unit = "m", .min = 1e-6, .max = 1e9,
     .help = "the width and height at `look_at` that stay in view, whatever the picture's shape"},
    {"fill", SR_FLAG, offsetof(sr_framing, fill), .preset = "false",
     .help = "show nothing outside that size, and crop it instead: for weather and backdrops"},
    {0},
};

const sr_key sr_orbit_keys[] = {
    {"speed", SR_REAL, offsetof(sr_orbit, speed), .unit = "degrees/s", .preset = "0", .min = -1e6, .max = 1e6,
     .help = "anticlockwise from above; the camera is at `position` when t is 0"},
    {"angle", SR_NUMBER, offsetof(sr_orbit, angle), SR_OVER_TIME, .unit = "degrees", .preset = "0",
     .help = "a further turn, for a swing or an eased move"},
    {0},
};

const sr_key sr_shake_keys[] = {
    {"angle", SR_NUMBER, offsetof(sr_shake, angle), SR_OVER_TIME, .unit = "degrees", .preset = "0", .max = 90,
     .help = "the most that the aim strays each way: 0.3 is a steady hand, 2 a blast"},
    {"rate", SR_REAL, offsetof(sr_shake, rate), .unit = "1/s", .preset = "1", .max = 1000,
     .help = "about how often it changes course: 1 sways, 12 rattles"},
    {0},
};

const sr_key sr_camera_keys[] = {
    {"view", SR_CHOICE, offsetof(sr_camera, kind), .choices = kinds,
     .help = "`fit` looks flat at the xy plane and frames the effect; `orthographic` is placed, but distance shrinks "
             "nothing; `pixels` makes a unit one pixel, from the top left, y down. The default is `perspective` if the "
             "camera is placed, else `fit`"},
    {"position", SR_VECTOR, offsetof(sr_camera, position), SR_OVER_TIME, .unit = "m", .preset = "[0, 1, 6]",
     .presence_counts = true, .help = "where the camera is"},
    {"look_at", SR_VECTOR, offsetof(sr_camera, look_at), SR_OVER_TIME, .unit = "m", .preset = "[0, 0, 0]",
     .presence_counts = true, .help = "the point in the middle of the frame"},
    {"fov", SR_NUMBER, offsetof(sr_camera, fov), SR_OVER_TIME, .unit = "degrees", .preset = "40",
     .presence_counts = true, .min = 0.01, .max = 170, .help = "the angle from the top of the frame to the bottom"},
    {"rotation", SR_VECTOR, offsetof(sr_camera, rotation), SR_OVER_TIME, .unit = "degrees",
     .help = "in place of `look_at`: turns it about x, y, then z, from looking along -z"},
    {"focal_length", SR_NUMBER, offsetof(sr_camera, focal_length), SR_OVER_TIME, .unit = "mm", .min = 0.1, .max = 1e5,
     .help = "in place of `fov`"},
    {"sensor", SR_REAL, offsetof(sr_camera, sensor), .unit = "mm", .preset = "36", .min = 0.1, .max = 1000,
     .help = "for a focal length: the size of the film along the frame's longer side"},
    {"track", SR_GROUP, offsetof(sr_camera, tracking), .keys = sr_tracking_keys,
     .help = "a tracked move, which overrules the keys that place, aim and shake the camera"},
    {"frame", SR_GROUP, offsetof(sr_camera, frame), .keys = sr_framing_keys,
     .help = "what must be in view. The camera zooms to it or, if `fov` is given too, moves toward or from `look_at`"},
    {"strays", SR_REAL, offsetof(sr_camera, strays), .preset = "0.002", .max = 0.5,
     .help = "the share of particles that `fit` lets out of each side, so that they do not shrink the rest"},
    {"orbit", SR_GROUP, offsetof(sr_camera, orbit), .keys = sr_orbit_keys,
     .help = "circles the upright axis through `look_at`"},
    {"shake", SR_GROUP, offsetof(sr_camera, shake), .keys = sr_shake_keys, .help = "a smooth, hand-held wobble"},
    {"roll", SR_NUMBER, offsetof(sr_camera, roll), SR_OVER_TIME, .unit = "degrees", .preset = "0",
     .help = "tilts the camera anticlockwise"},
    {"shutter", SR_NUMBER, offsetof(sr_camera, shutter), SR_OVER_TIME, .unit = "degrees", .preset = "0", .max = 3600,
     .help = "motion blur: 360 is open for a whole frame, and film has 180"},
    {"aperture", SR_NUMBER, offsetof(sr_camera, aperture), SR_OVER_TIME, .unit = "m", .preset = "0", .max = INFINITY,
     .help = "depth of field: the lens's width. A 50 mm lens at f/2 has 0.025"},
    {"focus", SR_NUMBER, offsetof(sr_camera, focus), SR_OVER_TIME, .unit = "m",
     .help = "the distance that is sharp; by default that of `look_at`"},
    {0},
};

bool sr_camera_prepare(sr_camera *camera, sr_scoped from, bool used, sr_error *error)
{
    const sr_node *node = from.node;
    sr_scoped track = {sr_node_get(node, "track"), from.scope};
    if (used && (!sr_resolve(&track, error) || !sr_tracking_open(&camera->tracking, track.node, error)))
        return false;
    const bool tracked = camera->tracking.track != NULL;
    if (tracked && camera->kind == SR_VIEW_PIXELS)
        return sr_fail(
            error, SR_BAD_INPUT, track.node->where,
            "a scene in pixels has no depth for a camera to move in; cue it from a scene that has the track");
    /* These may have come from a scene that this one extends. */
    if (tracked || camera->rotation.width)
        camera->frame.size.width = 0;
    const bool has_fov = sr_node_get(node, "fov") || camera->focal_length.width, framed = camera->frame.size.width;
    const bool placed = sr_node_get(node, "position") || sr_node_get(node, "look_at") || camera->rotation.width;
    if (tracked || (!sr_node_get(node, "view") && (placed || has_fov || framed)))
        camera->kind = SR_VIEW_PERSPECTIVE;
    camera->dollies = has_fov && framed;
    return true;
}

static sr_vec at_time(const sr_camera *camera, const sr_value *value, double seconds)
{
    return sr_eval_at(value, sr_camera_instant(camera, seconds));
}

static sr_basis facing(sr_vec toward)
{
    const sr_vec ahead = sr_length(toward) > 0 ? sr_normalize(toward) : (sr_vec){0, 0, -1};
    const sr_vec level = sr_cross(ahead, (sr_vec){0, 1, 0});
    const sr_vec right = sr_length(level) > 1e-6f ? sr_normalize(level) : (sr_vec){1, 0, 0};
    return (sr_basis){right, sr_cross(ahead, right), ahead};
}

/* Pixels a unit, for an area of this size. */
static float zoom_to(const sr_camera *camera, const sr_view *view, float width, float height)
{
    const float across = 2 * view->centre_x / width, down = 2 * view->centre_y / height;
    return camera->frame.fill ? fmaxf(across, down) : fminf(across, down);
}

/* The same for the camera's `frame`, if it has one. */
static float zoom_or(const sr_camera *camera, const sr_view *view, double seconds, float unframed)
{
    if (!camera->frame.size.width)
        return unframed;
    const sr_vec size = at_time(camera, &camera->frame.size, seconds);
    return zoom_to(camera, view, size.x, camera->frame.size.width == 1 ? size.x : size.y);
}

/* In pixels, as sr_view's `focal`. `tracked` is the lens of the camera's track. */
static float lens_of(const sr_camera *camera, double seconds, float tracked, int width, int height)
{
    const float across = (float)width * camera->tracking.across, down = (float)height * camera->tracking.down;
    const float millimetre = sr_max(across, down) / (float)camera->sensor;
    const float units[] = {[SR_LENS_HEIGHTS] = down,
                           [SR_LENS_WIDTHS] = across,
                           [SR_LENS_LONGER_SIDES] = sr_max(across, down),
                           [SR_LENS_PIXELS] = down / (float)camera->scene_height,
                           [SR_LENS_MILLIMETRES] = millimetre};
    const sr_lens_measure measure = sr_tracking_measure(&camera->tracking);
    if (measure != SR_LENS_UNKNOWN)
        return tracked * units[measure];
    if (camera->focal_length.width)
        return at_time(camera, &camera->focal_length, seconds).x * millimetre;
    const float half_turns = at_time(camera, &camera->fov, seconds).x / 720;
    return down / 2 * sr_cos_turns(half_turns) / sr_sin_turns(half_turns);
}

/* From right, up and back. */
static sr_basis as_seen(sr_basis turn)
{
    return (sr_basis){turn.x, sr_scale(turn.y, -1), sr_scale(turn.z, -1)};
}

static void follow_track(const sr_camera *camera, double seconds, int width, int height, sr_view *view)
{
    const sr_camera_key key = sr_tracking_at(&camera->tracking, sr_clip_time(&camera->clip, seconds));
    view->eye = key.position;
    view->axes = as_seen(key.axes);
    view->focus = sr_max(sr_length(sr_sub(at_time(camera, &camera->look_at, seconds), view->eye)), SR_NEAREST);
    view->perspective = true;
    view->focal = lens_of(camera, seconds, key.lens, width, height);
}

static void place(const sr_camera *camera, double seconds, sr_vec target, float lens, sr_view *view)
{
    view->eye = at_time(camera, &camera->position, seconds);
    view->axes = camera->rotation.width ? as_seen(sr_basis_from_degrees(at_time(camera, &camera->rotation, seconds)))
                                        : facing(sr_sub(target, view->eye));
    view->focus = sr_max(sr_length(sr_sub(target, view->eye)), SR_NEAREST);
    view->perspective = camera->kind == SR_VIEW_PERSPECTIVE;
    const float zoom = zoom_or(camera, view, seconds, lens / view->focus);
    if (!view->perspective) {
        view->focal = zoom;
    } else if (camera->dollies) {
        view->focal = lens;
        view->focus = lens / zoom;
        view->eye = sr_madd(target, view->axes.z, -view->focus);
    } else {
        view->focal = camera->frame.size.width ? zoom * view->focus : lens;
    }
}

static void orbit(const sr_camera *camera, double seconds, sr_vec target, sr_view *view)
{
    const float degrees =
        (float)fmod(camera->orbit.speed * seconds + at_time(camera, &camera->orbit.angle, seconds).x, 360);
    if (degrees == 0)
        return;
    const sr_basis turn = sr_basis_from_degrees((sr_vec){0, degrees, 0});
    view->eye = sr_add(target, sr_rotate(turn, sr_sub(view->eye, target)));
    view->axes = sr_basis_mul(turn, view->axes);
}

/* A sway with a tremor on it, within -1..1. It walks through noise: in a loop, round a circle. */
static float wobble(const sr_camera *camera, double seconds, uint32_t axis)
{
    double x = camera->shake.rate * seconds, y = 0;
    if (camera->period > 0) {
        const double radius = camera->shake.rate * camera->period / (2 * M_PI);
        const float turns = (float)fmod(seconds / camera->period, 1);
        x = radius * sr_cos_turns(turns);
        y = radius * sr_sin_turns(turns);
    }
    static const struct {
        float pace, share;
    } octaves[] = {{1, 0.75f}, {2.3f, 0.19f}, {5.7f, 0.06f}};
    float sum = 0;
    for (uint32_t i = 0; i < SR_COUNT(octaves); i++)
        sum += octaves[i].share * sr_noise((float)x * octaves[i].pace, (float)y * octaves[i].pace + 0.37f, 0.5f,
                                           sr_hash(sr_hash_text(camera->seed, "shake"), i * 3 + axis));
    return sum;
}

/* With no perspective a turn would move nothing at the eye's depth, so the view slides as a 40 degree one seems to. */
static void shake(const sr_camera *camera, double seconds, sr_view *view)
{
    const float angle = at_time(camera, &camera->shake.angle, seconds).x;
    if (!(angle > 0))
        return;
    sr_vec stray = sr_scale(
        (sr_vec){wobble(camera, seconds, 0), wobble(camera, seconds, 1), wobble(camera, seconds, 2) / 2}, angle);
    if (!view->perspective) {
        view->eye = sr_madd(view->eye, sr_rotate(view->axes, (sr_vec){stray.y, -stray.x, 0}),
                            view->centre_y / 20 / view->focal);
        stray.x = stray.y = 0;
    }
    view->axes = sr_basis_mul(view->axes, sr_basis_from_degrees(stray));
}

sr_view sr_camera_view(const sr_camera *camera, double seconds, int width, int height)
{
    sr_view view = {.centre_x = (float)width / 2, .centre_y = (float)height / 2, .turn = -1, .handedness = 1};
    view.half_width = view.centre_x;
    view.half_height = view.centre_y;
    view.zoom = 1;
    view.pixel = zoom_to(camera, &view, (float)camera->scene_width, (float)camera->scene_height);
    sr_vec target = camera->fit_centre;
    switch (camera->kind) {
    case SR_VIEW_FIT:
        view.eye = target;
        view.axes = facing((sr_vec){0, 0, -1});
        view.focal = zoom_or(camera, &view, seconds, (float)height / camera->fit_height);
        break;
    case SR_VIEW_PIXELS:
        view.eye = target = (sr_vec){(float)camera->scene_width / 2, (float)camera->scene_height / 2, 0};
        view.axes = (sr_basis){{1, 0, 0}, {0, 1, 0}, {0, 0, -1}};
        view.focal = zoom_or(camera, &view, seconds, view.pixel);
        view.turn = 1;
        break;
    default:
        target = at_time(camera, &camera->look_at, seconds);
        if (camera->tracking.track)
            follow_track(camera, seconds, width, height, &view);
        else
            place(camera, seconds, target, lens_of(camera, seconds, 0, width, height), &view);
    }
    if (!camera->tracking.track) {
        orbit(camera, seconds, target, &view);
        view.axes =
            sr_basis_mul(view.axes, sr_basis_from_degrees((sr_vec){0, 0, -at_time(camera, &camera->roll, seconds).x}));
        shake(camera, seconds, &view);
    }
    if (!view.perspective)
        view.setback = 16 * (float)height / view.focal;
    if (camera->focus.width)
        view.focus = at_time(camera, &camera->focus, seconds).x;
    view.aperture = at_time(camera, &camera->aperture, seconds).x;
    return view;
}

/* Roughly how far the picture moves, as a share of its height. */
static float change_between(const sr_view *a, const sr_view *b)
{
    const float shift = sr_length(sr_sub(a->eye, b->eye)) / (a->perspective ? sr_max(a->focus, SR_NEAREST) : 1);
    const float turn = sr_length(sr_sub(a->axes.x, b->axes.x)) + sr_length(sr_sub(a->axes.z, b->axes.z));
    return shift * a->focal / (2 * a->centre_y) + turn + fabsf(b->focal / a->focal - 1);
}

static sr_view view_after(const sr_camera *camera, double seconds, float wait, double clip_wait, int width, int height)
{
    const double clip_seconds = sr_clip_time(&camera->clip, seconds);
    sr_camera then = sr_camera_pinned(camera, clip_seconds + clip_wait);
    then.tracking.runs_on = then.tracking.track && clip_seconds < sr_tracking_end(&then.tracking) + 1e-4;
    return sr_camera_view(&then, seconds + wait, width, height);
}

sr_view sr_camera_later(const sr_camera *camera, double seconds, float shutter, double clip_shutter, int width,
                        int height)
{
    const sr_view now = sr_camera_view(camera, seconds, width, height),
                  midway = view_after(camera, seconds, shutter / 2, clip_shutter / 2, width, height),
                  later = view_after(camera, seconds, shutter, clip_shutter, width, height);
    /* A move is shared between the two halves of the time; a cut falls in one. */
    const float first = change_between(&now, &midway), second = change_between(&midway, &later);
    return fmaxf(first, second) > 10 * fminf(first, second) ? now : later;
}

sr_view sr_view_reflected(sr_view view, float level)
{
    const sr_vec flip = {1, -1, 1};
    view.eye.y = 2 * level - view.eye.y;
    view.axes = (sr_basis){sr_mul(view.axes.x, flip), sr_mul(view.axes.y, flip), sr_mul(view.axes.z, flip)};
    view.turn = -view.turn;
    view.handedness = -view.handedness;
    return view;
}
