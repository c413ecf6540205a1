/* What the readers of cameras share. */
#pragma once

#include "asset/mesh/imported_model.h"
#include "asset/table.h"
#include "asset/track/camera_move.h"
#include "asset/track/keyed.h"

/* The longest chain of a camera and its parents. */
enum { SR_MAX_RIG_DEPTH = 64 };

typedef struct {
    sr_arena *arena; /* is freed once the track has been read */
    const char *path;
    sr_track_hints hints;
    sr_where where;
    sr_error *error;
    sr_camera_track track;
    SR_ARRAY(double) moments; /* of every key, in any order */
    SR_ARRAY(sr_camera_key) keys;
} sr_track_reader;

/* Records why the file is refused, and returns false. */
bool sr_track_refuse(sr_track_reader *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Checks some keys, and has the camera sampled at each. */
bool sr_track_note(sr_track_reader *self, const sr_keyed *keyed);

/* The camera, which looks along its -z with +y up, and its focal length. */
typedef sr_affine sr_poser(const void *rig, double at, float *lens);
/* Makes the track's keys, once its `counts_frames` and `measure` are set. */
bool sr_track_bake(sr_track_reader *self, sr_poser *pose, const void *rig);

/* Turns about the three axes, one after another in that order. */
sr_basis sr_turn_in_order(const char *order, sr_vec degrees);
/* The focal length that gives an angle of view across one unit. 0 if there is none. */
float sr_lens_of_angle(double degrees);

bool sr_read_chan(sr_track_reader *self, const sr_sheet *sheet);
bool sr_read_after_effects(sr_track_reader *self, const sr_sheet *sheet);
bool sr_read_gltf_camera(sr_track_reader *self, sr_bytes bytes);
bool sr_read_fbx_camera(sr_track_reader *self, sr_bytes bytes);
