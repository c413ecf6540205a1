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

/* Shows that frame of the footage, as large as fits and in the middle. */
bool sr_plate_load(sr_plate *plate, sr_footage *footage, int64_t number, const sr_draw_scene *scene, int supersample,
                   sr_error *error);
void sr_plate_release(sr_plate *plate);

/* Like the plain background, it has no coverage. What it leaves bare is black. */
void sr_plate_draw(const sr_plate *plate, const sr_layer *onto);
