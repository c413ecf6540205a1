#include "media/sheet/sheet.h"

#include "base/file.h"
#include "base/maths.h"

#include <inttypes.h>
#include <string.h>

static int64_t side_for(const sr_sprite_sheet *sheet, int64_t cells, int frame_side)
{
    const int64_t needed = cells * (frame_side + 2 * sheet->padding);
    int64_t power = 1;
    while (power < needed)
        power *= 2;
    return sheet->power_of_two ? power : needed;
}

/* The grid with the shortest long side, since that is what limits a texture. */
static int choose_columns(const sr_sprite_sheet *sheet, int width, int height, int64_t frames)
{
    int best = 1;
    int64_t best_side = INT64_MAX;
    for (int columns = 1; columns <= frames && side_for(sheet, columns, width) < best_side; columns++) {
        const int64_t across = side_for(sheet, columns, width),
                      down = side_for(sheet, (frames + columns - 1) / columns, height);
        if (down < best_side) {
            best = columns;
            best_side = across > down ? across : down;
        }
    }
    return best;
}

bool sr_sheet_lay_out(const sr_sprite_sheet *sheet, int width, int height, int64_t frames, const char *path,
                      sr_sheet_layout *layout, sr_error *error)
{
    const sr_where where = {path};
    if (sheet->columns && frames > (int64_t)sheet->columns * sheet->rows)
        return sr_fail(error, SR_BAD_INPUT, where,
                       "%" PRId64 " frames do not fit --grid %dx%d; use a larger grid, or leave out --fps or "
                       "--duration to have it filled",
                       frames, sheet->columns, sheet->rows);
    const int columns = sheet->columns ? sheet->columns : choose_columns(sheet, width, height, frames);
    const int64_t rows = sheet->columns ? sheet->rows : (frames + columns - 1) / columns;
    const int64_t across = side_for(sheet, columns, width), down = side_for(sheet, rows, height);
    if (frames > SR_SHEET_MOST_FRAMES || across > SR_SHEET_LONGEST_SIDE || down > SR_SHEET_LONGEST_SIDE)
        return sr_fail(error, SR_BAD_INPUT, where,
                       "%" PRId64
                       " frames of %dx%d do not fit a sprite sheet, which is at most %d pixels a side and %d "
                       "frames; use a smaller --size, such as 256x256, or %s",
                       frames, width, height, SR_SHEET_LONGEST_SIDE, SR_SHEET_MOST_FRAMES,
                       sheet->columns ? "leave it out, since it is each frame's" : "--grid 8x8 alone");
    *layout = (sr_sheet_layout){columns, (int)rows, (int)across, (int)down, width, height, (int)frames};
    return true;
}

sr_sheet_box sr_sheet_cell(const sr_sheet_layout *layout, int index)
{
    const int column = index % layout->columns, row = index / layout->columns;
    const int x = column * layout->width / layout->columns, y = row * layout->height / layout->rows;
    return (sr_sheet_box){x, y, (column + 1) * layout->width / layout->columns - x,
                          (row + 1) * layout->height / layout->rows - y};
}

sr_sheet_box sr_sheet_frame(const sr_sheet_layout *layout, int index)
{
    const sr_sheet_box cell = sr_sheet_cell(layout, index);
    return (sr_sheet_box){cell.x + (cell.width - layout->frame_width) / 2,
                          cell.y + (cell.height - layout->frame_height) / 2, layout->frame_width, layout->frame_height};
}

float sr_sheet_fade_width(int width, int height)
{
    return sr_max((float)sr_min_int(width, height) / 14, 1);
}

const char *sr_sheet_picture(sr_arena *arena, const sr_sprite_sheet *sheet, const char *path, bool *own)
{
    const int stem = (int)(sr_path_extension(path) - path);
    const char *first = NULL;
    for (size_t i = 0; i < sheet->output_count; i++) {
        const char *other = sheet->outputs[i];
        if (sr_path_extension(other) - other != stem || strncmp(other, path, (size_t)stem) != 0)
            continue;
        if (sheet->columns && sr_path_has_extension(other, ".png .tga")) {
            *own = false;
            return other;
        }
        if (!first && sr_path_has_extension(other, ".json .tres"))
            first = other;
    }
    *own = !first || strcmp(first, path) == 0;
    return sr_arena_printf(arena, "%.*s.png", stem, path);
}
