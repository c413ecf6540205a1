#include "draw/camera.h"

static const char *const kinds[] = {
    [SR_VIEW_FIT] = "fit", [SR_VIEW_PERSPECTIVE] = "perspective", [SR_VIEW_PIXELS] = "pixels", NULL};

const sr_key sr_camera_keys[] = {
    {"view", SR_CHOICE, offsetof(sr_camera, kind), .choices = kinds,
     .help = "`fit` looks flat at the xy plane and frames the effect; `pixels` makes a unit one pixel, from the top "
             "left, y down. The default is `perspective` if the camera is placed, else `fit`"},
    {"position", SR_VECTOR, offsetof(sr_camera, position), SR_OVER_TIME, .unit = "m", .preset = "[0, 1, 6]",
     .help = "where the camera is"},
    {"look_at", SR_VECTOR, offsetof(sr_camera, look_at), SR_OVER_TIME, .unit = "m", .preset = "[0, 0, 0]",
     .help = "the point in the middle of the frame"},
    {"fov", SR_NUMBER, offsetof(sr_camera, fov), SR_OVER_TIME, .unit = "degrees", .preset = "40", .min = 0.01,
     .max = 170, .help = "the angle from the top of the frame to the bottom"},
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

void sr_camera_prepare(sr_camera *camera, const sr_node *node)
{
    if (!sr_node_get(node, "view") &&
        (sr_node_get(node, "position") || sr_node_get(node, "look_at") || sr_node_get(node, "fov")))
        camera->kind = SR_VIEW_PERSPECTIVE;
}

static sr_vec at_time(const sr_camera *camera, const sr_value *value, double seconds)
{
    float result[3] = {0};
    sr_eval_at(value, seconds, camera->seed, camera->seed, result);
    return sr_vec_of(result);
}

static sr_basis facing(sr_vec toward, float roll_degrees)
{
    const sr_vec ahead = sr_length(toward) > 0 ? sr_unit(toward) : (sr_vec){0, 0, -1};
    const sr_vec level = sr_cross(ahead, (sr_vec){0, 1, 0});
    const sr_vec right = sr_length(level) > 1e-6f ? sr_unit(level) : (sr_vec){1, 0, 0};
    return sr_basis_within((sr_basis){right, sr_cross(ahead, right), ahead},
                           sr_basis_from_degrees((sr_vec){0, 0, -roll_degrees}));
}

sr_view sr_camera_view(const sr_camera *camera, double seconds, int width, int height)
{
    sr_view view = {.centre_x = (float)width / 2,
                    .centre_y = (float)height / 2,
                    .turn = -1,
                    .pixel =
                        fminf((float)width / (float)camera->scene_width, (float)height / (float)camera->scene_height)};
    const float roll = at_time(camera, &camera->roll, seconds).x;
    switch (camera->kind) {
    case SR_VIEW_PIXELS:
        view.eye = (sr_vec){(float)camera->scene_width / 2, (float)camera->scene_height / 2, 0};
        view.axes =
            sr_basis_within((sr_basis){{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, sr_basis_from_degrees((sr_vec){0, 0, -roll}));
        view.focal = view.pixel;
        view.turn = 1;
        break;
    case SR_VIEW_PERSPECTIVE: {
        const float half_turns = at_time(camera, &camera->fov, seconds).x / 720;
        view.eye = at_time(camera, &camera->position, seconds);
        view.axes = facing(sr_sub(at_time(camera, &camera->look_at, seconds), view.eye), roll);
        view.focal = view.centre_y * sr_cos_turns(half_turns) / sr_sin_turns(half_turns);
        view.perspective = true;
        view.focus = sr_length(sr_sub(at_time(camera, &camera->look_at, seconds), view.eye));
        break;
    }
    default:
        view.eye = camera->fit_centre;
        view.axes = facing((sr_vec){0, 0, -1}, roll);
        view.focal = (float)height / camera->fit_height;
    }
    if (!view.perspective)
        view.setback = 16 * (float)height / view.focal;
    if (camera->focus.width)
        view.focus = at_time(camera, &camera->focus, seconds).x;
    view.aperture = at_time(camera, &camera->aperture, seconds).x;
    return view;
}

sr_view sr_view_mirrored(sr_view view, float level)
{
    const sr_vec flip = {1, -1, 1};
    view.eye.y = 2 * level - view.eye.y;
    view.axes = (sr_basis){sr_times(view.axes.x, flip), sr_times(view.axes.y, flip), sr_times(view.axes.z, flip)};
    view.turn = -view.turn;
    return view;
}
