/* Frames a scene that has no camera, from a sample that depends on the scene alone. */
#pragma once

#include "load/loader.h"

/* `zoom` is the option as typed, or NULL. */
bool sr_fit_camera(const sr_loader *loader, const char *zoom, sr_error *error);
