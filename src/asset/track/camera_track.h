/* Reads a camera's move from a file, and follows it. */
#pragma once

#include "asset/track/camera_move.h"

/* The bytes have a NUL after them. The format is told from the content. */
const sr_camera_track *sr_camera_track_read(sr_arena *arena, sr_bytes bytes, const char *path, sr_track_hints hints,
                                            sr_where where, sr_error *error);

/* The ends hold. With `runs_on`, the last move goes on instead, for a shutter that opens on the last key. */
sr_camera_key sr_camera_track_at(const sr_camera_track *track, double at, bool runs_on);
