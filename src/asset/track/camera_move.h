/* A camera's move, as a tracker or a 3D program saved it. */
#pragma once

#include "base/file.h"
#include "base/vector.h"

enum { SR_MAX_TRACK_BYTES = 256 << 20, SR_MAX_TRACK_KEYS = 1 << 20 };

typedef struct {
    double at;
    sr_vec position;
    sr_basis axes; /* right, up and back */
    float lens;    /* the focal length, by the track's `measure` */
} sr_camera_key;

/* What a focal length is counted in: sides of the frame, the scene's own pixels, or millimetres. */
typedef enum {
    SR_LENS_UNKNOWN,
    SR_LENS_HEIGHTS,
    SR_LENS_WIDTHS,
    SR_LENS_LONGER_SIDES,
    SR_LENS_PIXELS,
    SR_LENS_MILLIMETRES
} sr_lens_measure;

typedef struct {
    const sr_camera_key *keys; /* in order, and so close that the way between two is straight */
    size_t count;              /* at least 1 */
    bool counts_frames;        /* or else seconds */
    double fps;                /* 0 if the file does not say */
    sr_lens_measure measure;
    float unit;  /* metres */
    bool y_down; /* the file's own points have y and z the other way than the keys */
} sr_camera_track;

/* What the scene says of the file. */
typedef struct {
    const char *order;  /* of a .chan's turns, the first first: "zxy" */
    bool focal_lengths; /* are in a .chan's last column, rather than angles */
    const char *camera; /* the name of one among several, or NULL */
} sr_track_hints;

/* Makes y and z into three square axes of length 1. A parent's scale moves a camera, but does not stretch its view. */
static inline sr_basis sr_camera_axes(sr_basis rough)
{
    const sr_vec back = sr_normalize(rough.z), right = sr_normalize(sr_cross(rough.y, back));
    return (sr_basis){right, sr_cross(back, right), back};
}
