/* Sprite sheets: where the frames of a clip lie in one picture, and which file holds it. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

enum { SR_SHEET_LONGEST_SIDE = 8192, SR_SHEET_MOST_FRAMES = 65536 };

/* All zero for a nearly square grid with nothing between its frames. */
typedef struct {
    int columns, rows; /* if given, a single image is a sheet too */
    int padding;       /* on each side of each frame */
    bool power_of_two;
    bool trimmed; /* frames fade toward their edges */
    bool loops;
    float background[3];        /* sRGB; what an opaque frame fades to */
    float pivot[2];             /* the scene's origin, in shares of a frame from its top left */
    const char *const *outputs; /* of the whole render, in which descriptions may share a picture */
    size_t output_count;
} sr_sprite_sheet;

/* Cells divide the picture evenly, so an engine can cut it by columns and rows alone. */
typedef struct {
    int columns, rows, width, height, frame_width, frame_height, count;
} sr_sheet_layout;

typedef struct {
    int x, y, width, height;
} sr_sheet_box;

/* `path` is for the message. */
bool sr_sheet_lay_out(const sr_sprite_sheet *sheet, int width, int height, int64_t frames, const char *path,
                      sr_sheet_layout *layout, sr_error *error);
sr_sheet_box sr_sheet_cell(const sr_sheet_layout *layout, int index);
/* It lies in the middle of its cell. */
sr_sheet_box sr_sheet_frame(const sr_sheet_layout *layout, int index);

/* How far in from its edges a trimmed frame of that size fades, in pixels. */
float sr_sheet_fade_width(int width, int height);

/* The picture that the description at `path` tells of. `own` is false if another output writes it. */
const char *sr_sheet_picture(sr_arena *arena, const sr_sprite_sheet *sheet, const char *path, bool *own);
