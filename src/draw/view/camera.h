/* From the scene's space to pixels. */
#pragma once

#include "draw/view/tracking.h"

typedef enum { SR_VIEW_FIT, SR_VIEW_PERSPECTIVE, SR_VIEW_ORTHOGRAPHIC, SR_VIEW_PIXELS } sr_view_kind;

typedef struct {
    sr_value size;
    bool fill;
} sr_framing;

typedef struct {
    double speed;
    sr_value angle;
} sr_orbit;

typedef struct {
    sr_value angle;
    double rate;
} sr_shake;

typedef struct {
    int kind;
    sr_value position, look_at, fov, roll, shutter, focus, aperture;
    sr_framing frame;
    sr_orbit orbit;
    sr_shake shake;
    double strays;
    sr_value rotation, focal_length;
    double sensor;
    sr_tracking tracking;
    /* Not keys. The scene's own size, which a unit of `pixels` is measured in, and what `fit` frames. */
    int scene_width, scene_height;
    sr_vec fit_centre;
    float fit_height;
    bool dollies; /* it has a `fov` to keep, so it meets its `frame` by moving */
    uint32_t seed;
    double period; /* of a loop, in scene time; else 0 */
    sr_clip_clock clip;
} sr_camera;

extern const sr_key sr_camera_keys[], sr_framing_keys[], sr_orbit_keys[], sr_shake_keys[];

/* For any value of the scene's own. */
static inline sr_instant sr_camera_instant(const sr_camera *camera, double seconds)
{
    return (sr_instant){seconds, camera->seed, camera->seed, (float)camera->period, .clip = &camera->clip};
}

/* The same camera for one moment of the clip, which the scene's time does not tell while that stands still. */
static inline sr_camera sr_camera_pinned(const sr_camera *camera, double clip_seconds)
{
    sr_camera pinned = *camera;
    pinned.clip = (sr_clip_clock){.seconds = clip_seconds};
    return pinned;
}

/* Settles the kind of a camera that was bound from `from`, which may be empty, and reads its track if it is `used`. */
bool sr_camera_prepare(sr_camera *camera, sr_scoped from, bool used, sr_error *error);

/* The camera at one moment. Pixel (0, 0) has its corner at the top left of the frame. */
typedef struct {
    sr_vec eye;
    sr_basis axes; /* right, down and ahead */
    bool perspective;
    float focal;                   /* pixels a unit; in perspective, one unit ahead */
    float centre_x, centre_y;      /* where the axis meets the picture, which `adjust` may move anywhere */
    float half_width, half_height; /* of the picture */
    float zoom;                    /* the part of `focal` that is due to `adjust` */
    float turn;                    /* 1 if +x toward +y is clockwise on the screen, else -1 */
    float handedness;              /* 1, or -1 for a view through a mirror */
    float pixel;                   /* how many pixels one of the scene's own covers */
    float focus, aperture;         /* the distance that is sharp; the lens's width */
    float setback;                 /* with no perspective, how far behind the eye the things that it sees may lie */
} sr_view;

sr_view sr_camera_view(const sr_camera *camera, double seconds, int width, int height);

/* The view `shutter` seconds on, or `clip_shutter` of the clip's, for motion blur. If a cut comes between, it is the
 * view at `seconds`. */
sr_view sr_camera_later(const sr_camera *camera, double seconds, float shutter, double clip_shutter, int width,
                        int height);

/* The view whose picture is what a mirror at the level y = `level` shows in this one's. */
sr_view sr_view_reflected(sr_view view, float level);

/* Nothing nearer than this is drawn in perspective. */
#define SR_NEAREST 0.01f

/* Pixel x, pixel y and distance ahead. `magnify` receives the pixels that a unit covers there. */
SR_INLINE sr_vec sr_project(const sr_view *view, sr_vec point, float *magnify)
{
    const sr_vec seen = sr_unrotate(view->axes, sr_sub(point, view->eye));
    *magnify = view->focal / (view->perspective ? sr_max(seen.z, SR_NEAREST) : 1);
    return (sr_vec){view->centre_x + seen.x * *magnify, view->centre_y + seen.y * *magnify, seen.z};
}

/* Depth as objects and particles compare it: 0 at infinity, and in perspective linear across a triangle's pixels. */
SR_INLINE float sr_inverse_depth(const sr_view *view, float depth)
{
    return 1 / sr_max(depth + view->setback, 1e-9f);
}

/* The radius in pixels of the disc that a thin lens makes of a point. With no perspective, as if from `setback`. */
SR_INLINE float sr_defocus(const sr_view *view, float depth)
{
    const float miss = fabsf(sr_inverse_depth(view, view->focus) - sr_inverse_depth(view, depth));
    return sr_min(view->aperture / 2 * view->focal * miss * (view->perspective ? 1 : view->setback),
                  view->half_height * view->zoom);
}
