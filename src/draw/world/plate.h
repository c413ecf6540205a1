/* A frame of footage as the light behind a shot. */
#pragma once

#include "asset/av/footage.h"
#include "draw/view/scene.h"

/* Start as {0}. */
typedef struct {
    sr_picture picture;
    int left, top; /* its place in the frame, in output pixels */
    int supersample;
    bool has_alpha;
    float *light; /* for each value of a channel */
} sr_plate;

/* Where a picture of that size lies, in output pixels: in the middle, and as large as fits or, if the background fills
 * the frame, reaching past two of its edges. */
sr_rect sr_plate_rect(const sr_draw_scene *scene, int width, int height);

/* Shows that frame of the footage there. */
bool sr_plate_load(sr_plate *plate, sr_footage *footage, int64_t number, const sr_draw_scene *scene, int supersample,
                   sr_error *error);
void sr_plate_release(sr_plate *plate);

/* Like the plain background, it has no coverage. What it leaves bare is black. */
void sr_plate_draw(const sr_plate *plate, const sr_layer *onto);
