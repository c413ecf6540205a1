/* A draft of a large frame is drawn at half its width and height, which spares three quarters of every stage's work. */
#pragma once

#include "draw/view/scene.h"

/* What to draw in a scene's place: the same, or half as large. */
sr_draw_scene sr_draft_scene(sr_draw_scene scene, sr_render_settings settings);

/* Makes four pixels of each, in place: the half-size picture lies packed at the start of the frame's memory. */
void sr_draft_enlarge(uint8_t *frame, int width, int height, size_t pixel_bytes);
