/* A background that is an image or a movie. */
#pragma once

#include "asset/av/footage.h"
#include "load/scene.h"

/* NULL if the background is a colour. */
sr_footage *sr_scene_footage(const sr_scene *scene);
/* The frame of the footage that shows at a time of the clip. */
int64_t sr_background_frame(const sr_scene *scene, double clip_seconds);
