/* The camera's `track`: a move from a file, on the clip's clock. */
#pragma once

#include "asset/track/camera_track.h"
#include "scene/keys.h"

typedef struct {
    sr_scoped file;
    const char *name;
    int order, lens;
    double scale, first_frame, fps;
    sr_value origin;
    /* Not keys. The file's time is start + pace * the clip's. */
    const sr_camera_track *track; /* NULL if the camera has none */
    double start, pace;
    float across, down; /* the shares of the frame that the footage takes, which the lens is measured by */
    bool runs_on;       /* see sr_camera_track_at */
} sr_tracking;

extern const sr_key sr_tracking_keys[];

/* Reads the file, if there is one. `node` is the key's own. */
bool sr_tracking_open(sr_tracking *self, const sr_node *node, sr_error *error);
/* `fps` is for a file that has no rate of its own. */
void sr_tracking_set_rate(sr_tracking *self, double fps);
/* The clip's time at its last key. */
double sr_tracking_end(const sr_tracking *self);

/* In the scene's space. */
sr_camera_key sr_tracking_at(const sr_tracking *self, double clip_seconds);
/* How the lens of that is measured. */
sr_lens_measure sr_tracking_measure(const sr_tracking *self);
