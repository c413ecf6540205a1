/* Nuke's .chan: a line for each frame, of its number, a position, three angles and perhaps the lens. */
#include "asset/track/readers.h"

enum { FRAME, POSITION, ROTATION = POSITION + 3, LENS = ROTATION + 3, COLUMNS };

typedef struct {
    sr_track_hints hints;
    sr_keyed position, rotation, lens;
} chan_rig;

static sr_affine pose_chan(const void *context, double at, float *lens)
{
    const chan_rig *rig = context;
    sr_keyed_at(&rig->lens, at, lens);
    if (rig->lens.count && !rig->hints.focal_lengths)
        *lens = sr_lens_of_angle(*lens);
    return (sr_affine){sr_turn_in_order(rig->hints.order, sr_keyed_vector(&rig->rotation, at, (sr_vec){0})),
                       sr_keyed_vector(&rig->position, at, (sr_vec){0})};
}

/* Returns how many numbers the row has, or 0. Columns that were lined up with tabs leave empty cells. */
static int read_row(const sr_sheet *sheet, const sr_sheet_row *row, double *numbers, sr_error *error)
{
    int count = 0;
    for (int cell = 0; cell < (int)row->count; cell++)
        if (*row->cells[cell] && count++ < COLUMNS && !sr_sheet_number(sheet, row, cell, &numbers[count - 1], error))
            return 0;
    return count;
}

static bool is_heading(const sr_sheet_row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (sr_sheet_is_number(row->cells[i]))
            return false;
    return true;
}

static bool add_row(chan_rig *rig, const sr_sheet *sheet, const sr_sheet_row *row, sr_error *error)
{
    const size_t key = rig->position.count;
    const sr_where where = sr_row_where(sheet, row);
    double numbers[COLUMNS] = {0};
    const int count = read_row(sheet, row, numbers, error), first = rig->lens.count ? COLUMNS : LENS;
    if (key && count != first)
        return sr_fail(error, SR_BAD_INPUT, where, "this line has %d numbers, but those above have %d", count, first);
    if (count != LENS && count != COLUMNS)
        return sr_fail(error, SR_BAD_INPUT, where,
                       "a line of a .chan has 7 or 8 numbers, \"frame tx ty tz rx ry rz [fov]\", but this has %d",
                       count);
    if (key && numbers[FRAME] <= rig->position.times[key - 1])
        return sr_fail(error, SR_BAD_INPUT, where, "frames must rise, but %g follows %g", numbers[FRAME],
                       rig->position.times[key - 1]);
    if (count == COLUMNS && !(rig->hints.focal_lengths ? numbers[LENS] > 0 : sr_lens_of_angle(numbers[LENS]) > 0))
        return sr_fail(error, SR_BAD_INPUT, where, "the last number, %g, is no %s", numbers[LENS],
                       rig->hints.focal_lengths
                           ? "focal length"
                           : "angle of view; if it is in millimetres, give the track \"lens: focal_length\"");
    rig->position.times[key] = numbers[FRAME];
    for (size_t i = 0; i < 3; i++) {
        rig->position.values[3 * key + i] = (float)numbers[POSITION + i];
        rig->rotation.values[3 * key + i] = (float)remainder(numbers[ROTATION + i], 360);
    }
    rig->lens.values[key] = (float)numbers[LENS];
    rig->lens.count += count == COLUMNS;
    rig->rotation.count = ++rig->position.count;
    return true;
}

bool sr_read_chan(sr_track_reader *self, const sr_sheet *sheet)
{
    const size_t rows = sheet->count;
    double *frames = sr_arena_alloc(self->arena, rows, sizeof *frames);
    float *values = sr_arena_alloc(self->arena, rows, (COLUMNS - 1) * sizeof *values);
    chan_rig rig = {self->hints,
                    {frames, values, .width = 3},
                    {frames, values + 3 * rows, .width = 3, .way = SR_KEYS_ANGLES},
                    {frames, values + 6 * rows, .width = 1}};
    for (size_t i = 0; i < rows; i++)
        if ((rig.position.count || !is_heading(&sheet->rows[i])) && !add_row(&rig, sheet, &sheet->rows[i], self->error))
            return false;
    if (!rig.position.count)
        return sr_track_refuse(self, "it has no keys; use Nuke .chan, glTF, FBX or After Effects keyframes");
    self->track.counts_frames = true;
    self->track.measure = !rig.lens.count             ? SR_LENS_UNKNOWN
                          : self->hints.focal_lengths ? SR_LENS_MILLIMETRES
                                                      : SR_LENS_HEIGHTS;
    return sr_track_note(self, &rig.position) && sr_track_bake(self, pose_chan, &rig);
}
